"""Counts how often the words of a lexicon occur in each fold of the training text."""

import collections
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from seqlabel.arrays import Bools, Ints, offsets_of
from seqlabel.features.base import TrainingText
from seqlabel.text.trie import Matches, Trie


class WordCounts:
    """How often each string is a word, whole words, and anything, in the text of some grains.

    Attributes:
        labels: [number], the commonest label that each string has as a word.
    """

    def __init__(self, text: TrainingText, words: Trie, grains: Iterable[str], folds: int) -> None:
        """The values of `words` number them from 1."""
        self._text, self._words, self._folds = text, words, folds
        self._sizes: collections.Counter[str] = collections.Counter()
        for part in text.parts():
            self._sizes.update({name: int(own.sum()) for name, own in _grains_of(part).items()})

        count = int(words.values.max(initial=0)) + 1
        # [number, fold, kind]: a string counts as the best of the three kinds that it is.
        self._in_fold = {grain: np.zeros((count, folds, 3), np.int32) for grain in grains}
        labelled = []
        for part, found, own_folds in self.occurrences():
            is_edge, ends = np.append(part.starts, True), found.starts + found.lengths
            word_number = np.cumsum(is_edge)
            is_sure = are_sure(part, found.starts, ends)
            is_phrase = is_sure & is_edge[found.starts] & is_edge[ends]
            is_word = is_phrase & (word_number[ends] - word_number[found.starts] == 1)
            cells = (
                (found.values.astype(np.int64) * folds + own_folds) * 3 + 2 - is_phrase - is_word
            )
            for grain, table in self._in_fold.items():
                is_counted = is_sure & _grains_of(part)[grain][found.starts]
                distinct, times = np.unique(cells[is_counted], return_counts=True)
                table.ravel()[distinct] += times
            if part.labels is not None:
                labelled.append(np.column_stack([found.values, part.labels[found.starts]])[is_word])
        self._overall = {grain: np.einsum("nfk->nk", each) for grain, each in self._in_fold.items()}

        self.labels: Ints = np.zeros(count, np.int64)
        if labelled:
            pairs, times = np.unique(np.concatenate(labelled), axis=0, return_counts=True)
            pairs = pairs[np.argsort(times, kind="stable")]
            self.labels[pairs[:, 0]] = pairs[:, 1]  # the last one counts

    def of(self, numbers: Ints, grain: str, without_folds: Ints | None) -> Ints:
        """Return the three counts of some strings, [3, string]: in all the text, or in all but one
        fold for each."""
        counts = self._overall[grain].take(numbers, axis=0)
        if without_folds is not None:
            cells = numbers.astype(np.int64) * self._folds + without_folds
            counts -= self._in_fold[grain].reshape(-1, 3).take(cells, axis=0)
        words, phrases, others = counts.T
        return np.stack([words, words + phrases, words + phrases + others])

    def occurrences(self) -> Iterator[tuple[TrainingText, Matches, Ints]]:
        """Yield each part of the text, the occurrences of the strings in it, and their folds.

        Each grain's text has all the folds, so a text that two grains share lies in the same ones.
        """
        done: collections.Counter[str] = collections.Counter()
        for part in self._text.parts():
            folds = np.zeros(len(part.units), np.int64)
            for grain, is_own in _grains_of(part).items():
                ranks = done[grain] + np.arange(np.count_nonzero(is_own))
                folds[is_own] = ranks * self._folds // max(self._sizes[grain], 1)
                done[grain] += len(ranks)
            found = self._words.matches(part.units.normalised, part.units.lengths)
            yield part, found, folds[found.starts]


def are_sure(text: TrainingText, starts: Ints, ends: Ints) -> Bools:
    """Return whether the labels settle every gap in and round each stretch."""
    doubts = offsets_of(np.append(~text.is_sure, False))
    return doubts[ends + 1] == doubts[starts]  # type: ignore[no-any-return]


def _grains_of(text: TrainingText) -> Mapping[str, Bools]:
    return text.grains or {"": np.ones(len(text.units), bool)}
