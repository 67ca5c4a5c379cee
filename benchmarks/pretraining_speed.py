"""CBOW and skip-gram beside gensim on wiki-raw, and memory at ten times the text.

Both get the same file of lower-case tokens and the same settings, and are timed from that file to
the vectors. gensim reads it as `corpus_file`, which is its fastest way.
"""

import argparse
import functools
import itertools
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

import seqlabel
from benchmarks import measure, vector_scores
from seqlabel.pretraining import units
from seqlabel.pretraining.options import RATES

COLUMNS = ("wordsim353", "simlex999", "analogies", "semantic", "syntactic")
SPEEDS = ("M words/s", "against gensim", "M words a CPU second", "against gensim")


def ours(method: str, path: Path, threads: int) -> seqlabel.Vectors:
    settings = {"segmenter": "spaces", "threads": threads}
    return seqlabel.pretrain(method, unit="word", train=path, settings=settings)


def gensims(method: str, path: Path, threads: int) -> seqlabel.Vectors:
    """Its defaults are ours, but for CBOW's learning rate."""
    is_skipgram, rate = method == "skipgram", RATES[method]
    found = Word2Vec(corpus_file=str(path), sg=is_skipgram, alpha=rate, workers=threads).wv
    return seqlabel.Vectors(found.index_to_key, found.vectors)


def race(path: Path, words: int, methods: list[str], counts: list[int]) -> None:
    measure.heading("method", "threads", "by", *COLUMNS, *SPEEDS)
    for method, threads in itertools.product(methods, counts):
        speeds = []
        for name, learn in (("gensim", gensims), ("seqlabel", ours)):
            began = np.array([time.perf_counter(), measure.cpu_seconds()])
            vectors = learn(method, path, threads)
            speeds.append(5 * words / ([time.perf_counter(), measure.cpu_seconds()] - began) / 1e6)
            figures = np.column_stack([speeds[-1], speeds[-1] / speeds[0]]).ravel()
            scores = vector_scores.scores(vectors, "en")
            cells = (f"{scores[each]:.3f}" if "sim" in each else scores[each] for each in COLUMNS)
            measure.row(method, str(threads), name, *cells, *figures)


def memory(path: Path) -> None:
    """The minimum count grows with the text, so that the vocabulary stays the same."""
    measure.heading("times the text", "peak MB")
    pretrain = functools.partial(
        measure.python, "-m", "seqlabel", "pretrain", "cbow", "--unit=word"
    )
    for times in (1, 10):
        settings = ("epochs=1", "threads=2", "segmenter=spaces", f"min_count={5 * times}")
        options = [f"--train={path}"] * times + [f"--set={each}" for each in settings]
        measure.row(
            str(times), f"{pretrain(*options, '-o', path.with_suffix('.bin')).megabytes:.0f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["cbow", "skipgram", "memory"])
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    chosen = parser.parse_args()
    lines = list(
        units.sequences(
            vector_scores.text("en"), None, units.tokenizer_of("word", "zh-words", True)
        )
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokens.txt")
        path.write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")
        if methods := [each for each in chosen.parts if each != "memory"]:
            race(path, sum(map(len, lines)), methods, chosen.threads)
        if "memory" in chosen.parts:
            memory(path)
