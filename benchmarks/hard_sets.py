"""Two hard sets of sentence boundaries, for evaluation only: never train on them.

`arxiv` is 300 paragraphs of arxiv-raw, and `dialogue` is 100 paragraphs of zh-raw that quote
speech. Each file's paragraphs within a length limit are shuffled with a fixed seed, and the first
on which the peers do not all agree are taken. So the sets are biased against the peers, and a
score on them is not a score on ordinary text. `python -m benchmarks.hard_sets` repeats the draw,
given pySBD 0.3.4, blingfire 0.1.8, sentencex 1.0.32, nupunkt 0.8.0, NLTK 3.10 and spaCy 3.8.

The sets are model-labelled. A language model judged in context every gap that a peer cuts, and
every other gap after . ? ! 。！？ … that could be a boundary, without seeing seqlabel's output.

- Closing quotes, brackets and footnote marks stay with their sentence.
- A list marker or a run-in label (Proof. [of Theorem 1]) stays with its item.
- A colon or semicolon does not end a sentence.
- Sentences inside a long quotation are split.
- A quotation that its sentence goes on after (“好！”他说。) is not cut off. It is cut off when
  what follows is an action or a comment, and not the attribution.

A line of `hard/NAME.jsonl` holds no text. It gives the file, the line (from 1, blank lines
included), the first 12 hex digits of the paragraph's SHA-256, and the offset just after each
sentence but the last.
"""

import hashlib
import itertools
import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpora
from benchmarks.sentence_peers import CHINESE_PEERS, PEERS, Splitter, ends
from seqlabel.corpus.lines import read_lines

SEED = 0


class Recipe(NamedTuple):
    counts: dict[str, int]  # paragraphs from each file
    longest: int  # characters
    pattern: str  # what a paragraph must contain
    peers: dict[str, Callable[[], Splitter]]


SETS = {
    "arxiv": Recipe(
        {"arxiv-raw/abstracts.txt.xz": 150, "arxiv-raw/fulltext.txt.xz": 150}, 1200, r"\S", PEERS
    ),
    # Every line of stories.txt.xz is a whole story of over 500 characters.
    "dialogue": Recipe({"zh-raw/general.txt.xz": 100}, 400, r"“[^“”]+[。！？…]”", CHINESE_PEERS),
}


def read(name: str) -> list[list[str]]:
    """Each paragraph as unstripped sentences, which join back to it with nothing between."""
    records = _records(name)
    files = {file: list(read_lines(corpora.folder() / file)) for file in SETS[name].counts}
    paragraphs = []
    for record in records:
        file, line = record["file"], record["line"]
        text = files[file][line - 1] if line <= len(files[file]) else ""
        if digest(text) != record["sha256"]:
            raise ValueError(
                f"{file}, line {line}: the digest is {digest(text)}, not {record['sha256']}. "
                "Use the copy of the corpus that was labelled."
            )
        cuts = [0, *record["ends"], len(text)]
        paragraphs.append([text[start:end] for start, end in itertools.pairwise(cuts)])
    return paragraphs


def lines() -> set[tuple[str, int]]:
    """The file and line of every paragraph in both sets, for training to leave out."""
    return {(record["file"], record["line"]) for name in SETS for record in _records(name)}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def draw(name: str) -> Iterator[tuple[str, int, str]]:
    """The file, line and text of each paragraph of a set, chosen afresh."""
    recipe = SETS[name]
    splitters = [make() for make in recipe.peers.values()]
    for file, count in recipe.counts.items():
        pool = [
            (file, line, text)
            for line, text in enumerate(read_lines(corpora.folder() / file), 1)
            if len(text) <= recipe.longest and re.search(recipe.pattern, text)
        ]
        random.Random(SEED).shuffle(pool)
        disputed = (each for each in pool if _disputed(each[2], splitters))
        yield from sorted(itertools.islice(disputed, count))


def _disputed(text: str, splitters: list[Splitter]) -> bool:
    return len({tuple(ends(text, split(text))) for split in splitters}) > 1


def _records(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(Path(__file__).parent / f"hard/{name}.jsonl")]


if __name__ == "__main__":
    for name in SETS:
        for file, line, text in draw(name):
            print(json.dumps({"file": file, "line": line, "sha256": digest(text)}))
