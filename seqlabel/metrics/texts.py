"""Scores for whole texts, from 0 to 100: of labels, of rankings and of translations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqlabel.arrays import Floats
from seqlabel.errors import MissingExtraError
from seqlabel.metrics.spans import precision_recall_f1
from seqlabel.text.language import is_chinese

DEPTHS = (1, 3, 10)


def score_labels(gold: Sequence[str], found: Sequence[str]) -> dict[str, Any]:
    """Score the labels that either side has. `confusion[gold][found]` counts texts."""
    labels, pairs = sorted({*gold, *found}), Counter(zip(gold, found, strict=True))
    expected, given = Counter(gold), Counter(found)
    by_label: dict[str, float] = {}
    for label in labels:
        scores = precision_recall_f1(pairs[label, label], expected[label], given[label])
        by_label |= {f"{name}:{label}": score for name, score in scores.items()}
    return {
        "accuracy": 100 * sum(pairs[label, label] for label in labels) / len(gold),
        "macro_f1": sum(by_label[f"f1:{label}"] for label in labels) / len(labels),
        **by_label,
        "confusion": {row: {column: pairs[row, column] for column in labels} for row in labels},
    }


def score_rankings(queries: Iterable[tuple[ArrayLike, ArrayLike]]) -> dict[str, float]:
    """Return the mean NDCG, from the grades and scores of each query's documents. A query with no
    relevant document is left out."""
    ratios = [ndcg(grades, scores) for grades, scores in queries if np.any(grades)]
    means = np.mean(ratios, axis=0) if ratios else np.zeros(len(DEPTHS))
    return {f"ndcg@{depth}": 100 * float(mean) for depth, mean in zip(DEPTHS, means, strict=True)}


def ndcg(grades: ArrayLike, scores: ArrayLike) -> Floats:
    """Return one query's NDCG, from 0 to 1, at each of the DEPTHS. A grade gains 2^grade - 1. Tied
    documents share their gains, which is the mean over every order of them."""
    gains = np.exp2(np.asarray(grades, float)) - 1
    _, ties, sizes = np.unique(-np.asarray(scores), return_inverse=True, return_counts=True)
    ranked = np.repeat(np.bincount(ties, gains) / sizes, sizes)
    discounts = 1 / np.log2(np.arange(len(gains)) + 2)
    reached, best = np.cumsum(ranked * discounts), np.cumsum(np.sort(gains)[::-1] * discounts)
    ratios: Floats = (reached / best)[np.minimum(DEPTHS, len(gains)) - 1]
    return ratios


def score_translations(references: Sequence[str], found: Sequence[str]) -> dict[str, float]:
    """Return sacrebleu's cased BLEU and chrF, with its Chinese tokenizer for a Chinese target."""
    metrics = {"bleu": _bleu_for(references), "chrf": _sacrebleu().CHRF()}
    return {name: each.corpus_score(found, [references]).score for name, each in metrics.items()}


def bleu_counts(references: Sequence[str], found: Sequence[str]) -> Iterator[list[int]]:
    """Yield each translation's length, its reference's, its right n-grams and all its n-grams."""
    bleu = _bleu_for(references)
    for reference, translation in zip(references, found, strict=True):
        own = bleu.corpus_score([translation], [[reference]])
        yield [own.sys_len, own.ref_len, *own.counts, *own.totals]


def bleu_of(totals: Floats) -> float:
    """Return the BLEU of a sum of `bleu_counts`."""
    length, expected, *ngrams = map(int, totals)
    return float(
        _sacrebleu().BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, expected, "exp").score
    )


def _bleu_for(references: Sequence[str]) -> Any:
    tokens = "zh" if is_chinese(" ".join(references[:1000])) else "13a"
    return _sacrebleu().BLEU(tokenize=tokens, force=True)


def _sacrebleu() -> Any:
    try:
        import sacrebleu
    except ImportError as error:
        raise MissingExtraError.of("sacrebleu", "train") from error
    return sacrebleu
