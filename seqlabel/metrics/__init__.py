"""Scores, from 0 to 100."""
