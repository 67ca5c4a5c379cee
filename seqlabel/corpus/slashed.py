"""Reads `word/tag` text."""

import re
from collections.abc import Iterator

from seqlabel.corpus.formats import BadLine, Lines, mostly
from seqlabel.errors import excerpt

_NAME = r"[A-Za-z][A-Za-z0-9_-]*"
_LIKELY = re.compile(rf".+/{_NAME}(?:\][A-Za-z]*)?")
# Penn's tags include marks, as in ./. and PRP$. People's Daily brackets compounds: [中央/n 台/n]nt
_TOKEN = re.compile(rf"(?P<word>.+)/(?:(?P<tag>{_NAME})\][A-Za-z]*|(?P<any>[!-.0-~]+))")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")  # People's Daily starts each line with one


def is_likely(sample: list[tuple[int, str]]) -> bool:
    return mostly(sample, lambda row: 2 * sum(bool(_LIKELY.fullmatch(t)) for t in row) > len(row))


def read(lines: Lines, remedy: str = "") -> Iterator[tuple[int, list[str], list[str]]]:
    """Each line's number, words and tags."""
    for number, line in lines:
        tokens = line.split()
        words, tags = [], []
        for token in tokens[bool(tokens and _LINE_ID.fullmatch(tokens[0])) :]:
            if not (parts := _TOKEN.fullmatch(token)):
                raise BadLine(
                    number, f"found {excerpt(token)}; expected word/tag. Add its tag{remedy}."
                )
            words.append(parts["word"].removeprefix("[") or "[")
            tags.append(parts["tag"] or parts["any"])
        if words:
            yield number, words, tags
