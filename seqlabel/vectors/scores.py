"""Scores vectors on analogy questions and on word pairs that people have rated."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus import table
from seqlabel.corpus.lines import name_of
from seqlabel.corpus.source import BadLine, Source, TableRow
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath
from seqlabel.vectors.index import VectorIndex

if TYPE_CHECKING:
    from seqlabel.vectors.vectors import Vectors

CANDIDATES = 300_000  # the commonest names, which alone are asked about and answered with

# Google's syntactic sections, and CA8's morphological ones.
_SYNTACTIC = r"(?i:gram|syn|morph|prefix|suffix).*|A|AB"
_QUESTION = [table.Field(f"word{n} word_{n} w{n} 词{n} 词语{n}") for n in range(1, 5)]
_PAIR = [*_QUESTION[:2], table.Field("score similarity sim rating human(mean) 得分 评分 相似度")]
_CELLS = 1 << 24  # cosines that are worked out at a time


def score_analogies(vectors: VectorIndex, path: AnyPath, encoding: str | None) -> dict[str, float]:
    """Score as word2vec does: case is ignored, and none of the three given words is an answer."""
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
    """Rank the values. Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def _read_analogies(path: AnyPath, encoding: str | None) -> Iterator[tuple[list[str], bool]]:
    """Yield each question's four words, and whether its section is syntactic."""
    with Source.open(path, encoding) as source:
        split = table.split_rows(source.lines, table.delimiter_of(source.sample))
        rows = [TableRow(line, " ".join(cells).split()) for line, cells in split]
        rows = [row for row in rows if not row.fields[0].startswith("#")]
        _, rows = table.split_header(
            source, rows, _QUESTION, lambda row: len(row.fields) == 4 or row.fields[0][0] == ":"
        )
        is_syntactic = False
        for line, words in rows:
            if words[0].startswith(":"):
                is_syntactic = bool(re.fullmatch(_SYNTACTIC, " ".join(words)[1:].strip()))
            elif len(words) == 4:
                yield words, is_syntactic
            else:
                raise BadLine(
                    line,
                    f"found {excerpt(' '.join(words))}; expected four words, as in "
                    "`man king woman queen`, or `: section`.",
                )


def _read_pairs(path: AnyPath, encoding: str | None) -> Iterator[tuple[str, str, float]]:
    """Yield two words and their score."""
    expected = "two words and a score, as in `tiger cat 7.35`"
    with Source.open(path, encoding) as source:
        for line, (first, second), (score, *others) in table.read_scored(source, _PAIR, expected):
            if others:
                reading = f"the first of several numbers, {score:g}, was read as the score"
                source.warn(
                    line, reading, "To choose another, name its column `score` in a header."
                )
            if not first.startswith("#"):
                yield first, second, score
