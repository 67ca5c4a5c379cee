"""Brings public corpora to the user's machine."""
