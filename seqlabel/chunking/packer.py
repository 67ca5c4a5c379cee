"""Fills each passage with whole elements of the outline, and then with sentences or lines.

The splitter reads only the paragraphs that have to be cut. kernel/packer.c is the twin of this
module for passages that are measured in characters.
"""

import bisect
import functools
import re
from collections.abc import Callable, Iterator

import numpy as np

from seqlabel.chunking.ruler import Ruler
from seqlabel.chunking.within import cut_within, skip_space
from seqlabel.runtime.classifier import PIECE
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.text import layout
from seqlabel.text.markup import sketch_of
from seqlabel.text.outline import Element, HeadingPath, Kind, outline

# The ranks of the cuts within an element, the best first.
ITEM = 0  # before a list item or a row of a table, or at a blank line in code
SURE = 1  # after a sentence whose logit is MARGIN above the threshold
SENTENCE = 2  # after any other sentence, or a line of code
LIKELY = 3  # at a gap whose logit is at most MARGIN below the threshold
RANKS = range(4)

MARGIN = 2.0

_LINE = re.compile(rb"[^ rnp](?:[^rnp]*[^ rnp])?(?=(?P<blank> *(?:rn|r(?!n)|n) *[rn])?)")


def gaps_from(splitter: SentencePredictor) -> Callable[[str], bytes]:
    """Return a function that divides a text at each gap that may serve as a cut."""
    return functools.partial(splitter.pieces, splitter.min_logit - MARGIN)


class Packer:
    """A passage has a `start`. It repeats the passage before up to `fresh`, and then is new."""

    def __init__(self, ruler: Ruler, splitter: SentencePredictor) -> None:
        self._ruler, self._text = ruler, ruler.text
        self._gaps, self._min_logit = gaps_from(splitter), splitter.min_logit
        self._elements = outline(ruler.text)
        self._starts = [element.start for element in self._elements]
        self._ends = [element.end for element in self._elements]
        self._ranked: dict[Element, list[list[int]]] = {}

    def passages(self) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """Yield the start, the end and the headings of each passage."""
        text, elements = self._text, self._elements
        path, entered = HeadingPath(), 0
        headings: tuple[str, ...] = ()
        start = fresh = skip_space(text, 0)
        while fresh < len(text):
            first = bisect.bisect_right(self._ends, fresh)
            end, following = self._cut(first, start, fresh)
            if end > fresh:
                while entered < len(elements) and self._starts[entered] < end:
                    if elements[entered].kind == Kind.HEADING:
                        headings = path.enter(text[self._starts[entered] : self._ends[entered]])
                    elif entered >= first:
                        break
                    entered += 1
                yield start, end, headings
                start = self._next_start(start, end) if following is None else following
                fresh = skip_space(text, end)
            else:  # the overlap leaves no room
                start = fresh

    def _cut(self, first: int, start: int, fresh: int) -> tuple[int, int | None]:
        """Return a passage's end and, if that is within a sentence, the next passage's start."""
        ruler, elements = self._ruler, self._elements
        over = ruler.first_too_far(start, self._ends, first, len(elements))
        if over == len(elements):
            return self._ends[-1], None
        for index in range(over, first, -1):
            if elements[index].kind == Kind.HEADING != elements[index - 1].kind:
                return self._ends[index - 1], None

        element, end = elements[over], self._ends[over - 1] if over > first else fresh
        has_text = over > first and elements[over - 1].kind != Kind.HEADING
        if has_text and ruler.is_half_full(start, end):
            return end, None
        is_solid = over > first and element.kind != Kind.PARAGRAPH
        if (has_text or is_solid) and ruler.fits(element.start, element.end):
            return end, None

        stop = element.end
        for rank, cuts in enumerate(self._cuts(element)):
            low = bisect.bisect_right(cuts, end)
            index = ruler.first_too_far(start, cuts, low, bisect.bisect_left(cuts, stop))
            stop = cuts[index]
            if index > low:
                end, has_text = cuts[index - 1], True
            if has_text and (rank == SENTENCE or ruler.is_half_full(start, end)):
                return end, None
            may_end = has_text or (rank == SENTENCE and end > fresh)
            if may_end and ruler.fits(skip_space(self._text, end), stop):
                return end, None
        return cut_within(ruler, start, fresh, end, stop)

    def _next_start(self, start: int, end: int) -> int:
        """Return where the passage after `[start, end)` starts. It repeats whole sentences, but
        none of an earlier section, and so few that its first new sentence is whole too."""
        ruler, fresh = self._ruler, skip_space(self._text, end)
        if not ruler.overlap or fresh == len(self._text):
            return fresh
        following = self._elements[bisect.bisect_right(self._ends, fresh)]
        if following.kind == Kind.HEADING:
            return fresh
        needed = following.end
        if following.kind == Kind.PARAGRAPH or following.start < fresh:
            cuts = self._cuts(following)[SENTENCE]
            needed = cuts[bisect.bisect_right(cuts, fresh)]

        low, high = (bisect.bisect_right(self._starts, each) for each in (start, end - 1))
        index = ruler.first_to_repeat(self._starts, low, high, end, needed)
        best, element = self._starts[index] if index < high else fresh, self._elements[index - 1]
        if element.kind != Kind.PARAGRAPH and element != following:
            return best
        cuts = self._cuts(element)[SENTENCE][:-1]
        own = cuts[bisect.bisect_right(cuts, start) : bisect.bisect_left(cuts, end)]
        starts = [skip_space(self._text, cut) for cut in own]
        return [*starts, best][ruler.first_to_repeat(starts, 0, len(starts), end, needed)]

    def _cuts(self, element: Element) -> list[list[int]]:
        """[rank]: the cuts of an element that have this rank or a better one, and its end."""
        if element not in self._ranked:
            cuts = [(element.start + end, rank) for end, rank in self._rank(element)][:-1]
            self._ranked = dict([*self._ranked.items()][-2:])
            self._ranked[element] = [
                [*(end for end, own in cuts if own <= rank), element.end] for rank in RANKS
            ]
        return self._ranked[element]

    def _rank(self, element: Element) -> Iterator[tuple[int, int]]:
        """Yield each cut of an element, counted from its start, with its rank."""
        text = self._text[element.start : element.end]
        sketch = sketch_of(text)
        if element.kind not in (Kind.CODE, Kind.TABLE):
            for end, rank in self._sentence_ends(text):
                below = layout.next_line(sketch, end) if rank <= SENTENCE else None
                yield end, ITEM if below and below.marker else rank
            return
        for line in _LINE.finditer(sketch):
            bounds = (element.start + line.start(), element.start + line.end())
            if element.kind == Kind.TABLE and not self._ruler.fits(*bounds):
                inner = [*self._sentence_ends(text[line.start() : line.end()])][:-1]
                yield from ((line.start() + end, rank) for end, rank in inner)
            yield line.end(), ITEM if element.kind == Kind.TABLE or line["blank"] else SENTENCE

    def _sentence_ends(self, text: str) -> Iterator[tuple[int, int]]:
        for _, end, logit in np.frombuffer(self._gaps(text), PIECE).tolist():
            yield end, SURE + (logit < self._min_logit + MARGIN) + (logit < self._min_logit)
