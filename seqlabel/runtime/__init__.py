"""Runs trained networks: rows -> `Scorer` -> `Decoder` -> records -> strings, spans or a table."""
