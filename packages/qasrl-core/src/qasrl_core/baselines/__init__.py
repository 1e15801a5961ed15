"""The two baselines of He et al. 2015: question generation and answer identification."""
