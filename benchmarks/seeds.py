"""Trains a recipe of whole texts with several seeds, and scores it on test."""

import functools
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

import seqlabel
from benchmarks import cache, corpora


def runs(recipe: str, corpus: str, settings: Mapping[str, Any], seeds: int) -> list[dict[str, Any]]:
    train, dev, test = corpora.tables(corpus)
    score = functools.partial(seqlabel.evaluate, gold=test)
    return [
        cache.trained(recipe, train, dev, {**settings, "training.seed": seed}, score)
        for seed in range(seeds)
    ]


def mean(results: Sequence[Mapping[str, Any]], name: str) -> float:
    return statistics.mean(each[name] for each in results)


def spread(results: Sequence[Mapping[str, Any]], name: str) -> str:
    """The mean, and the range if there are several."""
    values = [each[name] for each in results]
    extremes = f" ({min(values):.2f} to {max(values):.2f})" * (len(values) > 1)
    return f"{mean(results, name):.2f}{extremes}"
