"""Trains each recipe on each corpus, from file to model, and scores it on the test set."""

import tempfile
from pathlib import Path

import seqlabel
from benchmarks import corpora, measure

SCORES = ("precision", "recall", "f1", "oov_rate", "oov_recall", "iv_recall")


def run(recipe: str, name: str, output: Path) -> None:
    corpus = corpora.segmented(name)
    cost = measure.python(
        "-m", "seqlabel", "train", recipe, "--train", corpus.train, "--output", output
    )
    scores = seqlabel.evaluate(output, corpus.test, vocabulary=corpus.vocabulary)
    sizes = (f"{cost.seconds:.0f}", f"{cost.megabytes:.0f}", f"{output.stat().st_size / 1e6:.1f}")
    measure.row(f"`{recipe}`", name.upper(), *(scores[key] for key in SCORES), *sizes)


if __name__ == "__main__":
    measure.heading("recipe", "corpus", *SCORES, "seconds", "peak MB", "model MB")
    with tempfile.TemporaryDirectory() as folder:
        for recipe in ("words-fast", "words-closed"):
            for name in ("pku", "msr"):
                run(recipe, name, Path(folder, "model"))
