"""Makes the files that some studies read: vectors, raw text, and a pre-trained ranker.

The arguments name them. Each study file says which it needs.
"""

import functools
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import seqlabel
from benchmarks import cache, corpora, sentence_corpora
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.texts import read_queries

PAIRS = 50_000  # queries


def vectors(texts: list[str], unit: str, width: int, epochs: int, path: Path) -> None:
    """Skip-gram vectors. A narrow window suits tagging."""
    files = [file for text in texts for file in corpora.raw_files(text)]
    settings = {"width": width, "window": 2, "epochs": epochs}
    seqlabel.pretrain("skipgram", unit=unit, train=files, output=path, settings=settings)


def wikipedia(path: Path) -> None:
    sentence_corpora.raw(["wiki-raw/paragraphs"], path.parent)[0].replace(path)


def made_pairs(texts: list[list[str]], draw: random.Random) -> Iterator[tuple[str, str, int]]:
    """Yield graded pairs that need no labels. A query is a few words of a text. Its documents are
    those words among their neighbours, with none or with some of them replaced at random."""
    every = [word for words in texts for word in words]
    for words in draw.choices(texts, list(map(len, texts)), k=PAIRS):
        size = min(draw.randint(3, 7), len(words))
        start = draw.randrange(len(words) - size + 1)
        query = words[start : start + size]
        for grade, changes in ((2, draw.randint(0, 1)), (1, draw.randint(2, size))):
            own = query.copy()
            for at in draw.sample(range(size), changes):
                own[at] = draw.choice(every)
            cut = draw.randrange(size) * (draw.random() < 0.3)  # some say it in another order
            before = words[max(start - draw.randint(0, 3), 0) : start]
            after = words[start + size : start + size + draw.randint(0, 3)]
            yield "".join(query), "".join([*before, *own[cut:], *own[:cut], *after]), grade


def ranker(path: Path) -> None:
    """`rank-lstm` on pairs made from ranking-zh's training texts, without their grades."""
    queries = read_queries(corpora.tables("ranking-zh")[0], Naming(), None, None).sentences
    lines = dict.fromkeys(text for query in queries for text in (query.text, *query.documents))
    texts = [words for words in map(seqlabel.load("zh-words-open").split, lines) if len(words) > 2]
    rows = {(query, text): grade for query, text, grade in made_pairs(texts, random.Random(0))}
    settings = {"training.epochs": 1, "training.holdout": 0, "training.batch_units": 4096}
    settings |= {"training.bfloat16": True, "training.learning_rate": 0.005}
    with tempfile.TemporaryDirectory() as folder:
        table = "".join(f"{query}\t{text}\t{grade}\n" for (query, text), grade in rows.items())
        (pairs := Path(folder, "pairs.tsv")).write_text(table, encoding="utf-8")
        seqlabel.train("rank-lstm", train=pairs, output=path, settings=settings, progress=True)


_SMALL, _ALL = ["zh-raw"], ["zh-raw", "zh-raw-open"]
INPUTS = {
    "zh-raw-char-32.safetensors": functools.partial(vectors, _SMALL, "char", 32, 5),
    "zh-raw-radical-32.safetensors": functools.partial(vectors, _SMALL, "radical", 32, 5),
    "zh-raw-char-50.safetensors": functools.partial(vectors, _SMALL, "char", 50, 5),
    "zh-raw-bigram-32.safetensors": functools.partial(vectors, _SMALL, "bigram", 32, 5),
    "zh-all-char-50.safetensors": functools.partial(vectors, _ALL, "char", 50, 3),
    "zh-all-bigram-32.safetensors": functools.partial(vectors, _ALL, "bigram", 32, 3),
    "wikipedia.txt": wikipedia,
    "ranker.safetensors": ranker,
}

if __name__ == "__main__":
    cache.FOLDER.mkdir(exist_ok=True)
    files = {Path(name).stem: name for name in INPUTS}
    for name in sys.argv[1:] or files:
        if not (cache.FOLDER / files[name]).exists():
            INPUTS[files[name]](cache.FOLDER / files[name])
