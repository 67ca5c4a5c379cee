"""Trains the bundled splitter's recipe with one gold corpus left out, and scores it on that one."""

import tempfile
from pathlib import Path

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data

if __name__ == "__main__":
    measure.heading("test set", "F1 with its corpus left out", "`sentences`")
    with tempfile.TemporaryDirectory() as folder:
        raw = data.raw(data.RAW, Path(folder))
        for name in data.ENGLISH:
            others = [other for other in data.GOLD if other != name]
            model = seqlabel.train(
                "sentences-fast",
                train=[*(data.gold(other, "train") for other in others), *raw],
                dev=[data.gold(other, "dev") for other in others],
            )
            test = data.gold(name, "test")
            measure.row(
                name, *(seqlabel.evaluate(each, test)["f1"] for each in (model, "sentences"))
            )
