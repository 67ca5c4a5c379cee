"""Grades say how far to trust a word of a lexicon. 0 means that the source does not have it.

A model stores grades and has vectors for them, so their meaning is part of the model format.
"""

import bisect

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.text.entry import Entry

# A word of the training text: five bands of the share of its occurrences that were a word, by
# three bands of their count.
_SHARES = (0.2, 0.5, 0.8, 0.95)
_COUNTS = (1, 5)
# A dictionary word that the training text had but never as a word: rarely or often, and mostly
# across word boundaries or mostly made of whole words.
_NEVER = 1 + (len(_SHARES) + 1) * (len(_COUNTS) + 1)
TRAINING_GRADES = _NEVER + 4  # for each label that is told apart
# A user's preferred word counts as one that training saw once, and as a word.
PREFERRED = 1 + len(_SHARES) * (len(_COUNTS) + 1)
OFTEN_A_WORD = PREFERRED + len(_COUNTS)

# A dictionary word: its kind, by five bands of frequency. Standards differ by kind: one splits
# personal names and keeps idioms, another keeps names of organisations whole.
_FREQUENCIES = (3, 15, 100, 1000)
_KINDS = {"nr": 1, "nrfg": 1, "nrt": 2, "ns": 3, "nt": 4, "nz": 5, "i": 6, "l": 7}
_KINDS |= {"m": 8, "mq": 8, "n": 9, "v": 10, "vn": 10, "t": 11}
DICTIONARY_GRADES = 1 + (max(_KINDS.values()) + 1) * (len(_FREQUENCIES) + 1)


def training_grades(as_word: Ints, as_phrase: Ints, as_string: Ints, is_listed: Bools) -> Ints:
    """Grade strings by how often each occurred as a word, as whole words, and at all."""
    share = np.searchsorted(_SHARES, as_word / np.maximum(as_string, 1))
    seen = 1 + share * (len(_COUNTS) + 1) + np.searchsorted(_COUNTS, as_word)
    never = _NEVER + (as_string > 2) + 2 * (2 * as_phrase > as_string)
    return np.where(as_word > 0, seen, np.where(is_listed & (as_string > 0), never, 0))


def is_training_word(grades: Ints) -> Bools:
    return (grades > 0) & (grades < _NEVER)


def is_phrase(grades: Ints) -> Bools:
    """Return whether the training text had each string mostly as several whole words."""
    return np.isin(grades, (_NEVER + 2, _NEVER + 3))


def is_common(grades: Ints) -> Bools:
    """Return whether each of a dictionary's grades lies in one of its two highest bands."""
    return (grades > 0) & ((grades - 1) % (len(_FREQUENCIES) + 1) >= len(_FREQUENCIES) - 1)


def dictionary_grade(entry: Entry) -> int:
    frequency = _FREQUENCIES[-2] if entry.frequency is None else entry.frequency
    band = bisect.bisect_left(_FREQUENCIES, frequency)
    return 1 + _KINDS.get(entry.tag or "", 0) * (len(_FREQUENCIES) + 1) + band


def dictionary_frequency(grade: int) -> int:
    """Return a frequency in the grade's band: the highest, where the band has one."""
    bands = (*_FREQUENCIES, 10 * _FREQUENCIES[-1])
    return bands[(grade - 1) % len(bands)]


def dictionary_tag(grade: int) -> str | None:
    """Return the first of jieba's tags that have the grade's kind, if it has a kind."""
    kind = (grade - 1) // (len(_FREQUENCIES) + 1)
    return next((tag for tag, own in _KINDS.items() if own == kind), None)
