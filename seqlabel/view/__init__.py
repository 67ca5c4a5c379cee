"""Draws labelled text, and a model's errors, as HTML that needs nothing from outside."""
