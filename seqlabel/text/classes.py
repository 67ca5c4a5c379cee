"""Fills the tables that give each character a class, which the kernel reads."""


def assign(table: bytearray, kind: int, ranges: str) -> None:
    """`ranges` has spaces between them, each as its first and last character."""
    for first, last in (map(ord, pair) for pair in ranges.split(" ")):
        table[first : last + 1] = bytes([kind]) * (last + 1 - first)
