"""Trains the recipes of entities, chunks, parts of speech and roles, and scores them on test.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them. Finished runs are cached.
"""

import functools
from typing import Any

import seqlabel
from benchmarks import cache, measure, tagged_corpora

# The recipe, the corpus, what is changed, and a published score.
ROWS = {
    ("entities-bilstm", "msra", ""): "91.87",
    ("entities-bilstm", "resume", ""): "94.41",
    ("entities-bilstm", "weibo", ""): "56.75",
    ("entities-bilstm", "wnut17", ""): "",
    ("entities-bilstm", "wnut17", "en-words"): "",
    ("entities-bilstm", "btc", ""): "",
    ("chunks-window", "conll2000", "softmax"): "89.13",
    ("chunks-window", "conll2000", "softmax, pre-trained"): "",
    ("chunks-window", "conll2000", ""): "90.33",
    ("chunks-window", "conll2000", "pre-trained"): "93.63",
    ("chunks-bilstm", "conll2000", ""): "95.06",
    ("pos-bilstm", "ewt", ""): "",
    ("roles-bilstm", "up-zh", ""): "",
    ("roles-bilstm", "up-zh", "pre-trained"): "",
    ("roles-bilstm", "up-zh", "window"): "",
}


# With the bundled vectors, a small corpus needs less of its own to learn, and more variety.
_WITH_VECTORS = {
    "embedders.known.kind": "token",
    "embedders.known.vectors": "en-words",
    "embedders.known.frozen": "true",
    "embedders.known.min_count": 1000,
    "embedders.known.dropout": 0.1,
    "embedders.word.width": 16,
    "embedders.word.dropout": 0.7,
    "embedders.word.min_count": 15,
    "embedders.affix.width": 16,
    "embedders.affix.length": 3,
    "embedders.affix.min_count": 10,
    "embedders.affix.dropout": 0.7,
    "encoder.hidden": 64,
    "encoder.dropout": 0.25,
    "objective.kind": "margin",
    "objective.kappa": 6,
    "training.swapped_names": 6,
    "training.recased": 0.35,
    "training.epochs": 5,
    "training.learning_rate": 0.01,
    "training.min_batches": 120,
}


def settings_of(recipe: str, name: str, changes: str) -> dict[str, Any]:
    settings: dict[str, Any] = {**_WITH_VECTORS} if "en-words" in changes else {}
    if "softmax" in changes:
        settings["objective"] = "softmax"
    if "window" in changes:
        settings |= {"encoder.kind": "window", "encoder.layers": 1}
    if "pre-trained" in changes and name == "up-zh":
        settings |= tagged_corpora.pretrained(recipe, "zh", ["word"])
    elif "pre-trained" in changes:
        settings |= tagged_corpora.pretrained(recipe, "en", ["token"])
    return settings


def cells(recipe: str, name: str, changes: str) -> list[str | float]:
    train, dev, test = tagged_corpora.splits(name)
    score = functools.partial(seqlabel.evaluate, gold=test)
    found = cache.trained(recipe, train, dev, settings_of(recipe, name, changes), score)
    return [
        *(f"`{recipe}`", name, changes),
        *(found[each] for each in ("precision", "recall", "f1")),
        ROWS[recipe, name, changes],
        f"{found['seconds'] / 60:.1f}",
    ]


if __name__ == "__main__":
    scores = ("precision", "recall", "F1", "published")
    measure.heading("recipe", "corpus", "changes", *scores, "minutes")
    measure.rows(cells, list(ROWS))
