"""`harness bench`: what a plugin gets through in a second, and in how much memory."""
