"""The target tasks, one folder each: readers, models and a metric."""
