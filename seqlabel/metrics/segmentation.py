"""Scores word segmentation as the SIGHAN bakeoffs do."""

import itertools
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence


def score_words(
    pairs: Iterable[tuple[Sequence[str], Sequence[str]]], vocabulary: Container[str] | None
) -> dict[str, float]:
    """Score (gold, predicted) segmentations of the same texts.

    A word is right if both its ends are. It is out of vocabulary (OOV) unless `vocabulary` has it
    as written. A recall is left out if it has no word to count, and all three figures of OOV if
    there is no vocabulary.
    """
    gold_words: Counter[bool] = Counter()  # by whether they are in the vocabulary
    right_words: Counter[bool] = Counter()
    predicted_words = 0
    for gold, predicted in pairs:
        found = set(_bounds(predicted))
        predicted_words += len(found)
        for word, bounds in zip(gold, _bounds(gold), strict=True):
            is_known = vocabulary is None or word in vocabulary
            gold_words[is_known] += 1
            right_words[is_known] += bounds in found

    right, total = right_words.total(), gold_words.total()
    ratios = {
        "precision": (right, predicted_words),
        "recall": (right, total),
        "f1": (2 * right, total + predicted_words),
    }
    if vocabulary is not None:
        ratios |= {
            "oov_rate": (gold_words[False], total),
            "oov_recall": (right_words[False], gold_words[False]),
            "iv_recall": (right_words[True], gold_words[True]),
        }
    return {name: 100 * part / whole for name, (part, whole) in ratios.items() if whole}


def word_counts(gold: Sequence[str], predicted: Sequence[str]) -> tuple[int, int]:
    """Return what one sentence adds to the numerator and to the denominator of F1."""
    return 2 * len({*_bounds(gold)} & {*_bounds(predicted)}), len(gold) + len(predicted)


def _bounds(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield each word's offsets, not counting white space, which a user word may hold."""
    lengths = (sum(map(len, word.split())) for word in words)
    return itertools.pairwise(itertools.accumulate(lengths, initial=0))
