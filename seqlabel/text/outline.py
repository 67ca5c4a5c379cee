"""The outline of a document: its headings, paragraphs, code blocks and tables, in order.

It divides the blocks of `markup` by the markers of their lines. kernel/outline.c is its twin.
"""

import enum
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from seqlabel import kernel
from seqlabel.text.markup import Line, Marker, blocks, line_of, sketch_of, sketch_table
from seqlabel.text.records import view

_LINE = re.compile(rb"[^ rn](?:[^rn]*[^ rn])?")
# What is under the header of a Markdown table whose rows begin with no bar.
_DELIMITER_ROW = re.compile(rb"(?=.*\|)[-:][-|: ]+")
_LINE_END = re.compile(r"\r\n?|[\n\u2028]")
_CLOSING_HASHES = re.compile(r"\s#+$")


class Kind(enum.IntEnum):
    PARAGRAPH = 0
    CODE = 1
    TABLE = 2
    HEADING = 3


class Element(NamedTuple):
    """A stretch of a document, with no outer white space."""

    start: int
    end: int
    kind: int


def outline(text: str) -> list[Element]:
    """Return the elements of a text, which cover all but white space."""
    if kernel.native:
        records = view(kernel.native.outline(text, sketch_table()))
        return list(map(Element._make, records[["start", "end", "label"]].tolist()))
    sketch = sketch_of(text)
    elements: list[Element] = []
    for start, end, is_code in blocks(sketch):
        elements += [Element(start, end, Kind.CODE)] if is_code else _divided(sketch, start, end)
    return elements


def _divided(sketch: bytes, start: int, end: int) -> Iterator[Element]:
    lines = [line_of(sketch, *line.span()) for line in _LINE.finditer(sketch, start, end)]
    if count := _ruled_heading(sketch, lines):
        yield Element(start, lines[count - 1].end, Kind.HEADING)
    elif len(lines) > 1 and _DELIMITER_ROW.fullmatch(sketch, lines[1].start, lines[1].end):
        yield Element(start, end, Kind.TABLE)
        return
    for kind, group in itertools.groupby(lines[count:], lambda line: _kind_of(sketch, line)):
        run = list(group)
        if kind == Kind.HEADING:
            yield from (Element(line.start, line.end, kind) for line in run)
        else:
            yield Element(run[0].start, run[-1].end, kind)


def _kind_of(sketch: bytes, line: Line) -> Kind:
    """A `#` that is indented is more often a comment in code than a heading."""
    if line.indent:  # a quotation
        return Kind.PARAGRAPH
    if line.marker == Marker.HEADING and not _is_indented(sketch, line):
        return Kind.HEADING
    return Kind.TABLE if line.marker == Marker.TABLE else Kind.PARAGRAPH


def _ruled_heading(sketch: bytes, lines: list[Line]) -> int:
    """Count the lines of the heading that a block begins with: a title with a rule under it, or
    with one over it too. Return 0 if there is none."""
    has_overline = lines[0].marker == Marker.RULE
    if len(lines) < 2 + has_overline or _is_indented(sketch, lines[0]):
        return 0
    title, rule = lines[has_overline], lines[has_overline + 1]
    if rule.marker != Marker.RULE or rule.indent or Marker.RULE <= title.marker <= Marker.BULLET:
        return 0
    is_markdown = not has_overline and sketch[rule.start] in b"=-"  # where any length will do
    return (2 + has_overline) * (is_markdown or rule.end - rule.start >= title.end - title.start)


def _is_indented(sketch: bytes, line: Line) -> bool:
    return sketch[line.start - 1 : line.start] == b" "


class HeadingPath:
    """The titles of the sections that are open, as a document's headings go by."""

    def __init__(self) -> None:
        self._open: list[tuple[int, tuple[str, ...]]] = [(0, ())]  # each level, with its path
        self._levels: dict[tuple[str, bool], int] = {}  # of the styles of rules

    def enter(self, heading: str) -> tuple[str, ...]:
        """Open a heading's section. Return the titles from the outermost one to its own."""
        level, title = self.read(heading)
        while self._open[-1][0] >= level:
            self._open.pop()
        self._open.append((level, (*self._open[-1][1], title)))
        return self._open[-1][1]

    def read(self, heading: str) -> tuple[int, str]:
        """Return a heading's level and title. As in reST, each new style of rule is a level deeper.
        As in Markdown, `-` is no top."""
        if heading.isprintable() or len(lines := _LINE_END.split(heading)) == 1:
            title = heading.lstrip("#＃")
            level = len(heading) - len(title)
            return level, (_CLOSING_HASHES.sub("", title) if heading[-1] == "#" else title).strip()
        style = (heading[-1], len(lines) > 2)
        deepest = max(self._levels.values(), default=int(style == ("-", False)))
        return self._levels.setdefault(style, deepest + 1), lines[-2].strip()
