"""Scores word segmentation as the SIGHAN bakeoffs do."""

import itertools
from collections.abc import Container, Iterable, Iterator, Sequence


def score_words(
    pairs: Iterable[tuple[Sequence[str], Sequence[str]]], vocabulary: Container[str] | None
) -> dict[str, float]:
    """Score (gold, predicted) segmentations of the same texts.

    A word is right if both its ends are. It is out of vocabulary (OOV) unless `vocabulary` has it
    as written. A recall is left out if it has no word to count, and all three figures of OOV if
    there is no vocabulary.
    """
    gold_words: list[str] = []
    right_words: list[str] = []
    predicted_words = 0
    for gold, predicted in pairs:
        found = set(_bounds(predicted))
        predicted_words += len(found)
        gold_words += gold
        right_words += itertools.compress(gold, map(found.__contains__, _bounds(gold)))

    right, total = len(right_words), len(gold_words)
    ratios = {
        "precision": (right, predicted_words),
        "recall": (right, total),
        "f1": (2 * right, total + predicted_words),
    }
    if vocabulary is not None:
        known, right_known = (
            sum(map(vocabulary.__contains__, words)) for words in (gold_words, right_words)
        )
        ratios |= {
            "oov_rate": (total - known, total),
            "oov_recall": (right - right_known, total - known),
            "iv_recall": (right_known, known),
        }
    return {name: 100 * part / whole for name, (part, whole) in ratios.items() if whole}


def word_counts(gold: Sequence[str], predicted: Sequence[str]) -> tuple[int, int]:
    """Return what one sentence adds to the numerator and to the denominator of F1."""
    return 2 * len({*_bounds(gold)} & {*_bounds(predicted)}), len(gold) + len(predicted)


def _bounds(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield each word's offsets, not counting white space, which a user word may hold."""
    if (text := "".join(words)).split() != [text]:
        words = ["".join(word.split()) for word in words]
    return itertools.pairwise(itertools.accumulate(map(len, words), initial=0))
