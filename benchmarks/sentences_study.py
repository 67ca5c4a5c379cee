"""Compares recurrent splitters on Brown: the encoder, the unit, the windows, the data, the peers.

So that it all runs on two cores, the networks are narrow and an epoch is a sample of the windows.
"""

import argparse
import functools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data
from benchmarks.sentence_peers import PEERS, Splitter, baseline, trained_punkt, trained_senter

# A panel: for each series, the sentence accuracy at each point.
Panel = dict[str, dict[str, float]]

NARROW = {"encoder.hidden": 48, "training": {"epochs": 4, "patience": 2, "learning_rate": 0.01}}
EPOCH = {"ends": 30_000, "punctuation": 30_000, "every": 150_000}  # windows
ENCODERS = ("lstm", "bilstm")
SENTER_SENTENCES = 10_000


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._trained_once = functools.cache(self._train_and_score)

    def accuracy(
        self,
        encoder: str,
        unit: str = "char",
        at: str = "punctuation",
        size: int = 15,
        sentences: int | None = None,
        test: str = "brown",
    ) -> float:
        """The panels share their default point, so the cache must see every argument."""
        return self._trained_once(encoder, unit, at, size, sentences, test)

    def _train_and_score(
        self, encoder: str, unit: str, at: str, size: int, sentences: int | None, test: str
    ) -> float:
        # The LSTM reads up to the start of the next word, and the BiLSTM's window is centred.
        after = size // 2 if encoder == "bilstm" else {"char": 2, "token": 1}[unit]
        embedders = {"char": {"width": 32}}
        if unit == "token":
            embedders = {"token": {"width": 24}, "shape": {"width": 8}}
        settings: dict[str, Any] = NARROW | {
            "embedders": embedders,
            "training.epoch_examples": EPOCH[at],
        }
        settings |= {
            "task.unit": unit,
            "task.at": at,
            "task.before": size - after,
            "task.after": after,
        }
        if test == "wsj":
            train, dev = data.raw(["wiki-raw/paragraphs"], self.folder)[0], None
        else:
            train, dev = self.brown(sentences), data.gold("brown", "dev")
        model = seqlabel.train(f"sentences-{encoder}", train=train, dev=dev, settings=settings)
        return seqlabel.evaluate(model, data.gold(test, "test"))["accuracy"]

    def brown(self, sentences: int | None) -> Path:
        path = self.folder / "brown.txt"
        text = "\n\n".join(map("\n".join, _sample(sentences)))
        path.write_text(text, encoding="utf-8")
        return path

    def vary(self, option: str, values: tuple[Any, ...]) -> Panel:
        return {
            encoder: {str(value): self.accuracy(encoder, **{option: value}) for value in values}
            for encoder in ENCODERS
        }

    def units(self) -> Panel:
        return {
            encoder: {
                "15 characters": self.accuracy(encoder),
                "7 tokens": self.accuracy(encoder, unit="token", size=7),
            }
            for encoder in ENCODERS
        }

    def peers(self) -> Panel:
        """The trained peers learn from Brown; on WSJ, our networks learn from raw Wikipedia."""
        tests = {name: data.paragraphs(name) for name in ("brown", "wsj")}
        splitters: dict[str, Splitter] = {
            "regular expression": baseline,
            "Punkt": PEERS["Punkt"](),
            "Punkt, trained": trained_punkt(_sample(None)),
            "senter": PEERS["spaCy senter"](),
            "senter, trained": trained_senter(_sample(SENTER_SENTENCES)),
        }
        return {
            name: {peer: data.score(split, test)["accuracy"] for peer, split in splitters.items()}
            | {encoder: self.accuracy(encoder, test=name) for encoder in ENCODERS}
            for name, test in tests.items()
        }


def _sample(sentences: int | None) -> list[list[str]]:
    """Paragraphs from all through Brown's training set, with about so many sentences."""
    paragraphs = [each.sentences for each in data.paragraphs("brown", "train")]
    return paragraphs[:: max(sum(map(len, paragraphs)) // sentences, 1) if sentences else 1]


def panels(study: Study) -> Iterator[tuple[str, Panel]]:
    yield "unit", study.units()
    yield "windows at", study.vary("at", ("ends", "punctuation", "every"))
    yield "window size", study.vary("size", (5, 9, 15, 25))
    yield "training sentences", study.vary("sentences", (300, 1500, 7000, 40_000))
    yield "peers", study.peers()


def report(results: Iterable[tuple[str, Panel]], plot: Path) -> None:
    figure = plt.figure(figsize=(13, 7), layout="constrained")
    axes = figure.subplot_mosaic("abc;dee").values()
    for axis, (title, panel) in zip(axes, results, strict=True):
        measure.heading(title, *next(iter(panel.values())))
        for (series, points), marker in zip(panel.items(), "os", strict=True):
            measure.row(series, *points.values())
            line = "-" if all(label.isdigit() for label in points) else ""
            axis.plot(list(points), list(points.values()), marker + line, label=series)
        axis.set(title=title, ylabel="sentence accuracy", xmargin=0.15)
        axis.grid(alpha=0.3)
        axis.legend()
    figure.savefig(plot, dpi=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "plot", type=Path, nargs="?", default=Path("docs/benchmarks/sentences-study.png")
    )
    plot = parser.parse_args().plot
    with tempfile.TemporaryDirectory() as folder:
        report(panels(Study(Path(folder))), plot)
