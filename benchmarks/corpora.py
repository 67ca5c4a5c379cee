"""Where the corpora lie within the folder that SEQLABEL_DATA names."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from seqlabel.corpus.lines import read_lines


class Segmented(NamedTuple):
    train: Path
    dev: Path | None
    test: Path
    vocabulary: Path | None  # the official one, for OOV figures


def folder() -> Path:
    if "SEQLABEL_DATA" not in os.environ:
        sys.exit(
            "Set SEQLABEL_DATA to the folder of corpora that docs/benchmarks/index.md describes."
        )
    return Path(os.environ["SEQLABEL_DATA"])


def segmented(name: str) -> Segmented:
    if name == "gsdsimp":
        parts = ("train.derived", "dev", "test")
        train, dev, test = (folder() / f"ud-zh-gsdsimp/zh_gsdsimp-ud-{p}.conllu.xz" for p in parts)
        return Segmented(train, dev, test, None)
    root = folder() / name
    train = root / {"pku": "train-substitute.txt.xz", "msr": "train-partial.txt.xz"}[name]
    return Segmented(train, None, root / "test.txt.xz", root / "words.txt.xz")


def tables(name: str) -> tuple[Path, Path, Path]:
    """Train, dev and test of a corpus of whole texts."""
    train, dev, test = (folder() / name / f"{each}.tsv.xz" for each in ("train", "dev", "test"))
    return train, dev, test


def raw_files(name: str, files: str = "*") -> list[Path]:
    return sorted((folder() / name).glob(f"{files}.txt.xz"))


def raw_lines(name: str, files: str = "*") -> list[str]:
    return [line for path in raw_files(name, files) for line in read_lines(path) if line]
