"""The format `conllu`: CoNLL-U. The formats of semantic roles number their words in its way."""

import re
from collections.abc import Iterator

from seqlabel.corpus.formats import columns
from seqlabel.corpus.labelled import Labelled, Sentence, Snippet, labelled
from seqlabel.corpus.source import BadLine, Lines, Sample, Source, TableRow, mostly, paragraphs
from seqlabel.errors import excerpt

_ID = re.compile(r"(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9})|(?P<empty>\.[0-9]+))?")
_FORM, _UPOS, _MISC = 2, 4, 10  # columns, from 1


def matches(sample: Sample) -> bool:
    if has_numbered_rows(sample) and any(len(line.split()) >= _MISC for _, line in sample):
        return True
    return any(line.count("\t") == 9 and line.startswith(("1\t", "1-")) for _, line in sample)


def has_numbered_rows(sample: Sample) -> bool:
    return mostly(sample, lambda row: len(row) > 2 and _ID.fullmatch(row[0]) and "_" in row[2:])


def read_words(source: Source) -> Iterator[Sentence]:
    for rows, _ in blocks(source.lines):
        text, tokens = _surface(rows)
        yield Sentence(text, " ".join(tokens), rows[0][0])


def read_snippets(source: Source) -> Iterator[Snippet]:
    for index, (rows, comments) in enumerate(blocks(source.lines)):
        opens = not index or any(re.match(r"# *new(par|doc)", each) for each in comments)
        yield Snippet(_surface(rows)[0], rows[0][0], opens)


def read_spans(source: Source, task: str, column: int) -> Iterator[Labelled]:
    column = column or (_UPOS if task == "pos" else _MISC)
    every = columns.tagged([words(rows) for rows, _ in blocks(source.lines)], _FORM, column)
    if column == _MISC:
        every = (each._replace(tags=list(map(_entity_in, each.tags))) for each in every)
    return labelled(every, task)


def _entity_in(misc: str) -> str:
    match = re.search(r"(?:^|\|)(?:NER|NE|ner|name)=([^|]+)", misc)
    return match[1] if match else "O"


def blocks(lines: Lines) -> Iterator[tuple[list[tuple[int, str]], list[str]]]:
    """Yield each sentence's numbered rows, and its comments."""
    for block in paragraphs(lines):
        if rows := [line for line in block if not line[1].lstrip().startswith("#")]:
            yield rows, [line.strip() for _, line in block if line.lstrip().startswith("#")]


def comment(comments: list[str], key: str) -> str | None:
    matches = (re.fullmatch(rf"#\s*{key}\s*=\s*(.*)", each) for each in comments)
    return next((match[1] for match in matches if match), None)


def words(rows: list[tuple[int, str]], width: int | None = 10) -> list[TableRow]:
    """Return the syntactic words, without multi-word tokens. A `width` of None allows any."""
    return [row for row in _parsed(rows, width) if row.fields[0].isdigit()]


def _parsed(rows: list[tuple[int, str]], width: int | None) -> Iterator[TableRow]:
    """Split and check the rows, and leave out the empty nodes, which have no text."""
    expected = 1
    for number, line in rows:
        line = line.strip()
        fields = line.split("\t") if "\t" in line else line.split(maxsplit=(width or 0) - 1)
        fields = [field.strip() for field in fields]
        identifier = _ID.fullmatch(fields[0])
        if len(fields) != (width or max(len(fields), 2)) or not identifier or not fields[1]:
            count = "CoNLL-U's 10" if width else "several"
            raise BadLine(
                number,
                f"found {excerpt(line)}, with {len(fields)} field(s); expected {count}, "
                "between tabs, starting with an ID and a form. Fix the line.",
            )
        if identifier["empty"]:
            continue
        if (position := int(identifier["first"])) != expected:
            raise BadLine(
                number,
                f"found the ID {position}; expected {expected}. Number each sentence's words "
                "from 1, and leave a blank line between sentences only.",
            )
        yield TableRow(number, fields)
        expected += not identifier["last"]
    if expected == 1:
        raise BadLine(rows[0][0], "found a sentence of empty nodes alone. Add its words.")


def _surface(rows: list[tuple[int, str]]) -> tuple[str, list[str]]:
    """Return a sentence's text and tokens. A multi-word token stands for its words."""
    text, tokens = "", []
    covered = 0
    for _, fields in _parsed(rows, 10):
        first, _dash, last = fields[0].partition("-")
        if int(first) > covered:
            covered = int(last or first)
            tokens += fields[1].split()
            text += fields[1] + ("" if "SpaceAfter=No" in fields[9].split("|") else " ")
    return text.rstrip(), tokens
