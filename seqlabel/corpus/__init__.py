"""Reads what users have: text files, annotated corpora and word lists."""
