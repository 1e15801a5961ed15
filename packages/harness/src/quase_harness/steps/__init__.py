"""The stored steps, in the order in which data flows: reading, selection, pretraining, answering,
freezing, probing, fitting, comparison and publishing.

Each function writes into `folder` and depends on its arguments alone.
"""
