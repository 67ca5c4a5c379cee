"""Reads word lists: a word a line, jieba's `word [frequency] [tag]`, or a table of the same."""

import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from seqlabel.corpus import table
from seqlabel.corpus.source import SAMPLE, BadLine, Source, TableRow
from seqlabel.corpus.wordline import (
    COUNT,
    DETAIL,
    INNER_COMMA,
    NUMBER,
    TAG,
    WIDE,
    LineParser,
    without_comment,
)
from seqlabel.errors import InputError, MissingExtraError, excerpt
from seqlabel.text.entry import Entry as Entry  # pickles of earlier releases look for it here
from seqlabel.text.entry import WordSource
from seqlabel.text.forced import MAX_LENGTH

WORD = table.Field(
    "word words term terms token keyword keywords phrase abbreviation abbreviations abbr abbrev "
    "stopword stopwords entry name text 词 词语 词汇 单词 词条 关键词 术语 名称 缩写 停用词 "
    "詞 詞語 詞彙"
)
_FIELDS = (
    WORD,
    table.Field("frequency freq count weight 词频 频率 频次 次数 权重 詞頻", is_optional=True),
    table.Field("tag pos flag nature 词性 詞性", is_optional=True),
)

_PLAIN = re.compile(rf"(\w*{WIDE})(?<=\w)(?: ({COUNT}))?(?: ([a-z]+))?")  # nearly every line
_THOUSANDS = re.compile(r"\b[1-9][0-9]{0,2}(?:[, ][0-9]{3})+\b")
_TAG, _DETAIL = re.compile(TAG), re.compile(DETAIL)
# What a person puts round every word: a number or a bullet before it, or a Chinese comma after.
_MARKERS = (r"^\s*(?:[0-9]+(?:[.)]\s+|[.、](?=[^\W\d]))|[-*•]\s+)", r"[，；、]\s*$")


def read_entries(words: WordSource) -> Iterator[Entry]:
    """Yield the entries of a file, or of strings, each of which is a word just as it stands."""
    if isinstance(words, str | os.PathLike):
        yield from parse_entries(Source.open(words))
        return
    for number, word in enumerate(words, 1):
        if not isinstance(word, str):
            raise InputError(f"word list, entry {number}: found {word!r}; expected a string.")
        if len(word := word.strip()) > MAX_LENGTH:
            raise InputError(f"word list, entry {number}: {_too_long(word)}")
        if word:
            yield Entry(word)


def parse_entries(source: Source) -> Iterator[Entry]:
    """Yield the entries of a file, and then warn of its ambiguous lines."""
    with source:
        yield from _ListReader(source).entries()


def jieba_entries() -> Iterator[Entry]:
    """Yield the dictionary of the installed jieba, without importing jieba."""
    package = PathFinder.find_spec("jieba")  # and not the layer that may be in its place
    if package is None or package.origin is None:
        raise MissingExtraError.of("jieba", "train")
    # Each line has the same three fields, so the slower reader of users' lists is not needed.
    fields = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8").split()
    return map(Entry, fields[::3], map(int, fields[1::3]), fields[2::3])


