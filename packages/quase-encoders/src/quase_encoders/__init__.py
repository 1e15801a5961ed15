"""BERT, s-QuASE and p-QuASE (He, Ning and Roth 2020) on any Hugging Face encoder."""
