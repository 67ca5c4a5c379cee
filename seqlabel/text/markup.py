"""Recognises the markup of plain text, Markdown and reST: fenced code, and the markers of lines.

The rules are patterns over a *sketch* of the text, which has one byte for each character. They only
say what markup is: whether a sentence ends at it is for a network to judge. Stored splitters depend
on them, and kernel/markup.c follows the same ones.

    A  capital       a  other letter    0  digit    h  Han character    N  Chinese numeral
    e  emoji         t  combining mark  b  bullet   d  the comma 、      o  anything else
    r  CR            n  line end        p  paragraph separator

White space is a space. ASCII punctuation stands for itself, and for its wide and curly forms.
"""

import enum
import functools
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seqlabel import bundled
from seqlabel.arrays import Ints
from seqlabel.text import gaps
from seqlabel.text.classes import assign
from seqlabel.text.units import code_points

MAX_CODE = 1 << 16  # characters of a code block; a fence that is not closed by then is text
MAX_LINE = 160  # characters of a line that are looked at


class Marker(enum.IntEnum):
    """What a line begins with. The numbers are part of the model format."""

    NONE = 0
    RULE = 1  # a line of one symbol, such as a heading's underline
    TABLE = 2
    HEADING = 3
    BULLET = 4
    NUMBER = 5
    LETTER = 6  # a) or B.
    EMOJI = 7
    DIRECTIVE = 8  # the .. of reST
    LABEL = 9  # a speaker, or the name of a field, and a colon


class Block(NamedTuple):
    """A paragraph, or a fenced code block with its fences. Neither has outer white space."""

    start: int
    end: int
    is_code: bool


class Line(NamedTuple):
    """A line, or as much of it as was looked at."""

    start: int
    indent: int  # characters, the > of a quotation included
    marker: Marker
    body: int  # the offset after the marker, if it is one that stays with the text after it
    end: int


_CAPITALS = "AZ ÀÖ ØÞ ΑΩ ЀЯ ＡＺ"
_LIKE = {
    "N": "一二三四五六七八九十",
    "b": "•‣⁃∙▪▫■□●○◦◆◇►▶→·・–—",
    "d": "、",
    ".": "。｡…",
    '"': "“”‘’「」『』«»",
    "[": "《〈【〔{",
    "]": "》〉】〕}",
    "n": "\u2028",
    "p": "\u2029",
}
_NOT_SPACE = re.compile(rb"[^ rnp]")
_LINE_END = re.compile(rb"[rnp]")
_QUOTED = rb"(?:>[ >]{0,15})?"  # the marks of a quotation, before a fence
_BLOCK_END = re.compile(rb"(?:rn|r(?!n)|n) *[rnp]|p|(?P<fence>[rn] *(?=%b(?:```|~~~)))" % _QUOTED)
_OPENING_FENCE = re.compile(_QUOTED + rb"(?:(`{3,6})[^`rnp]*|(~{3,6})[^~rnp]*)(?=[rn])")
_UNFINISHED_FENCE = re.compile(_QUOTED + rb"(?:`{0,2}|~~?|`{3,6}[^`rnp]*|~{3,6}[^~rnp]*)$")
_LATER_FENCE = re.compile(rb"[rn] *(?=[`~>])")
_INDENT = re.compile(rb"[ >]*")
_MARKER = re.compile(
    rb"""(?P<RULE> (?P<symbol>[-=~*_\#^+`]) (?P=symbol)+ $ )
       | (?P<TABLE> \| | \+[-=] )
       | (?P<HEADING> \#{1,6} (?=[\ hN]) )
       | (?P<BULLET> [-*+](?=\ ) | b )
       | (?P<NUMBER> \(? (?: 0{1,3} (?:\.0{1,3})* | N{1,3} ) (?: \.?\) | d | \.(?=[\ hN]|$) ) )
       | (?P<LETTER> \(? [aA] (?: \.?\) | \.(?=[\ hN]|$) ) )
       | (?P<EMOJI> e[et]* )
       | (?P<DIRECTIVE> \.\.(?=\ ) )
       | (?P<LABEL> (?= [^\ :]{1,24} (?:\ [^\ :]{1,24})? : (?:[\ hN]|$) ) )""",
    re.VERBOSE,
)
_SPACES = re.compile(rb" *")


@functools.cache
def sketch_table() -> bytes:
    """The byte of a sketch for each character of the first two planes."""
    kept = b"a0he rn"
    classes = bytes(code if code in kept else ord("o") for code in range(256))
    table = bytearray(gaps.character_classes().translate(classes))
    assign(table, ord("A"), _CAPITALS)
    assign(table, ord("0"), "０９")
    assign(table, ord("t"), " ".join(bundled.table("tails.txt")))
    for code in string.punctuation.encode():
        table[code] = table[code + 0xFEE0] = code
    for kind, characters in _LIKE.items():
        for character in characters:
            table[ord(character)] = ord(kind)
    return bytes(table)


