"""Tag schemes, as the transitions that they allow.

Words use S/B/I/E: a word is a Single unit, or Begin, any number of Inside, and End. BIOES adds
labels, and O for what is Outside every span. BIO does without S and E.
"""

import functools
import re
from collections.abc import Sequence

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.text.marks import CUT, FREE, JOIN

_TAG = r"(?s)(?:(O)|([BIESMLU])(?:[-_](.+))?)"
_SYNONYMS = {"M": "I", "L": "E", "U": "S"}  # of BMES and BILOU


@functools.lru_cache(1 << 12)
def parse(tag: str) -> tuple[str, str] | None:
    """A tag's place, which is one of BIESO, and its label. None if it is no scheme's."""
    match = re.fullmatch(_TAG, tag)
    return (match[1] or _SYNONYMS.get(match[2], match[2]), match[3] or "") if match else None


def allowed_transitions(tags: Sequence[str], scheme: str | None = None) -> Bools:
    """[previous tag, tag], whose last row and column stand for the edge of the sequence.

    Args:
        tags: names such as `O`, `B-PER` or `S`. M, L and U are read as I, E and S.
        scheme: `BIO` or `BIOES`. The default is BIOES if a tag ends a span, and BIO if none does.
    """
    parts = []
    for tag in (*tags, "O"):
        if not (parsed := parse(tag)):
            raise ValueError(f"found the tag {tag!r}; expected O, or one such as B-PER or S")
        parts.append(parsed)
    places, labels = map(np.array, zip(*parts, strict=True))
    has_ends = np.isin(places, ["E", "S"]).any()
    if scheme not in (None, "BIOES") and (scheme != "BIO" or has_ends):
        raise ValueError(f"the scheme is {scheme!r}; expected BIOES, or BIO with no E or S tag")

    is_open, goes_on = np.isin(places, ["B", "I"])[:, None], np.isin(places, ["I", "E"])
    may_leave = ~is_open if has_ends or scheme == "BIOES" else True
    return np.where(goes_on, is_open & (labels[:, None] == labels), may_leave)


TAGS = 4
S, B, I, E = range(TAGS)  # noqa: E741

OPENS = np.array([True, True, False, False])
CLOSES = np.array([True, False, False, True])
ALLOWED_TRANSITIONS = allowed_transitions("SBIE")


def allowed_tags(marks: Ints) -> Bools:
    """[unit, tag]: the S/B/I/E tags that each unit's own mark leaves open."""
    return _by_mark(OPENS)[marks]


def gold_tags(marks: Ints) -> Bools:
    """[unit, tag]: those that its mark and the next leave open. Each sequence starts with CUT."""
    by_next: Bools = _by_mark(CLOSES)[np.append(marks[1:], CUT)]
    return allowed_tags(marks) & by_next


def _by_mark(at_cut: Bools) -> Bools:
    table = np.empty((3, TAGS), bool)
    table[FREE], table[JOIN], table[CUT] = True, ~at_cut, at_cut
    return table
