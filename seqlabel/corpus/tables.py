"""Reads a table as spreadsheets and programs save it: TSV, CSV or JSON lines."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from seqlabel.corpus import records
from seqlabel.corpus.formats import BadLine, Lines, Row
from seqlabel.errors import excerpt

_SEPARATOR = re.compile(r"sep=([,;\t|])\s*")  # a first line by which Excel knows the delimiter
_SAMPLE = 200  # rows


class Table(NamedTuple):
    rows: list[Row]  # stripped, not blank, and with the line on which each begins
    names: list[str] | None = None  # the keys of JSON. Any other header is the first row.


def likely_format(sample: list[tuple[int, str]]) -> str:
    if records.is_likely(sample) or re.match(r"\s*\[\s*{", "".join(line for _, line in sample[:2])):
        return "jsonl"
    lines = [line.rstrip() for _, line in sample]
    tabs = sum("\t" in line for line in lines)
    others = sum("\t" not in line and ("," in line or ";" in line) for line in lines)
    return "tsv" if tabs >= others or (tabs and "\t" in lines[0]) else "csv"


def read_tsv(lines: Lines) -> Table:
    """Spreadsheets quote fields, and most programs do not: there a quote is part of the text. The
    file is taken as quoted if all of it can be, with no field that runs over further rows; or if
    most rows have quotes on both sides of a tab."""
    lines = list(lines)
    if any(line.startswith('"') or '\t"' in line for _, line in lines):
        try:
            rows = list(_quoted(lines, "\t"))
            if not any("\t" in each and "\n" in each for row in rows for each in row.fields):
                return Table(_stripped(rows))
        except BadLine:
            if 2 * sum(line.count('"\t"') > 0 for _, line in lines) > len(lines) > 2:
                raise
    return Table(_stripped(Row(number, line.split("\t")) for number, line in lines))


def read_csv(lines: Lines) -> Table:
    lines = list(lines)
    if lines and (named := _SEPARATOR.fullmatch(lines[0][1])):
        return Table(_stripped(_quoted(lines[1:], named[1])))
    delimiter = max(";,", key=lambda each: _regularity(lines[:_SAMPLE], each))
    return Table(_stripped(_quoted(lines, delimiter)))


def read_jsonl(lines: Lines) -> Table:
    found = []
    for number, line in lines:
        if line.strip():
            try:
                record = json.loads(line.strip())
            except (ValueError, RecursionError) as error:
                raise BadLine(number, f"{error}. Expected a JSON object on each line.") from None
            if not isinstance(record, dict):
                raise BadLine(number, f"found {excerpt(line)}; expected a JSON object.")
            found.append((number, _flat(record)))
    names = list(dict.fromkeys(key for _, record in found[:_SAMPLE] for key in record))
    return Table([Row(n, [_plain(record.get(key)) for key in names]) for n, record in found], names)


READERS = {"tsv": read_tsv, "csv": read_csv, "jsonl": read_jsonl}


def _quoted(lines: Sequence[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    padded = re.compile(r'"[^\S\t]+$' if delimiter == "\t" else r'"\s+$')  # csv would refuse it
    texts = (padded.sub('"', line) + "\n" for _, line in lines)
    reader = csv.reader(texts, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    done = 0
    try:
        for fields in reader:
            yield Row(lines[done][0], fields)
            done = reader.line_num
    except csv.Error as error:
        raise BadLine(
            lines[done][0],
            f"the row is not valid CSV ({error}). Expected each quote that opens a field to be "
            f"closed within {csv.field_size_limit():,} characters, and the quotes in it doubled. "
            "Mend the row, or save the table as JSON lines.",
        ) from None


def _regularity(lines: Sequence[tuple[int, str]], delimiter: str) -> int:
    """How many rows have the commonest number of fields, if that is more than one."""
    widths: Counter[int] = Counter()
    try:
        for row in _quoted(lines, delimiter):
            widths[len(row.fields)] += len(row.fields) > 1
    except BadLine:  # the sample may end within a field
        pass
    return max(widths.values(), default=0)


def _stripped(rows: Iterable[Row]) -> list[Row]:
    stripped = (Row(row.line, [field.strip() for field in row.fields]) for row in rows)
    return [row for row in stripped if any(row.fields)]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Hugging Face keeps the two sides of a translation in an object of their own."""
    inner = record.get("translation")
    return inner if isinstance(inner, dict) else record


def _plain(value: Any) -> str:
    """A list of one value, as labelling tools export, is that value. Other lists are no field,
    nor is NaN."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        return value.strip()
    return json.dumps(value) if isinstance(value, int | float) and value == value else ""