class _ListReader:
    """Reads one file. Its first lines settle what a line alone cannot, such as whether a comma
    separates columns."""

    def __init__(self, source: Source) -> None:
        self._source = source
        lines = (without_comment(line[:MAX_LENGTH]) for _, line in source.sample)
        self._sample = sample = [line for line in lines if any(map(str.isalnum, line))]
        self._markers = "|".join(filter(self._mostly, _MARKERS))
        self._parser = LineParser(
            has_counts=self._mostly(rf"{WIDE}\s+[0-9]"),
            has_weights=len(sample) > 1 and self._mostly(rf"{WIDE}\s+[0-9]+\.[0-9]"),
        )

    def entries(self) -> Iterator[Entry]:
        lines = ((number, without_comment(line)) for number, line in self._source.lines)
        if delimiter := self._delimiter():
            yield from self._of_table(dict(lines), delimiter)
            return
        if self._sample[1:] and WORD.columns_in([self._sample[0].strip().lower()], exact=True):
            reading = f"{excerpt(self._sample[0])} was read as a word"
            self._source.warn(self._source.sample[0][0], reading, "If it is a header, remove it.")
        for number, line in lines:
            if len(line) <= MAX_LENGTH and (parts := _PLAIN.fullmatch(line)):
                yield Entry(parts[1], int(parts[2]) if parts[2] else None, parts[3])
            elif line.strip() not in ("", '""'):
                bare = re.sub(self._markers, "", line) if self._markers else line
                yield self._of_line(number, bare if bare.strip() else line)

    def _mostly(self, pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in self._sample) > len(self._sample)

    def _delimiter(self) -> str | None:
        """Return the delimiter if the file is a table: it has a header, or most of its lines have
        columns. A comma before a space, as in `Washington, D.C.`, makes no column."""
        start = self._source.sample[:20]
        if start and (named := table.SEPARATOR.fullmatch(start[0][1])):
            return named[1]
        for mark in "\t;,":
            rows = [TableRow(number, line.replace('"', "").split(mark)) for number, line in start]
            if _header_in(rows) is not None:
                return mark
        for mark in "\t;,":
            column = rf'^(?!.*(?:{INNER_COMMA}))(?:"[^"]*")?[^"]*?{mark}(?:\S|{DETAIL})'
            if self._mostly("\t" if mark == "\t" else column):
                return mark
        return None

    def _of_table(self, lines: dict[int, str], delimiter: str) -> Iterator[Entry]:
        rest = table.split_rows(lines.items(), delimiter)
        rows = list(itertools.islice(rest, SAMPLE))
        header = _header_in(rows)
        names = [] if header is None else table.names_of(rows[header])
        rows = rows if header is None else rows[header + 1 :]
        word, *others = (next(iter(field.columns_in(names)), None) for field in _FIELDS)
        word = self._word_column(rows) if word is None else word
        named = [at for at in others if at is not None]
        is_guessed = not (names or word or delimiter == "\t")  # a word may hold this delimiter
        if is_guessed and len(rows) == 1 and _are_words(rows[0].fields):
            self._source.warn(rows[0].line, "each field was read as a word", "Give a word a line.")
            yield from (_entry(rows[0].line, each) for each in rows[0].fields if each)
            return
        for number, cells in itertools.chain(rows, rest):
            line = lines[number]
            may_be_cut = is_guessed and cells[0][-1:].isascii() and re.search(INNER_COMMA, line)
            if may_be_cut or (len(cells) == 1 and not names):
                yield self._of_line(number, line)
            elif word < len(cells) and cells[word]:
                details = (
                    [cells[at] for at in named if at < len(cells)] if named else cells[word + 1 :]
                )
                entry = _entry(number, cells[word], details)
                if is_guessed and line[0] != '"' and not _DETAIL.match(cells[1]):
                    self._warn(number, line, entry)
                yield entry
            elif not names and len(filled := [*filter(None, cells)]) == 1:  # an indented word
                yield _entry(number, filled[0])
            else:
                reading = f"{excerpt(line)} has no word in column {word + 1}, and was skipped"
                self._source.warn(number, reading, "Fill the word in, or remove the row.")

    def _word_column(self, rows: Sequence[TableRow]) -> int:
        """Return the first column that is neither empty nor numbers, unless it holds tags."""
        sample = [row for row in rows if len(row.fields) > 1]
        sample = sample[bool(sample[1:]) and not sample[0].fields[0] :]  # an index has no name
        for at, cells in enumerate(zip(*(row.fields for row in sample), strict=False)):
            if not all(re.fullmatch(f"{NUMBER}|", cell) for cell in cells):
                if not at or all(_DETAIL.match(cell) for cell in cells):
                    return 0
                if sample[0].fields[0] and not table.is_index(sample):
                    reading = f"the word {excerpt(cells[0])} and those below were read from column"
                    remedy = "To choose another column, name it `word` in a header."
                    self._source.warn(sample[0].line, f"{reading} {at + 1}", remedy)
                return at
        return 0

    def _of_line(self, number: int, line: str) -> Entry:
        if len(line.strip()) > MAX_LENGTH:
            raise BadLine(number, _too_long(line.strip()))
        word, details, is_ambiguous = self._parser.parse(line)
        entry = _entry(number, word, details)
        if is_ambiguous:
            self._warn(number, line.strip(), entry)
        return entry

    def _warn(self, number: int, line: str, entry: Entry) -> None:
        if entry.word == line:
            reading, remedy = "one word", "If that is wrong, put a tab after the word."
        else:
            reading, remedy = f"the word {excerpt(entry.word)}", "To keep a line whole, quote it."
            reading += f" with the frequency {entry.frequency}" * (entry.frequency is not None)
        self._source.warn(number, f"{excerpt(line)} was read as {reading}", remedy)


def _header_in(rows: Sequence[TableRow]) -> int | None:
    """Return the index of the header. A missed header only adds a word to the list, so a row that
    could be an entry is none: one with a tag, or with a cell that the next row has too."""
    index = table.find_header(rows, _FIELDS)
    if index is None:
        index = next((at for at, row in enumerate(rows[:4]) if any(row.fields[1:])), None)
        names = [] if index is None else [*filter(None, table.names_of(rows[index]))]
        if names == [*map(str, range(max(len(names), 1)))]:  # pandas' names for unnamed columns
            return index
        if not WORD.columns_in(names, exact=True) or any(_DETAIL.match(n) for n in names):
            return None
    assert index is not None
    columns = zip(*(row.fields for row in rows[index : index + 2]), strict=False)
    return None if any(own[0] and own[0] in own[1:] for own in columns) else index


def _are_words(cells: Sequence[str]) -> bool:
    return sum(not _DETAIL.match(cell) for cell in cells) > max(2, len(cells) / 2)


def _entry(line: int, word: str, details: Iterable[str] = ()) -> Entry:
    if len(word) > MAX_LENGTH:
        raise BadLine(line, _too_long(word))
    return Entry(word, *_frequency_and_tag("\t".join(details)))


@functools.lru_cache(1 << 12)
def _frequency_and_tag(details: str) -> tuple[int | None, str | None]:
    """Find a whole number and a tag among the first two details."""
    frequency = tag = None
    details = _THOUSANDS.sub(lambda number: re.sub("[, ]", "", number[0]), details)
    for detail in reversed(details.split()[:2]):
        if _TAG.fullmatch(detail):
            tag = detail
        elif (number := table.number_of(detail)) is not None and number.is_integer():
            frequency = int(number) if number >= 0 else None
    return frequency, tag


def _too_long(word: str) -> str:
    return (
        f"{excerpt(word)} has {len(word):,} characters; a word may have {MAX_LENGTH:,}. "
        "Give one word a line."
    )
