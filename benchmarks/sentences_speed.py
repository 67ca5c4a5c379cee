"""Splitting speed and start-up, beside the fastest peer."""

import compileall
import functools
import statistics

import sentencex

import seqlabel
from benchmarks import corpora, documents, measure
from benchmarks import sentence_corpora as data
from seqlabel import kernel


def throughput() -> None:
    texts = {
        "the eight test sets": [
            each.text for name in ("wsj", *data.ENGLISH) for each in data.paragraphs(name)
        ],
        "wiki-raw": corpora.raw_lines("wiki-raw", "paragraphs")[:10_000],
        "documents": [each.text for each in documents.read()][::4],
        "documents in English": [e.text for e in documents.read() if e.language == "en"][::4],
    }
    runners = {
        "seqlabel.sentences": seqlabel.sentences,
        "sentencex": functools.partial(sentencex.segment, "en"),
    }
    measure.heading("M characters/s", *runners, "ratio")
    for name, paragraphs in texts.items():
        ours, theirs = measure.race(runners, paragraphs).values()
        measure.row(name, ours / 1e6, theirs / 1e6, ours / theirs)


def start_up() -> None:
    compileall.compile_dir(seqlabel.__path__[0], quiet=1)  # as pip does
    program = "import seqlabel; seqlabel.sentences('It rained. We left.')"
    costs = [measure.python("-c", program) for _ in range(11)]
    seconds, megabytes = map(statistics.median, zip(*costs, strict=True))
    print(f"\na new process: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    print("kernel:", kernel.describe())
    throughput()
    start_up()
