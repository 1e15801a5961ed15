"""One module for each QA source."""
