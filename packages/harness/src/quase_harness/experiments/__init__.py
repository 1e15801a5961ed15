"""`harness reproduce`: a paper's figures, measured again, and whether its claims hold."""
