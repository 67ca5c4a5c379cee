"""The recurrent recipes as they are bundled, beside the published sentence accuracies."""

import tempfile
from pathlib import Path

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data

PUBLISHED = {
    "sentences-bilstm": {"europarl": 96.80, "brown": 93.94, "wsj": 89.29},
    "sentences-lstm": {"europarl": 95.72, "brown": 92.17, "wsj": 72.75},
}
SCORES = ("f1", "error_rate", "accuracy")


def run(recipe: str, name: str, wikipedia: list[Path]) -> None:
    if name == "wsj":  # weak labels alone, for dev too
        model = seqlabel.train(recipe, train=wikipedia)
    else:
        model = seqlabel.train(recipe, train=data.gold(name, "train"), dev=data.gold(name, "dev"))
    scores = seqlabel.evaluate(model, data.gold(name, "test"))
    measure.row(f"`{recipe}`", name, *(scores[key] for key in SCORES), PUBLISHED[recipe][name])


if __name__ == "__main__":
    measure.heading("recipe", "test set", *SCORES, "published accuracy")
    with tempfile.TemporaryDirectory() as folder:
        wikipedia = data.raw(["wiki-raw/paragraphs"], Path(folder))
        for recipe, figures in PUBLISHED.items():
            for name in figures:
                run(recipe, name, wikipedia)
