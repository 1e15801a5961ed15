"""Question-answer corpora."""
