"""Confidence intervals and significance, by a paired bootstrap over the test examples."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqlabel.arrays import Floats
from seqlabel.metrics.texts import bleu_of

RESAMPLES = 2000

_AT_ONCE = 100  # resamples, which bounds the memory


class Counts(NamedTuple):
    """What each test example adds to a score, so that any sample of the examples can be scored.

    A row is the numerator and the denominator of a ratio: for F1, twice the right spans, and the
    gold and the predicted spans together. For `bleu` a row is that of `texts.bleu_counts`.
    """

    metric: str
    rows: Floats  # [example, count]

    @classmethod
    def of(cls, metric: str, rows: Iterable[ArrayLike]) -> "Counts":
        return cls(metric, np.array(list(rows), np.float64))

    @property
    def score(self) -> float:
        return float(_scores(self.metric, self.rows.sum(0)))

    def subset(self, examples: ArrayLike) -> "Counts":
        """Return the counts of some examples, given by their indexes or by a mask."""
        return Counts(self.metric, self.rows[np.asarray(examples)])


class Estimate(NamedTuple):
    """A score or a difference of scores, its 95% interval, and the two-sided p-value against 0."""

    value: float
    low: float
    high: float
    p: float


def estimate(
    runs: Sequence[Counts], baseline: Sequence[Counts] = (), resamples: int = RESAMPLES
) -> Estimate:
    """Estimate the mean score of a system's runs, less the mean of the baseline's if it has any.

    Every run is scored on the same resamples. Several runs are training seeds, and add the error
    of their mean, drawn from Student's t: resampling a handful of seeds would understate it. If
    both sides have as many runs, the runs are paired in order, as a seed may also draw the data.
    """
    scores = resampled([*runs, *baseline], resamples)
    return estimate_from(scores[:, : len(runs)], scores[:, len(runs) :])


def estimate_from(own: Floats, other: Floats) -> Estimate:
    """Do as `estimate`, on columns of `resampled`: many comparisons can share one resampling."""
    random = np.random.default_rng(1)
    terms = [own - other] if own.shape == other.shape else [own, -other][: 1 + bool(other.size)]
    means = np.sum([term.mean(1) for term in terms], axis=0)
    value, draws = means[0], means[1:]
    for of_seeds in (term[0] for term in terms if term.shape[1] > 1):
        error = of_seeds.std(ddof=1) / np.sqrt(len(of_seeds))
        errors = error * random.standard_t(len(of_seeds) - 1, len(draws))
        draws = np.concatenate([draws + errors, draws - errors])  # so A - B mirrors B - A
    # Student's t has long tails, which with few seeds pass what a percentage can be.
    most = 100 if np.hstack([own, other]).max() <= 100 else np.inf
    limits = (-most if other.size else 0), most
    low, high = np.percentile(draws, [2.5, 97.5]).clip(*limits).tolist()
    tail = min(np.count_nonzero(draws <= 0), np.count_nonzero(draws >= 0))
    return Estimate(float(value), low, high, min(2 * (int(tail) + 1) / (len(draws) + 1), 1.0))


def resampled(runs: Sequence[Counts], resamples: int = RESAMPLES) -> Floats:
    """Score each run on the test set itself, and then on each resample: [1 + resample, run]."""
    random = np.random.default_rng(0)
    # Examples with the same counts in every run are drawn as one, with their joint probability.
    rows, repeats = np.unique(np.hstack([run.rows for run in runs]), axis=0, return_counts=True)
    size, totals = repeats.sum(), [repeats[None] @ rows]
    for done in range(0, resamples, _AT_ONCE):
        weights = random.multinomial(size, repeats / size, min(_AT_ONCE, resamples - done))
        totals.append(weights @ rows)
    return _scores(runs[0].metric, np.vstack(totals).reshape(1 + resamples, len(runs), -1))


def _scores(metric: str, totals: Floats) -> Floats:
    if metric == "bleu":
        return np.apply_along_axis(bleu_of, -1, totals)
    return 100 * totals[..., 0] / np.maximum(totals[..., 1], 1)