def sketch_of(text: str | Ints) -> bytes:
    """Return the sketch of a text or of its code points."""
    codes = code_points(text) if isinstance(text, str) else text
    table = np.frombuffer(sketch_table(), np.uint8)
    sketch = table.take(codes, mode="clip")
    beyond = codes >= len(table)
    sketch[beyond] = np.where(codes[beyond] < 0xE0000, ord("h"), ord("t"))
    return sketch.tobytes()


def blocks(sketch: bytes, split_lines: bool = False) -> Iterator[Block]:
    """Yield the paragraphs and code blocks of a text. With `split_lines`, yield its lines."""
    end = 0
    while first := _NOT_SPACE.search(sketch, end):
        start = first.start()
        if not split_lines and (end := _code_end(sketch, start, is_under_text=False)):
            yield Block(start, end, True)
            continue
        stops = (
            stop.start()
            for stop in (_LINE_END if split_lines else _BLOCK_END).finditer(sketch, start)
            if not stop.lastgroup or _code_end(sketch, stop.end(), is_under_text=True)
        )
        end = next(stops, len(sketch))
        yield Block(start, start + len(sketch[start:end].rstrip(b" rn")), False)


def finished_blocks(
    sketch: bytes, split_lines: bool, is_whole: bool
) -> tuple[list[Block], tuple[int, int]]:
    """Return the blocks that no further text can change, and the bounds of what is known of the
    paragraph after them. That runs to the text's end, or to a fence that may yet prove to be code.
    """
    found, end = list(blocks(sketch, split_lines)), len(sketch)
    if is_whole:
        return found, (end, end)
    if not split_lines and any(symbol in sketch for symbol in b"`~>"):
        fences = (fence for block in found for fence in _open_fences(sketch, block))
        if (end := next(fences, end)) < len(sketch):
            found = list(blocks(sketch[:end]))
    ending = _LINE_END if split_lines else _BLOCK_END
    if found and not found[-1].is_code and not ending.search(sketch, found[-1].end, end):
        return found[:-1], (found[-1].start, end)
    return found, (end, end)


def with_margins(sketch: bytes, start: int, end: int) -> tuple[int, int]:
    """Widen a stretch by the spaces on either side of it, up to a limit that no real line has."""
    before = sketch[max(start - MAX_CODE, 0) : start] if sketch[start - 1 : start] == b" " else b""
    return start - len(before) + len(before.rstrip(b" ")), _skip(_SPACES, sketch, end, len(sketch))


def _open_fences(sketch: bytes, block: Block) -> Iterator[int]:
    """Yield the start of each fence of a block of which further text will tell if it opens code."""
    earliest = len(sketch) - MAX_CODE + 1
    if block.is_code:
        if block.start >= earliest and _SPACES.fullmatch(sketch, block.end):
            yield block.start
        return
    later = (each.end() for each in _LATER_FENCE.finditer(sketch, block.start, block.end))
    for start in (each for each in (block.start, *later) if each >= earliest):
        opening = _opening(sketch, start, is_under_text=start > block.start)
        if (opening and not _closing(sketch, opening)) or _UNFINISHED_FENCE.match(sketch, start):
            yield start


def _code_end(sketch: bytes, start: int, is_under_text: bool) -> int:
    """Return the end of the fence that closes the one at `start`, or 0 if there is no such pair."""
    closing = (opening := _opening(sketch, start, is_under_text)) and _closing(sketch, opening)
    return closing.end(1) if closing and closing["alone"] is not None else 0


def _opening(sketch: bytes, start: int, is_under_text: bool) -> re.Match[bytes] | None:
    """Match the line of a fence. Bare tildes under text are an underline."""
    opening = _OPENING_FENCE.match(sketch, start)
    is_underline = is_under_text and opening and opening[0].lstrip(b" >").rstrip() == opening[2]
    return None if is_underline else opening


def _closing(sketch: bytes, opening: re.Match[bytes]) -> re.Match[bytes] | None:
    """Find the next line that begins with the same fence. It closes the code if that is all.
    Within a quotation, stop too at a line that is not quoted."""
    fence = rb"(%b+)(?P<alone> *(?:[rnp]|$))?" % (opening[1] or opening[2])
    line = rb"(?:>[ >]*%b|[^ >rn])" % fence if opening[0].startswith(b">") else fence
    pattern = re.compile(rb"[rn] *" + line)
    return pattern.search(sketch, opening.end(), opening.start() + MAX_CODE)


def line_of(sketch: bytes, start: int, end: int) -> Line:
    """Read the indentation and the marker of the line `sketch[start:end]`."""
    text = _skip(_INDENT, sketch, start, end)
    if not (found := _MARKER.match(sketch, text, end)):
        return Line(start, text - start, Marker.NONE, text, end)
    marker, body = Marker[found.lastgroup or ""], found.end()
    if marker < Marker.HEADING:
        body = text
    elif marker <= Marker.BULLET:  # may have a second marker, as in "## 1. Scope"
        second = _MARKER.match(sketch, _skip(_SPACES, sketch, body, end), end)
        if second and second.lastgroup in ("NUMBER", "EMOJI"):
            body = second.end()
    return Line(start, text - start, marker, body, end)


def _skip(pattern: re.Pattern[bytes], sketch: bytes, start: int, end: int) -> int:
    return found.end() if (found := pattern.match(sketch, start, end)) else start
