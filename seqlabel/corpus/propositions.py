"""Reads corpora of semantic roles: a column of tags or of heads for each predicate, the stand-off
files of Universal Propositions 2.0, and JSON lines."""

import dataclasses
import functools
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from seqlabel.corpus import conllu, records
from seqlabel.corpus.formats import BadLine, Corpus, Lines, Reader, Row, mostly, read_corpus
from seqlabel.corpus.labelled import Labelled, Proposition, check_tags
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt
from seqlabel.text import scheme
from seqlabel.text.tags import PREDICATE, Segment, is_legal, segments_of

_EXPECTED = "numbered words with a column for each predicate, Universal Propositions or JSON lines"
_PROPBANK = 4  # the columns before the predicates': number, word, part of speech, roleset
_EMPTY: tuple[list[str], ...] = ([], [""], ["_"])
_ARGUMENT = re.compile(r"(.+):([0-9]{1,9})-([0-9]{1,9})")


def read_propositions(path: AnyPath, format: str | None, encoding: str | None) -> Corpus[Labelled]:
    formats: dict[str, Reader[Labelled]] = {
        "propbank": _read_tags,
        "heads": _read_heads,
        "standoff": functools.partial(_read_standoff, path),
        "jsonl": _read_records,
    }
    return read_corpus(path, formats, _recognise, _EXPECTED, format, encoding)


def _recognise(sample: list[tuple[int, str]]) -> str:
    if not sample or records.is_likely(sample):
        return "jsonl"
    if "UP:ARGSPANS" in sample[0][1]:
        return "standoff"
    if mostly(sample, lambda row: row[0].isdigit() and len(row) > 7 and row[6].isdigit()):
        return "heads"
    if mostly(sample, lambda row: row[0].isdigit() and all(map(scheme.parse, row[_PROPBANK:]))):
        return "propbank"
    raise BadLine(sample[0][0], f"found {excerpt(sample[0][1])}. Expected {_EXPECTED}.")


def _read_records(lines: Lines) -> Iterator[Labelled]:
    return (each for each in records.read(lines, "roles") if isinstance(each, Labelled))


def _read_tags(lines: Lines) -> Iterator[Labelled]:
    for block, _ in conllu.blocks(lines):
        rows = conllu.words(block, None)
        numbers = [row.line for row in rows]
        found = []
        illegal: dict[Segment, int] = {}
        sentence = _sentence(rows, 3)
        for index, tags in enumerate(_columns(rows, _PROPBANK, len(rows[0].fields)), 1):
            check_tags(tags, numbers)
            segments = segments_of(tags)
            predicates = [each for each in segments if each.label == PREDICATE]
            if not predicates:
                raise BadLine(numbers[0], f"the column of predicate {index} has no B-V. Add it.")
            found.append((predicates[0], [each for each in segments if each.label != PREDICATE]))
            illegal |= {
                sentence.placed(each): numbers[each.start]
                for each in segments
                if not is_legal(each, tags, "BIO")
            }
        yield dataclasses.replace(_with(sentence, found), scheme="BIO", illegal=illegal)


def _read_heads(lines: Lines) -> Iterator[Labelled]:
    """Universal Propositions 1.0. English has CoNLL-U's ten columns and the roleset. The other
    languages have eight, a Y at each predicate, and the roleset."""
    for block, _ in conllu.blocks(lines):
        rows = conllu.words(block, None)
        first = 10 if all(row.fields[8:9] in (["Y"], ["_"]) for row in rows) else 11
        places = [at for at, row in enumerate(rows) if row.fields[first - 1 : first] not in _EMPTY]
        width = first + len(places)
        padded = [Row(line, fields + ["_"] * (width - len(fields))) for line, fields in rows]
        if not places:  # English then has an empty column, or none
            padded = [Row(line, fields[:width]) for line, fields in padded]
        found = []
        for place, roles in zip(places, _columns(padded, first, width), strict=True):
            heads = [Segment(at, at + 1, role) for at, role in enumerate(roles)]
            arguments = [each for each in heads if each.label not in ("_", "", PREDICATE)]
            found.append((Segment(place, place + 1, PREDICATE), arguments))
        yield _with(_sentence(padded, 5), found)


def _read_standoff(path: AnyPath, lines: Lines) -> Iterator[Labelled]:
    """The words are in the treebank that each sentence names."""
    find, treebank = functools.cache(_find), functools.cache(_read_treebank)
    for block, comments in conllu.blocks(lines):
        rows = conllu.words(block, None)
        source = (conllu.comment(comments, "source_sent_id") or "").split()
        if len(source) < 2:
            raise BadLine(rows[0].line, "expected a source_sent_id above, naming the treebank.")
        if not (beside := find(os.fspath(path), source[-2].rpartition("/")[2])):
            raise BadLine(
                rows[0].line,
                f"the words are in the treebank {excerpt(source[-2], 80)}, which was not found. "
                "Put that file in this one's folder, or in a folder beside it.",
            )
        words = treebank(beside).get(source[-1], [])
        if len(words) != len(rows):
            raise BadLine(
                rows[0].line,
                f"found {len(rows)} words, but the sentence {source[-1]} of {beside} has "
                f"{len(words)}. Expected the release of the treebank that was labelled.",
            )
        senses, _, spans = _columns(rows, 1, 4)
        found = [
            (Segment(at, at + 1, PREDICATE), _arguments(spans[at], rows[at].line, len(rows)))
            for at, sense in enumerate(senses)
            if sense != "_"
        ]
        yield _with(dataclasses.replace(_sentence(words, 5), line=rows[0].line), found)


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


def _read_treebank(path: Path) -> dict[str | None, list[Row]]:
    def read(lines: Lines) -> Iterator[tuple[str | None, list[Row]]]:
        for rows, comments in conllu.blocks(lines):
            yield conllu.comment(comments, "sent_id"), conllu.words(rows)

    return dict(read_corpus(path, {"": read}, lambda _: "", "CoNLL-U", None, None).sentences)


def _columns(rows: Sequence[Row], first: int, width: int) -> list[tuple[str, ...]]:
    for line, fields in rows:
        if len(fields) != width or width < first:
            raise BadLine(
                line, f"found {len(fields)} fields; expected {max(width, first)}. Mend the line."
            )
    return list(zip(*(fields[first:] for _, fields in rows), strict=True))


def _sentence(rows: Sequence[Row], columns: int) -> Labelled:
    """The first few columns may serve as features. The others would give the answer away."""
    own = dict(enumerate(zip(*(fields[:columns] for _, fields in rows), strict=False), 1))
    return dataclasses.replace(Labelled.of_tokens(own[2], rows[0].line), columns=own)


def _with(sentence: Labelled, found: Sequence[tuple[Segment, list[Segment]]]) -> Labelled:
    propositions = [
        Proposition(sentence.placed(predicate), sorted(set(map(sentence.placed, arguments))))
        for predicate, arguments in found
    ]
    return dataclasses.replace(sentence, propositions=propositions)
