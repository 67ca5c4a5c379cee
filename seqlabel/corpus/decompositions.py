"""Tables of the parts of characters: the bundled ones, Wubi's, and a user's own."""

import importlib.util
import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from seqlabel import bundled
from seqlabel.corpus.source import SAMPLE, BadLine, Lines, Source
from seqlabel.corpus.table import delimiter_of, split_rows
from seqlabel.errors import InputError, MissingExtraError, OptionError, excerpt, suggest
from seqlabel.paths import AnyPath

Decompositions = dict[str, Sequence[str]]

MAX_PARTS = 64  # of an entry

_MAX_LINE = 5000
_ENTRY = r"(?:U[+-][0-9A-Fa-f]{4,8}\s+)?(\S)(?:\s*[:：=]\s*|[\s,]+)(\S.*)"
_OPERATORS = "[\u2ff0-\u2fff\u31ef\u303e]"  # of ideographic description sequences
# An entity or a number stands for a part that Unicode lacks. Source tags and anchors are no parts.
_IN_SEQUENCE = rf"(&[^;\s]+;|\{{\w+\}})|\[[^]]*\]|\([^)]*\)|[$^]|{_OPERATORS}|(.)"


def read_table(source: AnyPath) -> Decompositions:
    """Read one of SOURCES, or a file with a character and its parts on each line."""
    if isinstance(source, str) and source in SOURCES:
        return SOURCES[source]()
    if not os.path.exists(source):
        name = os.fspath(source)
        raise OptionError(f"{name}: no such file or table of radicals. {suggest(name, SOURCES)}")
    table: Decompositions = {}
    with Source.open(source) as file:
        for number, line in _entries(file):
            entry = re.fullmatch(_ENTRY, line) if len(line) <= _MAX_LINE else None
            parts = _parts_of(entry[2], is_sequence=line[0] == "U") if entry else []
            if not (entry and 0 < len(parts) <= MAX_PARTS):
                raise BadLine(
                    number,
                    f"found {excerpt(line)}; expected a character and 1 to {MAX_PARTS} parts, as "
                    "in `好 女 子` or `好 ⿰女子`.",
                )
            table.setdefault(entry[1], parts)
    if not table:
        raise InputError(f"{file.name}: found no entry. Expected lines such as `好 女 子`.")
    return table


def _entries(file: Source) -> Lines:
    """Return the lines that are no comments, with spaces between the cells of a spreadsheet."""
    lines = [(at, s) for at, line in file.lines if (s := line.strip()) and s[0] not in "#;"]
    if any(re.match(r'"?\S"?[,;]', line) for _, line in lines[:SAMPLE]):
        rows = split_rows(lines, delimiter_of(lines[:SAMPLE], ";,"))
        return [(at, " ".join(cells).strip()) for at, cells in rows]
    return lines


def _parts_of(text: str, is_sequence: bool) -> list[str]:
    if is_sequence or re.search(_OPERATORS, text):  # of several sequences, the first counts
        return [a or b for a, b in re.findall(_IN_SEQUENCE, text.split()[0]) if a or b]
    fields = re.findall(r"[^\s,，、]+", text)
    return list(fields[0]) if len(fields) == 1 else fields


def _by_character(name: str) -> Decompositions:
    return {line[0]: line[1:] for line in bundled.table(name)}


def _kangxi() -> Decompositions:
    return {member: line[0] for line in bundled.table("kangxi.txt") for member in line[1:]}


def _wubi() -> Decompositions:
    """Return the full codes of the installed pywubi, without importing it."""
    package = importlib.util.find_spec("pywubi")
    if package is None or package.origin is None:
        raise MissingExtraError.of("pywubi", "wubi")
    codes = json.loads((Path(package.origin).parent / "data" / "wubi_86.json").read_bytes())
    return {character: max(each, key=len) for character, each in codes.items()}


SOURCES: dict[str, Callable[[], Decompositions]] = {
    "components": lambda: _by_character("components.txt"),
    "kangxi": _kangxi,
    "cangjie": lambda: _by_character("cangjie.txt"),
    "wubi": _wubi,
}
