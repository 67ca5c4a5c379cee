"""Builds the bundled English vectors and taggers, from open data alone."""
