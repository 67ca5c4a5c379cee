"""Reads corpora of segmented text: words between spaces, `word/tag` text and CoNLL-U."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from seqlabel.corpus.lines import AnyPath, name_of, read_lines
from seqlabel.errors import InputError, excerpt
from seqlabel.options import look_up

Lines = Iterable[tuple[int, str]]

_SAMPLE = 200  # the lines from which a format is recognised
_TAGGED = re.compile(r"(?P<word>.+)/(?P<tag>[A-Za-z][A-Za-z0-9_-]*)(?:\][A-Za-z]*)?")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")  # People's Daily starts each line with one
_CONLLU_ID = re.compile(r"(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9})|(?P<empty>\.[0-9]+))?")
_COLUMN_TAG = re.compile(r"[BIMESO](-\S+)?")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A gold sentence, as its text and as its words with a space between each two."""

    text: str
    segmented: str
    line: int

    @property
    def words(self) -> list[str]:
        return self.segmented.split(" ")


@dataclass(frozen=True)
class Corpus:
    name: str
    format: str
    sentences: list[Sentence]


def read_corpus(path: AnyPath, format: str | None = None, encoding: str | None = None) -> Corpus:
    name = name_of(path)
    lines = enumerate(read_lines(path, encoding), 1)
    start = itertools.dropwhile(lambda line: not line[1].strip(), lines)
    sample = list(itertools.islice(start, _SAMPLE))
    try:
        format = format or _recognise([line for line in sample if line[1].strip()])
        reader = look_up(FORMATS, format, "corpus format")
        sentences = list(reader(itertools.chain(sample, lines)))
    except _BadLine as error:
        raise InputError(f"{name}, line {error.args[0]}: {error.args[1]}") from None
    if not sentences:
        raise InputError(f"{name}: found no sentence. Expected segmented text, or CoNLL-U.")
    return Corpus(name, format, sentences)


class _BadLine(Exception):
    """A line's number, and what is wrong with it."""


def _recognise(sample: list[tuple[int, str]]) -> str:
    rows = [line.split() for _, line in sample if not line.startswith("#")]

    def mostly(test: Callable[[list[str]], object]) -> bool:
        return 2 * sum(bool(test(row)) for row in rows) > len(rows)

    if mostly(lambda row: len(row) > 2 and _CONLLU_ID.fullmatch(row[0]) and "_" in row[2:]):
        return "conllu"
    if any(line.count("\t") == 9 and line.startswith(("1\t", "1-")) for _, line in sample):
        return "conllu"
    if mostly(lambda row: 2 * sum(bool(_TAGGED.fullmatch(token)) for token in row) > len(row)):
        return "tagged"
    if mostly(lambda row: 2 <= len(row) <= 4 and _COLUMN_TAG.fullmatch(row[-1])):
        other = "a unit and its tag on each line"
    elif mostly(lambda row: row[0].startswith('{"') and row[-1].endswith("}")):
        other = "JSON lines"
    else:
        return "spaced"
    raise _BadLine(
        sample[0][0],
        f"the file looks like {other} ({excerpt(sample[0][1])}). Expected a sentence a line with "
        "spaces between its words, word/tag text or CoNLL-U. Convert it, or pass --format spaced.",
    )


def _read_spaced(lines: Lines) -> Iterator[Sentence]:
    for number, line in lines:
        if words := line.split():
            yield Sentence("".join(words), " ".join(words), number)


def _read_tagged(lines: Lines) -> Iterator[Sentence]:
    def untagged(number: int, line: str) -> tuple[int, str]:
        tokens = line.split()
        words = []
        for token in tokens[bool(tokens and _LINE_ID.fullmatch(tokens[0])) :]:
            parts = _TAGGED.fullmatch(token)
            if not parts:
                raise _BadLine(
                    number,
                    f"found {excerpt(token)}; expected word/tag. Add its tag, or pass "
                    "--format spaced if the file has no tags.",
                )
            # People's Daily brackets compound names: [中央/n 电视台/n]nt
            words.append(parts["word"].removeprefix("[") or "[")
        return number, " ".join(words)

    return _read_spaced(itertools.starmap(untagged, lines))


def _read_conllu(lines: Lines) -> Iterator[Sentence]:
    for is_blank, block in itertools.groupby(lines, lambda line: not line[1].strip()):
        rows = [] if is_blank else [line for line in block if not line[1].lstrip().startswith("#")]
        if rows:
            yield _conllu_sentence(rows)


def _conllu_sentence(rows: list[tuple[int, str]]) -> Sentence:
    """The surface tokens: a multi-word token stands for its words, and empty nodes have no text."""
    text, words = "", []
    expected = 1
    covered = 0
    for number, line in rows:
        fields = line.strip().split("\t") if "\t" in line.strip() else line.split(maxsplit=9)
        identifier = _CONLLU_ID.fullmatch(fields[0].strip())
        if len(fields) != 10 or not identifier or not fields[1].strip():
            raise _BadLine(
                number,
                f"found {excerpt(line)}, with {len(fields)} field(s); expected CoNLL-U's 10, "
                "between tabs, starting with an ID and a form. Mend the line.",
            )
        if identifier["empty"]:
            continue
        position = int(identifier["first"])
        if position != expected:
            raise _BadLine(
                number,
                f"found the ID {position}; expected {expected}. Number each sentence's words "
                "from 1, and leave a blank line between sentences only.",
            )
        if position > covered:
            covered = int(identifier["last"] or position)
            words += fields[1].split()
            text += fields[1].strip() + ("" if "SpaceAfter=No" in fields[9].split("|") else " ")
        expected += not identifier["last"]
    if not words:
        raise _BadLine(rows[0][0], "found a sentence of empty nodes alone. Add its words.")
    return Sentence(text.rstrip(), " ".join(words), rows[0][0])


FORMATS: dict[str, Callable[[Lines], Iterator[Sentence]]] = {
    "spaced": _read_spaced,
    "tagged": _read_tagged,
    "conllu": _read_conllu,
}
