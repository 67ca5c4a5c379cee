"""Tag schemes, as the transitions that they allow.

Words use S/B/I/E: a word is a Single unit, or Begin, any number of Inside, and End. BIOES adds
labels, and O for what is Outside every span. BIO does without S and E.
"""

import functools
import re
from collections.abc import Sequence

import numpy as np

from seqlabel.arrays import Bools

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
