"""Inverse document frequencies: the bundled ones, or a user's."""

import statistics
from typing import NamedTuple

from seqlabel import bundled
from seqlabel.compat.jieba.files import read_idf
from seqlabel.paths import AnyPath


class Idf(NamedTuple):
    weights: dict[str, float]
    median: float  # the weight of any other word

    @classmethod
    def read(cls, path: AnyPath) -> "Idf":
        weights = read_idf(path)
        return cls(weights, statistics.median_high(weights.values()))


def bundled_idf() -> Idf:
    median, *rows = bundled.table("idf.txt")
    weights: dict[str, float] = {}
    for weight, *words in map(str.split, rows):
        weights |= dict.fromkeys(words, float(weight))
    return Idf(weights, float(median))
