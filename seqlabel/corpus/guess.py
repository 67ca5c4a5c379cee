"""Tells what a corpus is for, where no one has said."""

import re

from seqlabel.corpus import records, slashed
from seqlabel.corpus.formats import mostly
from seqlabel.text import scheme

_ROLESET = re.compile(r"\s[^\W\d][\w-]*\.\d\d(\s|$)")  # such as come.03


def likely_task(sample: list[tuple[int, str]]) -> str:
    """From the first lines. What gives words is taken for words, even if it has their tags too."""
    text = "\n".join(line for _, line in sample)
    if records.is_likely(sample):
        return "roles" if '"predicate"' in text else "entities"
    if "UP:ARGSPANS" in text or (
        _ROLESET.search(text) and mostly(sample, lambda row: row[0].isdigit() and len(row) > 3)
    ):
        return "roles"
    if slashed.is_likely(sample):
        return "entities" if 2 * len(re.findall(r"/[oO]\s", text)) > len(sample) else "words"
    has_tags = mostly(sample, lambda row: 1 < len(row) < 10 and any(map(scheme.parse, row[1:])))
    return "entities" if has_tags else "words"
