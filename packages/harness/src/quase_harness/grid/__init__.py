"""`harness matrix`: options -> cells, which are run here or on Ray, or only estimated."""
