"""The format `standoff`: Universal Propositions 2.0, whose words are in a treebank beside it."""

import dataclasses
import functools
import glob
import re
from collections.abc import Iterator
from pathlib import Path

from seqlabel.corpus.formats import conllu
from seqlabel.corpus.formats.propbank import columns_of, sentence_of, with_roles
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.source import BadLine, Sample, Source, TableRow
from seqlabel.errors import excerpt
from seqlabel.text.tags import PREDICATE, Segment

_ARGUMENT = re.compile(r"(.+):([0-9]{1,9})-([0-9]{1,9})")


def matches(sample: Sample) -> bool:
    return "UP:ARGSPANS" in sample[0][1]


def read(source: Source) -> Iterator[Labelled]:
    find, treebank = functools.cache(_find), functools.cache(_read_treebank)
    for block, comments in conllu.blocks(source.lines):
        rows = conllu.words(block, None)
        origin = (conllu.comment(comments, "source_sent_id") or "").split()
        if len(origin) < 2:
            raise BadLine(rows[0].line, "expected a source_sent_id above, naming the treebank.")
        if not (beside := find(source.name, origin[-2].rpartition("/")[2])):
            raise BadLine(
                rows[0].line,
                f"the words are in the treebank {excerpt(origin[-2], 80)}, which was not found. "
                "Put that file in this one's folder, or in a folder beside it.",
            )
        words = treebank(beside).get(origin[-1], [])
        if len(words) != len(rows):
            raise BadLine(
                rows[0].line,
                f"found {len(rows)} words, but the sentence {origin[-1]} of {beside} has "
                f"{len(words)}. Expected the release of the treebank that was labelled.",
            )
        senses, _, spans = columns_of(rows, 1, 4)
        found = [
            (Segment(at, at + 1, PREDICATE), _arguments(spans[at], rows[at].line, len(rows)))
            for at, sense in enumerate(senses)
            if sense != "_"
        ]
        yield with_roles(dataclasses.replace(sentence_of(words, 5), line=rows[0].line), found)


def _arguments(field: str, line: int, words: int) -> list[Segment]:
    found = []
    for each in field.split("|") if field != "_" else ():
        match = _ARGUMENT.fullmatch(each)
        if not match or not 1 <= int(match[2]) <= int(match[3]) <= words:
            raise BadLine(
                line, f"found {excerpt(each)}; expected a span of the {words} words, as in A0:1-2."
            )
        found.append(Segment(int(match[2]) - 1, int(match[3]), match[1]))
    return found


def _find(path: str, name: str) -> Path | None:
    folder = Path(path).absolute().parent
    names = [glob.escape(name) + suffix for suffix in ("", ".xz", ".gz", ".bz2")]
    places = [(folder, each) for each in names] + [(folder.parent, f"*/{each}") for each in names]
    return next((found for root, each in places for found in sorted(root.glob(each))), None)


def _read_treebank(path: Path) -> dict[str | None, list[TableRow]]:
    with Source.open(path) as source:
        blocks = conllu.blocks(source.lines)
        return {conllu.comment(notes, "sent_id"): conllu.words(rows) for rows, notes in blocks}
