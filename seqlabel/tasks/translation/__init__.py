"""Machine translation of sentences."""
