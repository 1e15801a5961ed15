"""The same work as a careful user would write it with plain transformers.

Nothing here runs the harness's models, and each peer has a process of its own.
"""
