"""Varies the punctuation of segmented text, so that a model holds up on other kinds of text."""

import string
import unicodedata

import numpy as np

from seqlabel import mapped
from seqlabel.arrays import Bools, Ints
from seqlabel.text.units import CODE_POINTS, code_points, count_codes, text_of


def swap_punctuation(raw: Ints, starts: Bools, share: float, random: "np.random.Generator") -> None:
    """Put a random mark in the place of some of the marks in `raw` that are a span by themselves.

    A corpus of newspapers has `.` only within numbers, and a model of it would glue every full
    stop of a scientific paper to the word before.
    """
    distinct = np.flatnonzero(count_codes(mapped.parts_of(raw)))
    kinds = np.array([unicodedata.category(character) for character in text_of(distinct)])
    is_punctuation, is_run = np.zeros((2, CODE_POINTS), bool)
    is_punctuation[distinct] = np.char.startswith(kinds, "P")
    is_run[distinct] = np.isin(kinds, ["Lu", "Ll", "Nd"])

    marks, chosen = code_points(string.punctuation), []
    for index, codes in enumerate(mapped.parts_of(raw)):
        is_drawn = random.random(len(codes)) < share
        own = np.flatnonzero(is_punctuation[codes])
        around = (index * mapped.PART + own + np.array([[-1], [0], [1]])) % len(raw)
        # Between letters or digits, another mark might well have joined them.
        is_joining = is_run[mapped.read(raw, around[::2])].all(0)
        is_mark = mapped.read(starts, around[1:]).all(0) & ~is_joining
        marks = np.union1d(marks, codes[own[is_mark]])
        chosen.append(around[1, is_mark & is_drawn[own]])
    for places in chosen:
        raw[places] = random.choice(marks, len(places))
        mapped.release(raw)
