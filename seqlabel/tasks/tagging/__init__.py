"""Entities and chunks, and the base of the other tasks of labelled spans."""
