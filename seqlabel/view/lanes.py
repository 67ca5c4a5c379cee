"""Draws spans as bars in lanes beneath their text.

Spans may overlap in any way, and elements can only nest. So the text is cut into *cells* wherever a
span begins or ends, and each cell holds its piece of the bar in each lane. Lines wrap between
cells. The pieces are empty elements that CSS labels, so the only text is the user's.
"""

import bisect
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seqlabel.text.span import Frame, Span
from seqlabel.view.page import escape

Item = Span | Frame

_RUN = re.compile(r"\S+")
# The commonest labels are set well apart. Any other takes its hue from its name.
_HUES = {"PER": 305, "LOC": 150, "ORG": 65, "V": 25}
_HUES |= {"ARG0": 250, "ARG1": 190, "ARG2": 115, "A0": 250, "A1": 190, "A2": 115}


class Lane(NamedTuple):
    layer: str
    items: list[Item]  # in order, and none overlaps another


class _Cells(NamedTuple):
    starts: list[int]
    ends: list[int]

    def under(self, start: int, end: int) -> range:
        return range(bisect.bisect_right(self.ends, start), bisect.bisect_left(self.starts, end))


def extent(item: Item) -> tuple[int, int]:
    spans = _spans(item)
    return min(span.start for span in spans), max(span.end for span in spans)


def pack(layer: str, items: Iterable[Item]) -> list[Lane]:
    """Arrange a layer's spans or frames in as few lanes as will hold them."""
    lanes: list[Lane] = []
    for item in sorted(items, key=extent):
        start, _ = extent(item)
        free = next((lane for lane in lanes if extent(lane.items[-1])[1] <= start), None)
        if free is None:
            lanes.append(free := Lane(layer, []))
        free.items.append(item)
    return lanes


def draw(text: str, start: int, end: int, lanes: Sequence[Lane]) -> str:
    """Return HTML whose text is `text[start:end]`, with the lanes' bars beneath it."""
    cells = _cut(text, start, end, lanes)
    pieces = [dict(_pieces(lane, cells)) for lane in lanes]
    parts: list[str] = []
    done = start
    for index, (first, stop) in enumerate(zip(*cells, strict=True)):
        depth = max((n for n, own in enumerate(pieces, 1) if index in own), default=0)
        if depth:
            bars = "".join(
                own.get(index) or f'<i class="{lane.layer}"></i>'
                for lane, own in zip(lanes[:depth], pieces, strict=False)
            )
            parts += escape(text[done:first]), f"<span>{escape(text[first:stop])}{bars}</span>"
            done = stop
    return "".join(parts) + escape(text[done:end])


def _spans(item: Item) -> Sequence[Span]:
    return (item.predicate, *item.arguments) if isinstance(item, Frame) else (item,)


def _cut(text: str, start: int, end: int, lanes: Sequence[Lane]) -> _Cells:
    """Cut text into cells. White space is in no cell, so it breaks lines as it does anywhere."""
    spans = (span for lane in lanes for item in lane.items for span in _spans(item))
    inner = {offset for span in spans for offset in (span.start, span.end) if start < offset < end}
    stretches = itertools.pairwise([start, *sorted(inner), end])
    runs = [run for stretch in stretches for run in _RUN.finditer(text, *stretch)]
    return _Cells([run.start() for run in runs], [run.end() for run in runs])


def _pieces(lane: Lane, cells: _Cells) -> Iterator[tuple[int, str]]:
    """Yield each cell's piece of a lane. A line runs the length of a frame, under its bars."""
    for item in lane.items:
        if isinstance(item, Frame):
            link = f'<i class="{lane.layer} link"></i>'
            yield from ((index, link) for index in cells.under(*extent(item)))
        for span in _spans(item):
            yield from _bar(lane.layer, span, cells)


def _bar(layer: str, span: Span, cells: _Cells) -> Iterator[tuple[int, str]]:
    """Yield each cell's piece of a bar. The label goes in the widest cell, to stretch it least."""
    own = cells.under(span.start, span.end)
    widest = max(own, key=lambda index: cells.ends[index] - cells.starts[index], default=None)
    label = escape(span.label)
    style, title = f"--hue:{_hue(span.label)}", label
    if span.score is not None:
        style, title = f"{style};--score:{span.score:.3f}", f"{label} {span.score:.3f}"
    for index in own:
        classes = f"{layer} bar" + " first" * (index == own[0]) + " last" * (index == own[-1])
        shown = f' data-label="{label}"' * (index == widest)
        yield index, f'<i class="{classes}" style="{style}" title="{title}"{shown}></i>'


def _hue(label: str) -> int:
    return _HUES.get(label, zlib.crc32(label.encode(errors="replace")) % 360)
