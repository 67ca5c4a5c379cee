"""Varies the punctuation of segmented text, so that a model holds up on other kinds of text."""

import string
import unicodedata

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.text.units import code_points, text_of


def swap_punctuation(raw: Ints, starts: Bools, share: float, random: "np.random.Generator") -> Ints:
    """Put a random mark in the place of some of the marks that are a span by themselves.

    A corpus of newspapers has `.` only within numbers, and a model of it would glue every full
    stop of a scientific paper to the word before.
    """
    distinct, ranks = np.unique(raw, return_inverse=True)
    kinds = np.array([unicodedata.category(character) for character in text_of(distinct)])
    is_mark = np.char.startswith(kinds, "P")[ranks] & starts & np.roll(starts, -1)
    # Between letters or digits, another mark might well have joined them.
    is_run = np.isin(kinds, ["Lu", "Ll", "Nd"])[ranks]
    is_mark &= ~(np.roll(is_run, 1) & np.roll(is_run, -1))

    marks = np.union1d(raw[is_mark], code_points(string.punctuation))
    chosen = np.flatnonzero(is_mark & (random.random(len(is_mark)) < share))
    raw = raw.copy()
    raw[chosen] = random.choice(marks, len(chosen))
    return raw
