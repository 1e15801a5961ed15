"""Layouts of records that several sources share."""
