"""The corpora of entities, chunks, parts of speech and roles, with the splits that we make."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import cache, corpora
from seqlabel.corpus.lines import read_lines
from seqlabel.store.atomic import replacing


class Splits(NamedTuple):
    train: Path | None
    dev: Path | None  # without, the end of train is held out
    test: Path


# The names of each one's files, and the splits that it has.
_FILES = {
    "msra": ("msra-ner/{}.txt.xz", "train test"),
    "resume": ("resume-ner/{}.char.bmes.xz", "train dev test"),
    "weibo": ("weibo-ner/weiboNER_2nd_conll.{}.xz", "train dev test"),
    "wnut17": ("wnut17/{}.conll.xz", "train dev test"),
    "btc": ("btc/{}.conll.xz", "train dev test"),
    "uner": ("uner-en-ewt/{}.iob2.xz", "dev test"),
    "uner-zh": ("uner-zh-gsdsimp/{}.iob2.xz", "train dev test"),
    "conll2000": ("conll2000/{}.txt.xz", "train test"),
    "ewt": ("ud-en-ewt/{}.conllu.xz", "train dev test"),
    "propbank": ("propbank-ewt/{}.tsv.xz", "train dev test"),
    "up-zh": ("up-zh/zh_gsd-up-{}.conllup.xz", "train dev test"),
}


def splits(name: str) -> Splits:
    if name == "pd1998":  # the last tenth is the test set
        lines = list(read_lines(corpora.folder() / "pd1998/199801.txt.xz"))
        cut = len(lines) - len(lines) // 10
        return Splits(_kept("pd1998-train", lines[:cut]), None, _kept("pd1998-test", lines[cut:]))
    if name == "gsdsimp":
        own = corpora.segmented(name)
        return Splits(own.train, own.dev, own.test)
    pattern, present = _FILES[name]
    paths = {split: corpora.folder() / pattern.format(split) for split in present.split()}
    return Splits(paths.get("train"), paths.get("dev"), paths["test"])


def pretrained(recipe: str, language: str, names: Sequence[str]) -> dict[str, str | int]:
    """The settings that start embedders of words from the vectors of the commonest ones."""
    text, options = (
        ("wiki-raw", {}) if language == "en" else ("zh-raw", {"segmenter": "zh-words-open"})
    )
    limits = {f"embedders.{name}.max_vectors": 20_000 for name in names}
    return cache.pretrained(recipe, text, names, **options) | limits


def _kept(name: str, lines: Iterable[str]) -> Path:
    cache.FOLDER.mkdir(exist_ok=True)
    with replacing(path := cache.FOLDER / f"{name}.txt") as stream:
        stream.write("".join(line + "\n" for line in lines).encode())
    return path
