"""The gaps of a paragraph that has structure, and the facts of layout that a network gets of each.

Both are found in the paragraph's sketch (see `markup`). They are part of the model format, and
kernel/layout.c finds them too. No fact looks further than `markup.MAX_LINE` characters past the
white space after its gap, and only those of a line end or of an open bracket look past it at all.
"""

import bisect
import re

from seqlabel.text.markup import MAX_LINE, Line, Marker, line_of

FACTS = 11  # of a gap

RECENT = 64  # characters that are searched for an end mark, a capital or a closing bracket

_UNMARKED = re.compile(
    rb"""[\ rn.?!>] (?:
        (?<=[^\ rn][rn])
      | (?<=[^\ rn]\ ) (?=\ *[^\ ahNt,.;:?!)\]%])
      | (?P<unspaced> (?<=aa[.?!])(?=A) | (?<=[Aa0)"]{2}[.?!])(?=Aa) | (?<=>)(?=<a) ) )""",
    re.VERBOSE,
)
_SPACES = re.compile(rb"[ rn]*")
_LINE_END = re.compile(rb"[rn]")
_BRACKET = re.compile(rb"[()\[\]]")
_WORD = re.compile(rb"[^ hN]*")

_LENGTHS = (3, 5, 8, 12, 17, 23, 30, 38, 46, 54, 62, 70, 78, 90, 110, 150)
_SLACKS = (-20, -8, -2, 0, 2, 5, 9, 14, 20, 30, 45, 70)
_DIFFERENCES = (-12, -3, 4, 13)
_CAPITALS = (1, 2, 4, 8)
_OPENINGS = b'Aa0h[<*`"'


def unmarked_gaps(sketch: bytes) -> list[int]:
    """Find the gaps that `gaps.possible_ends` passes over: each line end; white space before a
    capital, a digit or a symbol; and, with no space, an end mark before a capital or a new tag."""
    return [gap.end() if gap.lastgroup else gap.start() for gap in _UNMARKED.finditer(sketch)]


def marker_end(sketch: bytes) -> int:
    """Return the end of the marker that a paragraph begins with, up to which there is no gap."""
    return line_from(sketch, 0).body


def line_from(sketch: bytes, start: int) -> Line:
    found = _LINE_END.search(sketch, start, start + MAX_LINE)
    text = sketch[start : found.start() if found else start + MAX_LINE]
    return line_of(sketch, start, start + len(text.rstrip(b" ")))


def line_to(sketch: bytes, end: int) -> Line:
    """Return the line that goes up to `end`. One that began too long before has no marker."""
    limit = max(end - MAX_LINE, 0)
    start = 1 + max(sketch.rfind(b"n", limit, end), sketch.rfind(b"r", limit, end))
    if limit and not start:
        return Line(limit, 0, Marker.NONE, limit, end)
    return line_of(sketch, start, end)


def next_line(sketch: bytes, gap: int) -> Line | None:
    """Return the line after a gap, if the gap is at a line end."""
    space = _space_after(sketch, gap)
    indentation = len(space) - len(space.rstrip(b" "))
    return line_from(sketch, gap + len(space) - indentation) if space.strip() else None


def open_bracket(sketch: bytes, gap: int) -> int:
    """Return the offset of the innermost bracket that is open at a gap, or -1."""
    depth = 0
    for bracket in reversed([*_BRACKET.finditer(sketch, max(gap - MAX_LINE, 0), gap)]):
        if (depth := depth + (1 if bracket[0] in b")]" else -1)) < 0:
            return bracket.start()
    return -1


def facts_of(sketch: bytes, gap: int) -> list[int]:
    """Describe a gap's line, the text before it and, at a line end, the lines on either side."""
    line, following = line_to(sketch, gap), next_line(sketch, gap)
    space, recent = _space_after(sketch, gap), sketch[max(gap - RECENT, 0) : gap]
    spacing = 3 + space.startswith(b"  ") if following else min(len(space), 2)
    unmarked = len(recent) - 1 - max(recent.rfind(mark, 0, -3) for mark in b".?!")
    opening = _OPENINGS.find(sketch[line.body : gap].lstrip()[:1] or b" ")
    facts = [
        spacing + 5 * (line.start == 0),
        line.marker + len(Marker) * (line.body == gap),
        _band(_width(sketch, line.start, gap), _LENGTHS),
        _bracketing(sketch, gap) + 5 * _band(recent.count(b"A"), _CAPITALS),
        _band(unmarked, _LENGTHS),
        1 + opening + 10 * bool(following and _has_columns(sketch, line)),
    ]
    if not following and line.body != gap:
        return facts + [0] * (FACTS - len(facts))

    width, above, facts_above = _width(sketch, line.start, gap), 0, 0
    if end := len(sketch[max(line.start - MAX_LINE, 0) : line.start].rstrip(b" rn")):
        previous = line_to(sketch, max(line.start - MAX_LINE, 0) + end)
        above = _width(sketch, previous.start, previous.end)
        facts_above = 1 + _band(above - width, _DIFFERENCES) + 5 * _is_marked(sketch, previous)
        facts_above += 10 * (previous.marker != Marker.NONE)
    if not following:
        return [*facts, facts_above, 0, 0, 0, 0]

    below, text = _width(sketch, following.start, following.end), following.start + following.indent
    word = _WORD.match(sketch, text, following.end)
    slack = max(above, below) - width - len(word[0] if word else b"")
    is_last = following.end == len(sketch)
    return [
        *facts,
        facts_above,
        1 + following.marker + len(Marker) * _has_columns(sketch, following),
        1 + _band(slack, _SLACKS),
        1 + _indentation(line, following) + 5 * _is_marked(sketch, following) + 10 * is_last,
        1 + _band(below, _LENGTHS),
    ]


def _space_after(sketch: bytes, gap: int) -> bytes:
    return found[0] if (found := _SPACES.match(sketch, gap)) else b""


def _band(value: int, limits: tuple[int, ...]) -> int:
    return bisect.bisect_right(limits, value)


def _width(sketch: bytes, start: int, end: int) -> int:
    """Count columns, of which a Han character takes two."""
    return end - start + sketch.count(b"h", start, end) + sketch.count(b"N", start, end)


def _bracketing(sketch: bytes, gap: int) -> int:
    """Tell whether a bracket is open, whether it is round, and whether it closes soon."""
    if (opened := open_bracket(sketch, gap)) < 0:
        return 0
    later = _BRACKET.search(sketch, gap, gap + RECENT)
    return 1 + (sketch[opened] == ord("(")) + 2 * bool(later and later[0] in b")]")


def _has_columns(sketch: bytes, line: Line) -> bool:
    body = sketch[line.body : line.end]
    return b"|" in body or b"   " in body


def _is_marked(sketch: bytes, line: Line) -> bool:
    """Tell whether a line has an end mark or a colon as one of its last two characters."""
    return any(each in b".?!:" for each in sketch[max(line.end - 2, line.start) : line.end])


def _indentation(line: Line, following: Line) -> int:
    """Tell whether the next line starts to the left of this one, under it, under its marker, under
    the text after the marker, or further right."""
    if following.indent <= line.indent:
        return following.indent == line.indent
    hanging = line.body - line.start + 1
    return 2 + (following.indent >= hanging) + (following.indent > hanging)
