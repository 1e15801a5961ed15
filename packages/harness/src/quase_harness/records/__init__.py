"""Files of records with named fields: JSON, JSON Lines, CSV, TSV and Parquet, each read as a stream.

A reader declares the layouts that it knows as `Form`s, and gives `read_records` a function for each.
"""

from quase_harness.records.forms import Also, Filled, Form, Query, Trimmed
from quase_harness.records.reading import is_structured, read_each, read_records

__all__ = ["Also", "Filled", "Form", "Query", "Trimmed", "is_structured", "read_each", "read_records"]
