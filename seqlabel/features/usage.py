"""How a token is used in the training text, labelled or not: the evidence of Kiss and Strunk's
Punkt (2006), left for the network to weigh.

A grade tells how often the token has a full stop after it (an abbreviation), how often it has a
capital within a sentence (a name), and how often it follows an end mark (a sentence starter).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, TrainingText
from seqlabel.features.token import LOWER, UPPER, WHOLE, Hashed, distinct_hashes, kinds_of
from seqlabel.options import between
from seqlabel.text.units import Units

# The bands are part of the model format.
_COUNTS = (3, 15)
_STOPPED = (0.15, 0.4, 0.7, 0.92)
_CAPITALISED = (0.03, 0.25, 0.8)
_STARTING = (0.03, 0.15, 0.5)
_SHAPE = (len(_COUNTS) + 1, len(_STOPPED) + 1, len(_CAPITALISED) + 2, len(_STARTING) + 1)
_TRUSTED = 5  # occurrences in new text that overrule a base model's grade


class Uses(NamedTuple):
    """Flags of units, or their sums."""

    total: Ints
    stopped: Ints  # has a full stop right after it
    within: Ints  # follows a word in lower case, or a comma
    capitalised: Ints  # does so, and has a capital
    starting: Ints  # follows an end mark, and has a capital

    @classmethod
    def of(cls, units: Units) -> "Uses":
        starts, _ = units.spans
        codes = units.normalised
        firsts, kinds = codes[starts], kinds_of(codes[starts])
        is_word = (kinds == UPPER) | (kinds == LOWER)
        stopped = np.roll((firsts == ord(".")) & (codes[starts - 1] != ord(" ")), -1)
        within = np.roll((kinds == LOWER) | (firsts == ord(",")), 1)
        after_end = np.roll(np.isin(firsts, [0, *b".?!"]), 1)
        flags = (is_word, stopped, within, within & (kinds == UPPER), after_end & (kinds == UPPER))
        return cls(*((flag & is_word).astype(np.int8) for flag in flags))

    def summed(self, groups: Ints) -> "Uses":
        return Uses(*(np.bincount(groups, flags).astype(np.int32) for flags in self))

    def grades(self) -> Ints:
        total, within = np.maximum(self.total, 1), np.maximum(self.within, 1)
        bands = (
            np.searchsorted(_COUNTS, self.total),
            np.searchsorted(_STOPPED, self.stopped / total),
            (1 + np.searchsorted(_CAPITALISED, self.capitalised / within)) * (self.within > 0),
            np.searchsorted(_STARTING, self.starting / total),
        )
        return np.where(self.total > 1, 1 + np.ravel_multi_index(bands, _SHAPE), UNKNOWN)


@dataclass(frozen=True)
class UsageOptions(EmbedderOptions):
    folds: int = between(2, 100, default=10)


class Usage(Hashed):
    Options = UsageOptions
    size = 1 + int(np.prod(_SHAPE))

    @classmethod
    def fit(
        cls, options: UsageOptions, text: TrainingText, base: "Usage | None" = None
    ) -> tuple["Usage", Bags]:
        """In the bags, a stretch of the text is graded by the other folds, as new text will be."""
        keys, ranks = distinct_hashes(text.units, WHOLE)
        uses = Uses.of(text.units)
        overall = uses.summed(ranks)
        old = base.look_up(keys) if base else np.full(len(keys), UNKNOWN)

        def graded(counts: Uses) -> Ints:
            return np.where((old == UNKNOWN) | (counts.total >= _TRUSTED), counts.grades(), old)

        ids = []
        for fold in np.array_split(np.arange(len(ranks)), options.folds):
            own = (np.bincount(ranks[fold], flags[fold], len(keys)) for flags in uses)
            elsewhere = Uses(*(a - b.astype(np.int32) for a, b in zip(overall, own, strict=True)))
            ids.append(graded(elsewhere)[ranks[fold]])

        grades = graded(overall)
        keys, grades = keys[grades != UNKNOWN], grades[grades != UNKNOWN]
        if base:
            old_keys, old_grades = base.table()
            keys, firsts = np.unique(np.append(keys, old_keys), return_index=True)
            grades = np.append(grades, old_grades)[firsts]
        return cls(options, cls.trie_of(keys, grades)), Bags.of_one(np.concatenate(ids))
