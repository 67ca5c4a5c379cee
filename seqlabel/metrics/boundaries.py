"""Scores of sentence boundaries. A paragraph's end is given, so it does not count as one."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from seqlabel.arrays import Bools, Floats

_BASELINE = r'[.?!"](?=\s+[A-Z])'


def baseline_ends(text: str) -> list[int]:
    """The rule to beat: an end mark or a quote, a space and a capital."""
    return [mark.end() for mark in re.finditer(_BASELINE, text)]


def score_boundaries(
    pairs: Iterable[tuple[Sequence[int], Sequence[int]]], beta: float = 1.0
) -> dict[str, float]:
    """Score the (gold, predicted) inner ends of each paragraph.

    `accuracy` is the share of gold sentences that come out whole. A ratio with nothing to count
    is left out, and so is `f_beta` where it is `f1`.
    """
    right = false = missed = whole = sentences = 0
    for gold, predicted in pairs:
        shared = len({*gold} & {*predicted})
        right += shared
        false += len(predicted) - shared
        missed += len(gold) - shared
        expected, found = ({*itertools.pairwise([0, *ends, -1])} for ends in (gold, predicted))
        whole += len(expected & found)
        sentences += len(expected)
    weight = beta**2
    ratios = {
        "precision": (right, right + false),
        "recall": (right, right + missed),
        "f1": (2 * right, 2 * right + false + missed),
        "f_beta": (
            (1 + weight) * right,
            (beta != 1) * ((1 + weight) * right + false + weight * missed),
        ),
        "error_rate": (false + missed, right + false + missed),
        "accuracy": (whole, sentences),
    }
    return {name: 100 * part / total for name, (part, total) in ratios.items() if total}


def best_threshold(
    probabilities: Floats, is_end: Bools, boundaries: int, beta: float, tolerance: float = 0.0
) -> float:
    """In steps of 0.01: the nearest to a half of those whose F-beta is within `tolerance` of the
    best. `boundaries` also counts those that lie at no gap."""
    steps = np.array(sorted(range(1, 100), key=lambda step: abs(step - 50))) / 100
    right, cut = (
        len(each) - np.searchsorted(np.sort(each), steps)
        for each in (probabilities[is_end], probabilities)
    )
    scores = 100 * (1 + beta**2) * right / np.maximum(beta**2 * boundaries + cut, 1e-9)
    return float(steps[np.argmax(scores >= scores.max() - tolerance)])
