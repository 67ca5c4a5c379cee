"""Runs trained networks. Window networks are folded, and need no torch."""
