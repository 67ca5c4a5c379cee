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


def settings_of(recipe: str, name: str, changes: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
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
