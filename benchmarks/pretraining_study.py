"""The four methods of pre-training, and widths and sizes of text for CBOW, on words.

Each run has one thread, and there are as many at once as cores. Finished runs are cached.
"""

import dataclasses
import multiprocessing
import os
import random
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import seqlabel
from benchmarks import cache, corpora, measure, vector_scores
from seqlabel.pretraining.options import RATES, read_settings


class Run(NamedTuple):
    language: str
    method: str = "cbow"
    width: int = 100
    percent: int = 100  # of the paragraphs


def learn(run: Run) -> dict[str, float]:
    lines = corpora.raw_lines(vector_scores.TEXTS[run.language])
    chosen = sorted(random.Random(0).sample(range(len(lines)), len(lines) * run.percent // 100))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("".join(lines[index] + "\n" for index in chosen), encoding="utf-8")
        began = time.perf_counter()
        vectors = seqlabel.pretrain(
            run.method, unit="word", train=path, settings={"width": run.width}, device="cpu"
        )
    seconds = time.perf_counter() - began
    return vector_scores.scores(vectors, run.language) | {"seconds": round(seconds)}


def result(run: Run) -> dict[str, float]:
    defaults = dataclasses.asdict(read_settings(run.method, "word", {})[0])
    return cache.result("pretraining-study", [run, defaults], lambda: learn(run))


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    runs = []
    for language in vector_scores.TEXTS:
        runs += [Run(language, method) for method in RATES]
        runs += [Run(language, width=width) for width in (25, 50, 300)]
        runs += [Run(language, percent=percent) for percent in (10, 30)]
    with multiprocessing.get_context("spawn").Pool() as pool:
        for run, found in zip(runs, pool.imap(result, runs), strict=True):
            if run == Run(run.language):
                measure.heading(vector_scores.TEXTS[run.language], "width", "text", *found)
            cells = (str(each) if isinstance(each, int) else each for each in found.values())
            measure.row(run.method, str(run.width), f"{run.percent}%", *cells)
