"""What several tasks use: the base class, file layouts, raw text, and layers."""
