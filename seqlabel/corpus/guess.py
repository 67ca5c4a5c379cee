"""Tells what a corpus is for, where no one has said."""

import re
from collections import Counter

from seqlabel.corpus import headers, records, slashed, tables
from seqlabel.corpus.formats import BadLine, mostly
from seqlabel.text import scheme

_ROLESET = re.compile(r"\s[^\W\d][\w-]*\.\d\d(\s|$)")  # such as come.03
_TEXT = 14  # bytes, which words and labels seldom have on average
_FIELDS = {
    "ranking": (headers.QUERY, headers.DOCUMENT),
    "classification": (headers.LABEL, headers.TEXT),
    "translation": (headers.SOURCE, headers.TARGET),
}


def likely_task(sample: list[tuple[int, str]]) -> str:
    """From the first lines. What gives words is taken for words, even if it has their tags too."""
    text = "\n".join(line for _, line in sample)
    if records.is_likely(sample):
        if '"predicate"' in text:
            return "roles"
        return "entities" if re.search(r"\[\s*[][{]|\"tokens\"", text) else _of_table(sample)
    if "UP:ARGSPANS" in text or (
        _ROLESET.search(text) and mostly(sample, lambda row: row[0].isdigit() and len(row) > 3)
    ):
        return "roles"
    if slashed.is_likely(sample):
        return "entities" if 2 * len(re.findall(r"/[oO]\s", text)) > len(sample) else "words"
    has_tags = mostly(sample, lambda row: 1 < len(row) < 10 and any(map(scheme.parse, row[1:])))
    return "entities" if has_tags else _of_table(sample)


def _of_table(sample: list[tuple[int, str]]) -> str:
    """By its header. Without one, nearly all its rows have two fields or three, of which one is
    more than a word."""
    format = tables.likely_format(sample)
    otherwise = "entities" if format == "jsonl" else "words"
    try:
        table = tables.READERS[format]([(number, line.rstrip()) for number, line in sample])
    except BadLine:
        return otherwise
    rows = [row.fields for row in table.rows]
    header = [name.lower() for name in table.names or (rows[0] if rows else ())]
    for task, fields in _FIELDS.items():
        if all({*field.names} & {*header} for field in fields):
            return task
    width, count = max(Counter(map(len, rows)).items(), key=lambda item: item[1], default=(0, 0))
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    sizes = [len("".join(column).encode(errors="replace")) / count for column in columns]
    if width not in (2, 3) or count < max(0.9 * len(rows), 3) or max(sizes) < _TEXT:
        return otherwise
    if width == 3 and sorted(sizes)[1] >= _TEXT:
        return "ranking"
    if any(2 * len(set(each)) <= count for each in columns):
        return "classification" if min(sizes) < _TEXT else "ranking"
    return "translation"
