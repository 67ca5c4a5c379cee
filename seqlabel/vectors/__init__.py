"""Vectors outside a model: their files, and what can be asked of them."""
