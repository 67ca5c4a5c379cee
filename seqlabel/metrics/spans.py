"""Scores labelled spans as the CoNLL shared tasks do: ends and label must all be right."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from seqlabel.text.tags import Segment

T = TypeVar("T")


def score_segments(
    pairs: Iterable[tuple[Collection[Segment], Collection[Segment]]],
) -> dict[str, float]:
    """Score (gold, predicted) segments: overall, and then as `f1:LABEL` and so on for each label.

    As in conlleval, a ratio with nothing to count is 0.
    """
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for expected, found in pairs:
        gold.update(each.label for each in expected)
        predicted.update(each.label for each in found)
        right.update(each.label for each in set(expected) & set(found))
    scores = precision_recall_f1(right.total(), gold.total(), predicted.total())
    for label in sorted(gold | predicted):
        own = precision_recall_f1(right[label], gold[label], predicted[label])
        scores |= {f"{name}:{label}": score for name, score in own.items()}
    return scores


def score_overlaps(
    pairs: Iterable[tuple[Collection[Segment], Collection[Segment]]],
) -> dict[str, float]:
    """Score (gold, predicted) segments as MUC does: an exact match counts 1, and an overlap with
    the right label a half. A segment is matched once at most, from left to right."""
    credit, gold, predicted = 0.0, 0, 0
    for expected, found in pairs:
        exact = {*expected} & {*found}
        gold, predicted, credit = gold + len(expected), predicted + len(found), credit + len(exact)
        unmatched: dict[str, list[Segment]] = {}  # by label, with the leftmost last
        for each in sorted({*found} - exact, reverse=True):
            unmatched.setdefault(each.label, []).append(each)
        for start, end, label in sorted({*expected} - exact):
            own = unmatched.get(label, [])
            while own and own[-1].end <= start:
                own.pop()
            if own and own[-1].start < end:
                own.pop()
                credit += 0.5
    scores = precision_recall_f1(credit, gold, predicted)
    return {f"partial_{name}": score for name, score in scores.items()}


def f1_counts(pairs: Iterable[tuple[Collection[T], Collection[T]]]) -> tuple[int, int]:
    """Return the numerator and the denominator of F1, for pairs of gold and predicted things."""
    right = total = 0
    for expected, found in pairs:
        right += len({*expected} & {*found})
        total += len(expected) + len(found)
    return 2 * right, total


def overall(scores: Mapping[str, float]) -> dict[str, float]:
    """Return the scores that are not of a single label."""
    return {name: score for name, score in scores.items() if ":" not in name}


def precision_recall_f1(right: float, gold: int, predicted: int) -> dict[str, float]:
    return {
        "precision": 100 * right / max(predicted, 1),
        "recall": 100 * right / max(gold, 1),
        "f1": 200 * right / max(gold + predicted, 1),
    }
