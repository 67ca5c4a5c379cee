"""Brings public corpora to the user's machine. Nothing else in seqlabel uses the network."""
