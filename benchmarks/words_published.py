"""Trains the published segmenters, and prints their scores beside the papers'.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import seqlabel
from benchmarks import cache, corpora, measure
from seqlabel.store.recipe import read_recipe

PRETRAINED = ", pre-trained"  # each embedder starts from skip-gram vectors of zh-raw
# The recipe, and the published F1 on PKU and on MSR.
ROWS = {
    "`words-crf`": ("words-crf", "87.1", "88.4"),
    "`words-psa`": ("words-psa", "92.4", "93.3"),
    "`words-radical`": ("words-radical", "92.3", "93.3"),
    "`words-mmtnn`": ("words-mmtnn", "93.5", "94.4"),
    "`words-mmtnn`" + PRETRAINED: ("words-mmtnn", "94.0", "94.9"),
    "`words-mmtnn-bigrams`": ("words-mmtnn-bigrams", "", ""),
    "`words-mmtnn-bigrams`" + PRETRAINED: ("words-mmtnn-bigrams", "95.2", "97.2"),
    "`words-bilstm`": ("words-bilstm", "96.1", "97.4"),
}
SCORES = ("precision", "recall", "f1", "oov_recall")


def train(recipe: str, name: str, settings: dict[str, str]) -> dict[str, Any]:
    corpus = corpora.segmented(name)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "model")
        options = [f"--set={key}={value}" for key, value in settings.items()]
        cost = measure.python(
            "-m", "seqlabel", "train", recipe, "--train", corpus.train, "--output", output, *options
        )
        model = seqlabel.load(output)
    scores = seqlabel.evaluate(model, corpus.test, vocabulary=corpus.vocabulary)
    return scores | cost._asdict() | measure.parameters(model)


def cells(row: str, name: str) -> list[str | float]:
    recipe, *published = ROWS[row]
    settings = {}
    for unit, part in read_recipe(recipe).embedders.items() if PRETRAINED in row else ():
        vectors = cache.chinese_vectors("skipgram", unit, width=part.options["width"], window=2)
        settings[f"embedders.{unit}.vectors"] = vectors
    key = read_recipe(recipe, {key: Path(path).name for key, path in settings.items()}).table()
    found = cache.result(f"{recipe}-{name}", key, lambda: train(recipe, name, settings))
    return [
        row,
        name.upper(),
        *(found[score] for score in SCORES),
        published[name == "msr"],
        *(f"{found[count] / 1000:,.0f}" for count in ("embedding_parameters", "parameters")),
        f"{found['seconds'] / 60:.1f}",
        f"{found['megabytes'] / 1000:.1f}",
    ]


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    runs = [(row, name) for name in ("pku", "msr") for row in ROWS]
    runs = [run for run in runs if all(word in " ".join(run) for word in sys.argv[1:])]
    sizes = ("k embedding parameters", "k in all", "minutes", "peak GB")
    measure.heading("recipe", "corpus", *SCORES, "published F1", *sizes)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for each in pool.map(lambda run: cells(*run), runs):
            measure.row(*each)
