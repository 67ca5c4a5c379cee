"""How many terms `discover` finds again, once they are taken out of all that a model learns from;
and the memory that it takes.

The model is a small `words-fast`, trained on a part of PKU. The score's weights were chosen on the
dev text.
"""

import collections
import functools
import random
import tempfile
from pathlib import Path

import numpy as np

import seqlabel
from benchmarks import cache, corpora, measure
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.text.trie import Trie

TEXTS = {"dev": ("tech-blogs", "law", "science"), "test": ("medicine", "finance", "wikipedia")}
CHARACTERS = 700_000  # of each file, and of the training text
TERMS, MIN_COUNT = 200, 20


def beginning(lines: list[str]) -> list[str]:
    return lines[: np.searchsorted(np.cumsum(list(map(len, lines))), CHARACTERS)]


def text_of(name: str) -> list[str]:
    files = (beginning(corpora.raw_lines("zh-raw-open", file)) for file in TEXTS[name])
    return [line for lines in files for line in lines]


def terms_of(lines: list[str]) -> list[str]:
    """Draw from the terms of THUOCL that are frequent in a text, as words of `zh-words`' cut or
    as runs of them."""
    rows = read_lines(corpora.folder() / "zh-lexicon/thuocl.tsv.xz")
    words = sorted({word for row in rows if len(word := row.split("\t")[0]) > 1})
    text = "\n".join(lines)
    table = seqlabel.load("zh-words").table([text], probabilities=False)
    cuts = {*table.start.tolist(), *table.end.tolist()}
    found = Trie.of(words, np.arange(1, len(words) + 1)).find(text)
    counts = collections.Counter(
        words[number - 1] for start, size, number in found if {start, start + size} <= cuts
    )
    frequent = sorted(word for word, count in counts.items() if count >= MIN_COUNT)
    return random.Random(0).sample(frequent, TERMS)


def model_without(terms: list[str]) -> seqlabel.Model:
    path = cache.path_for("without-terms", terms, ".safetensors")
    if not path.exists():
        trie, banned = Trie.of(terms, np.ones(len(terms), int)), set(terms)
        lines = read_lines(corpora.segmented("pku").train)
        lines = (each for line in lines for each in line.replace("。", "。\n").splitlines())
        kept = beginning([line for line in lines if not trie.find("".join(line.split()))])
        entries = (each for each in jieba_entries() if each.word not in banned)
        with tempfile.TemporaryDirectory() as folder:
            train, lexicon = Path(folder, "train.txt"), Path(folder, "lexicon.txt")
            train.write_text("\n".join(kept), encoding="utf-8")
            lexicon.write_text("\n".join(" ".join(map(str, e)) for e in entries), encoding="utf-8")
            settings = {
                "embedders.lexicon.sources": ["train", str(lexicon)],
                "training.epochs": 4,
                "training.refit": False,
            }
            seqlabel.train("words-fast", train=train, output=path, settings=settings)
    return seqlabel.load(path)


def recall() -> None:
    texts = {name: text_of(name) for name in TEXTS}
    terms = {
        name: cache.result("terms", name, functools.partial(terms_of, lines))
        for name, lines in texts.items()
    }
    model = model_without(sorted({term for each in terms.values() for term in each}))
    measure.heading(f"% of {TERMS} terms among the first", "200", "500", "1,000")
    for name, lines in texts.items():
        found = [each.word for each in seqlabel.discover(lines, model=model)]
        shares = (100 * len({*found[:size]} & {*terms[name]}) / TERMS for size in (200, 500, 1000))
        measure.row(name, *shares)


def memory() -> None:
    files = corpora.raw_files("zh-raw-open")
    measure.heading("MB of text", "seconds", "peak MB")
    for some in (files[:4], files):
        size = sum(len(line.encode()) + 1 for path in some for line in read_lines(path))
        with tempfile.TemporaryDirectory() as folder:
            cost = measure.python("-m", "seqlabel", "discover", *some, "-o", Path(folder, "words"))
        measure.row(f"{size / 1e6:.0f}", *(f"{each:.0f}" for each in cost))


if __name__ == "__main__":
    recall()
    memory()
