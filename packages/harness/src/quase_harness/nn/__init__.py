"""Layers that several encoders and tasks share."""
