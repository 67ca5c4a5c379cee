"""Builds the bundled Chinese models of entities and parts of speech."""
