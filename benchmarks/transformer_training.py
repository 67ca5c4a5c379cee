"""Trains the recipes that tune BERT, and scores them on test.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them. The models are cached.
"""

from typing import Any

import seqlabel
from benchmarks import cache, corpora, measure, tagged_corpora

# By recipe and corpus, what is changed.
RUNS: dict[tuple[str, str], dict[str, Any]] = {
    ("entities-transformer", "resume"): {"training.epochs": 3},
    ("entities-transformer", "weibo"): {"training.epochs": 5},
    # A teacher must be quick enough to read millions of characters.
    ("entities-transformer", "msra"): {
        "embedders.transformer.layers": 4,
        "embedders.transformer.width": 128,
        "embedders.transformer.rate": 0.05,
        "embedders.transformer.inner_dropout": "false",
        "embedders.lexicon.width": 32,
        "embedders.lexicon.sources": '["train", "jieba"]',
        "embedders.lexicon.labels": 8,
        "embedders.lexicon.dropout": 0.2,
        "encoder.kind": "bilstm",
        "encoder.layers": 1,
        "encoder.hidden": 96,
        "training.epochs": 1,
        "training.holdout": 0.02,
        "training.tolerance": 1,
        "training.max_length": 128,
    },
    ("words-transformer", "pku"): {},
}


def _corpus(name: str) -> corpora.Segmented | tagged_corpora.Splits:
    return corpora.segmented(name) if name == "pku" else tagged_corpora.splits(name)


def trained(recipe: str, name: str) -> tuple[seqlabel.Model, measure.Cost]:
    return cache.kept(recipe, _corpus(name).train, _corpus(name).dev, RUNS[recipe, name])


def cells(recipe: str, name: str) -> list[str | float]:
    model, cost = trained(recipe, name)
    found = seqlabel.evaluate(model, _corpus(name).test)
    scores = (found[each] for each in ("precision", "recall", "f1"))
    return [f"`{recipe}`", name, *scores, f"{cost.seconds / 60:.0f}"]


if __name__ == "__main__":
    measure.heading("recipe", "corpus", "precision", "recall", "F1", "minutes")
    measure.rows(cells, list(RUNS))
