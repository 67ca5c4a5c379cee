"""Scores vectors on analogy questions and on word pairs that people have rated."""

import contextlib
import csv
import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.lines import name_of, read_lines
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath
from seqlabel.vectors.index import VectorIndex

if TYPE_CHECKING:
    from seqlabel.vectors.vectors import Vectors

CANDIDATES = 300_000  # the commonest names, which alone are asked about and answered with

# Google's syntactic sections, and CA8's morphological ones.
_SYNTACTIC = r"(?i:gram|syn|morph|prefix|suffix).*|A|AB"
_CELLS = 1 << 24  # cosines that are worked out at a time


def score_analogies(vectors: VectorIndex, path: AnyPath, encoding: str | None) -> dict[str, float]:
    """As word2vec's own scorer: case is ignored, and the answer is none of the three given."""
    questions = list(_read_analogies(path, encoding))
    if not questions:
        raise InputError(f"{name_of(path)}: found no question. Expected four words a line.")
    firsts: dict[str, int] = {}
    for row, name in enumerate(vectors.names[:CANDIDATES]):
        firsts.setdefault(name.lower(), row)
    kinds = np.array([firsts[name.lower()] for name in vectors.names[:CANDIDATES]])
    variants = np.flatnonzero(kinds != np.arange(len(kinds)))
    rows = np.array([[firsts.get(word.lower(), -1) for word in words] for words, _ in questions])
    is_covered = (rows >= 0).all(axis=1)
    rows, is_syntactic = rows[is_covered], np.array([flag for _, flag in questions])[is_covered]

    directions = vectors.directions[:CANDIDATES]
    is_right = np.zeros(len(rows), bool)
    step = _CELLS // len(directions)
    for start in range(0, len(rows), step):
        a, b, c, d = rows[start : start + step].T
        cosines = (directions[b] - directions[a] + directions[c]) @ directions.T
        for given in (a, b, c):
            cosines[np.arange(len(given)), given] = -np.inf
            asked, which = np.nonzero(kinds[variants] == given[:, None])
            cosines[asked, variants[which]] = -np.inf
        is_right[start : start + step] = kinds[cosines.argmax(axis=1)] == d

    shares = {
        "accuracy": is_right,
        "semantic": is_right[~is_syntactic],
        "syntactic": is_right[is_syntactic],
        "coverage": is_covered,
    }
    return {name: 100 * float(each.mean()) for name, each in shares.items() if len(each)}


def score_similarity(vectors: "Vectors", path: AnyPath, encoding: str | None) -> dict[str, float]:
    pairs = list(_read_pairs(path, encoding))
    if not pairs:
        raise InputError(f"{name_of(path)}: found no pair. Expected two words and a score a line.")
    known = [
        (vectors.similarity(a, b), score) for a, b, score in pairs if a in vectors and b in vectors
    ]
    scores = {}
    if known and np.ptp(known, axis=0).all():
        ours, theirs = np.array(known).T
        scores["spearman"] = float(np.corrcoef(_ranks(ours), _ranks(theirs))[0, 1])
        scores["pearson"] = float(np.corrcoef(ours, theirs)[0, 1])
    return scores | {"coverage": 100 * len(known) / len(pairs)}


def _ranks(values: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def _lines(path: AnyPath, encoding: str | None) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path, encoding, option=None), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield number, line


def _read_analogies(path: AnyPath, encoding: str | None) -> Iterator[tuple[list[str], bool]]:
    is_syntactic = False
    for number, line in _lines(path, encoding):
        if line.startswith(":"):
            is_syntactic = bool(re.fullmatch(_SYNTACTIC, line[1:].strip()))
        elif len(words := line.split()) == 4:
            yield words, is_syntactic
        else:
            raise InputError(
                f"{name_of(path)}, line {number}: found {excerpt(line)}; expected four words, "
                "as in `man king woman queen`, or `: section`."
            )


def _read_pairs(path: AnyPath, encoding: str | None) -> Iterator[tuple[str, str, float]]:
    """Between tabs, commas, semicolons or spaces. The first line may name the columns."""
    for index, (number, line) in enumerate(_lines(path, encoding)):
        fields = _three_fields(line)
        try:
            score = float(fields[2])
        except ValueError:
            score = math.nan
        if math.isfinite(score):
            yield fields[0], fields[1], score
        elif index or not re.match(r"\D", fields[2]):
            raise InputError(
                f"{name_of(path)}, line {number}: found {excerpt(line)}; expected two words and a "
                "score, as in `tiger cat 7.35`."
            )


def _three_fields(line: str) -> list[str]:
    for mark in "\t,;":
        with contextlib.suppress(csv.Error):
            if len(fields := next(csv.reader([line], delimiter=mark))) == 3:
                return [field.strip() for field in fields]
    return fields if len(fields := line.split()) == 3 else [""] * 3
