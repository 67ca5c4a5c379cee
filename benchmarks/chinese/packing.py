"""Writes the files that a model is trained on, and adjusts the finished model's weights."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from seqlabel.store.model_data import ModelData

_STEPS = 6  # to a table's standard deviation, roughly


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def leaning(data: ModelData, bias: float) -> ModelData:
    """Lower the score of the tag O, so that a model finds more names."""
    biases = data.weights["output.bias"].copy()
    biases[0] -= bias
    return dataclasses.replace(data, weights={**data.weights, "output.bias": biases})


def packed(data: ModelData) -> ModelData:
    """Round each table of vectors to a few dozen values, which halves its size in a wheel."""
    weights = dict(data.weights)
    for name, table in data.weights.items():
        if name.endswith(".vectors"):
            step = 2 ** np.floor(np.log2(table.std(dtype=np.float64) / _STEPS) + 0.5)
            weights[name] = (np.rint(table / step) * step + 0).astype(np.float16)  # + 0 mends -0
    return dataclasses.replace(data, weights=weights)
