"""Rebuilds `en-words` and `en-meanings`, from Explosion's vectors (CC0) and open gold.

Those are 300 wide, and differ by letter case. A small network learns from the gold what part of
speech and what kind of name each vector stands for, and so says that of every word. Half of the
width of `en-words` goes to its answers, and half to the principal components of what is left.
`en-meanings` has the next components.
"""

import argparse
import collections
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import srsly
import torch
from spacy.strings import hash_string
from torch import nn

from benchmarks.english import gold, names
from seqlabel import bundled
from seqlabel.arrays import Floats, Ints, unit_length
from seqlabel.vectors.files import load_vectors
from seqlabel.vectors.vectors import Vectors, rounded_archive

WORDS = 110_000
WIDTHS = {"tags": 8, "names": 6, "rest": 16}  # and two for how common each case is
MEANINGS = 48  # the width of `en-meanings`
SPREAD, STEP = 0.36, 0.125  # of the values
_WORD = re.compile(r"[^\W\d_]{1,24}(?:[.&'-][^\W\d_]{1,2})*\.?|['’][a-z]{1,2}|[^\w\s]{1,3}|\d{1,4}")
_ABSENT = 1_000_000  # the rank of a spelling that has no vector
_NAMES_ONLY = ("btc", "wikigold", "redocred", "gum")

Counts = Mapping[str, collections.Counter[str]]  # of each word's classes


def spellings(folder: Path) -> tuple[list[str], Ints]:
    """Return the commonest words in lower case, and [word, 3] the rows of their lower-case,
    capitalised and other spellings. Rows go by frequency. A rare name is worth more than a rare
    word, whose ending says much."""
    row_of = srsly.read_msgpack(folder / "key2row")
    rows: dict[str, list[int]] = {}
    for word in filter(_WORD.fullmatch, json.loads((folder / "strings.json").read_bytes())):
        if max(word) < "\u0250" or not word.isalpha():
            own = rows.setdefault(word.lower(), [_ABSENT] * 3)
            case = 0 if word == word.lower() else 1 if word.istitle() else 2
            own[case] = min(own[case], row_of.get(hash_string(word), _ABSENT))
    words = sorted(rows, key=lambda word: min(1.5 * rows[word][0], *rows[word][1:]))[:WORDS]
    return words, np.array([rows[word] for word in words])


def inputs_of(words: list[str], rows: Ints, table: Floats) -> tuple[Floats, Floats]:
    """Return each word's two vectors, reduced, and how common each case is and what lists it."""
    pairs = np.column_stack([rows[:, 0], rows[:, 1:].min(axis=1)])
    pairs = np.where(pairs == _ABSENT, pairs[:, ::-1], pairs)
    both = np.hstack([unit_length(table[column]) for column in pairs.T])
    listed = [[word in each for word in words] for each in names.listed_words()]
    return principal(both, 256), np.column_stack([np.log(rows + 100), *listed])


def principal(matrix: Floats, width: int) -> Floats:
    """Return the first principal components, scaled together to a mean variance of 1."""
    sample = matrix[: len(matrix) // 2 : 2]  # the commoner words count for more
    axes = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))[1][:, ::-1][:, :width]
    reduced = matrix @ axes - sample.mean(axis=0) @ axes
    return reduced / reduced.std()


def counted(pairs: Iterable[tuple[str, str]]) -> Counts:
    counts = collections.defaultdict(collections.Counter)
    for word, kind in pairs:
        counts[word.lower()][kind] += 1
    return counts


def tags() -> Iterable[tuple[str, str]]:
    rows = (row for corpus in ("ewt", "gum") for each in gold.rows_of(corpus) for row in each)
    return ((row[1], f"{row[3]} {row[4]}") for row in rows)


def kinds_of_names() -> Iterable[tuple[str, str]]:
    """Yield the words that have a capital, with the kind of name that they begin or go on with."""
    for tokens, spans in (each for corpus in _NAMES_ONLY for each in gold.named(corpus)):
        kinds = ["O"] * len(tokens)
        for start, end, label in spans:
            is_thing = label in ("MISC", "object", "abstract")
            kinds[start:end] = ["thing" if is_thing else "O"] * (end - start)
        for start, end, label in gold.reconciled(tokens, spans):
            kinds[start:end] = [label] if end == start + 1 else [f"{label} part"] * (end - start)
        yield from (pair for pair in zip(tokens, kinds, strict=True) if not pair[0].islower())
    yield from ((name, "ORG") for name in names.companies() if " " not in name)


def guessed(words: list[str], inputs: Floats, counts: Counts) -> Floats:
    """Learn the shares of the classes from the counted words. Return their roots for all words."""
    totals = collections.Counter(kind for each in counts.values() for kind in each)
    kinds = [kind for kind, _ in totals.most_common(48)]
    known = [index for index, word in enumerate(words) if word in counts]
    seen = torch.tensor([[counts[words[index]][kind] for kind in kinds] for index in known])
    targets = seen / (seen.sum(1, keepdim=True) + 1)  # a word that was seen once counts half
    layers = nn.Linear(inputs.shape[1], 192), nn.GELU(), nn.Dropout(0.3), nn.Linear(192, len(kinds))
    network, examples = nn.Sequential(nn.Dropout(0.1), *layers), torch.tensor(inputs[known])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    for rate in np.linspace(0.003, 0.0002, 6):
        optimiser.param_groups[0]["lr"] = rate
        for batch in torch.randperm(len(known)).split(256):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(examples[batch]), targets[batch]).backward()
            optimiser.step()
    with torch.no_grad():
        return network.eval()(torch.from_numpy(inputs)).softmax(1).sqrt().numpy()


def build(folder: Path) -> Vectors:
    torch.manual_seed(0)
    words, rows = spellings(folder)
    meanings, facts = inputs_of(words, rows, np.load(folder / "vectors", mmap_mode="r"))
    facts = ((facts - facts.mean(axis=0)) / facts.std(axis=0)).astype(np.float32)
    inputs = np.hstack([meanings, 2 * facts])
    answers = np.hstack(
        [
            principal(guessed(words, inputs, counted(tags())), WIDTHS["tags"]),
            principal(guessed(words, inputs, counted(kinds_of_names())), WIDTHS["names"]),
            facts[:, :2],
        ]
    )
    return Vectors(words, SPREAD * np.hstack([answers, _rest(meanings, answers, WIDTHS["rest"])]))


def next_components(folder: Path, first: Vectors) -> Vectors:
    words, rows = spellings(folder)
    meanings, _ = inputs_of(words, rows, np.load(folder / "vectors", mmap_mode="r"))
    return Vectors(words, SPREAD * _rest(meanings, first.matrix, MEANINGS))


def _rest(meanings: Floats, known: Floats, width: int) -> Floats:
    """Return the principal components of what `known` does not explain."""
    explained = np.linalg.solve(known.T @ known, known.T @ meanings)
    return principal(meanings - known @ explained, width)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocab", type=Path, help="that folder of spaCy's en_core_web_lg 3.5.0")
    vocab = parser.parse_args().vocab
    rounded_archive(build(vocab), STEP).write(bundled.VECTORS / "en-words.safetensors")
    rest = next_components(vocab, load_vectors("en-words"))
    rounded_archive(rest, 2 * STEP).write(bundled.VECTORS / "en-meanings.safetensors")
