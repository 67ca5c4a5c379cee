"""How far a splitter reads on each side of a gap.

That tells which gaps of an unfinished paragraph are *settled*, so that no further text can change
their logits, and how much of the paragraph the other gaps still need.
"""

import bisect
import re

from seqlabel.features.base import OWN, Feature
from seqlabel.features.layout import Layout
from seqlabel.features.ngram import Ngram
from seqlabel.features.symbols import Symbols
from seqlabel.features.token import Hashed, Shape
from seqlabel.runtime.classifier import RUN
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.text import gaps, layout, screen
from seqlabel.text.markup import MAX_LINE
from seqlabel.text.quotations import quotations
from seqlabel.text.units import code_points
from seqlabel.text.windows import FINDERS

# Characters. The furthest look back is to the line above, across as much white space as a line.
HISTORY = 3 * MAX_LINE + 1

# The units of `text.windows`, in normalised text. A word and a full stop may yet be one word.
_UNITS = {
    "char": re.compile(r" +|."),
    "token": re.compile(
        r" *(?:[A-Za-z0]+(?:[.'][A-Za-z0]+)*(?:[.']$)?|([^\0 \u3400-\U0010ffff])\1*|.)"
    ),
}
_TRIES = 64  # units at which to restart
_FOOTNOTE = 21  # characters from its opening bracket, up to its closing one
_OPEN_FOOTNOTE = re.compile(rb"\[[^\[\]]*$")
_BRACKETS = b"()[]"
_TWO_LETTERS = re.compile(rb"[^aAh]*[aAh][^aAh]*[aAh]")  # more than any marker has
_OUTSIDE_RUNS = re.compile(rb"[ah_]|(?<=[ rn])[^e).\[]")  # no run of `gaps.possible_ends` has it


class Context:
    """Each method takes a paragraph that may go on, and its sketch or classes as `kinds`."""

    def __init__(self, splitter: SentencePredictor) -> None:
        self._options = options = splitter.options
        self._normaliser = splitter.data.normaliser
        self._keep_quotes = splitter.keep_quotes
        self._history = HISTORY + max(map(len, splitter.abbreviations), default=0)
        features = splitter.data.features.values()
        self._after = options.after + max(getattr(each, "order", 1) for each in features) - 1
        self._step = RUN if options.sequence else 1  # the units that are judged together
        self._is_bounded = all(_is_local(each, options.unit) for each in features) and not (
            options.sequence and options.has_structure
        )

    def settled(self, paragraph: str, kinds: bytes, known: int) -> int:
        """Return the offset up to which the gaps are settled, given that they are to `known`."""
        if not self._is_bounded:
            return known
        kinds = kinds.rstrip(b" rn")
        ends = self._unit_ends(paragraph, 0 if self._options.sequence else known, len(kinds))
        count = (len(ends) - self._after) // self._step * self._step
        if count <= 0 or ends[count - 1] <= known:
            return known
        offset = min(ends[count - 1], self._settled_by_rules(paragraph, kinds))
        if self._options.has_structure:
            offset = min(offset, _settled_by_layout(kinds))
        if self._keep_quotes:
            pairs = quotations(paragraph, 0, len(paragraph), with_open=True)
            offset = min([offset, *(a for a, b in pairs if b >= len(paragraph) - 1)])
        return max(offset, known)

    def restart(self, paragraph: str, kinds: bytes, settled: int) -> int:
        """Return a late offset from which to read the paragraph, such that the gaps after `settled`
        get the same logits; or 0, if there is none or it would not halve the text."""
        if settled < 2 * self._history or 2 * (settled - self._history) < len(paragraph):
            return 0
        ends, classes = self._unit_ends(paragraph, 0, settled), _classes(paragraph)
        pairs = []
        if self._keep_quotes:
            pairs = list(quotations(paragraph, 0, len(paragraph), with_open=True))
        last = bisect.bisect_left(ends, settled - self._history) - self._options.before - 2
        for count in range(last // self._step * self._step, 0, -self._step)[:_TRIES]:
            unit = paragraph[ends[count - 1] : ends[count]].lstrip()
            start = ends[count] - len(unit)
            is_safe = unit and kinds[start] not in b"`~>" and self._is_outside_runs(classes, start)
            if is_safe and not any(opened < start <= closed for opened, closed in pairs):
                return start
        return 0

    def _unit_ends(self, paragraph: str, start: int, end: int) -> list[int]:
        """Return the ends of those units of `paragraph[start:end]` that cannot grow."""
        text = self._normaliser(paragraph[start:end])
        ends = [start + unit.end() for unit in _UNITS[self._options.unit].finditer(text)]
        may_grow = self._options.unit == "token" and end == len(paragraph)
        return ends[:-1] if may_grow and text[-1:] < "\u3400" else ends

    def _settled_by_rules(self, paragraph: str, kinds: bytes) -> int:
        """The rules that find gaps read two characters past white space, and a screen a word."""
        ahead = screen.WORD if self._options.has_screen else 2
        offset = len(kinds[: max(len(kinds) - ahead + 1, 0)].rstrip(b" rn")) - 1
        tail = paragraph[: len(kinds)][-_FOOTNOTE:]
        if ("[" in tail or "［" in tail) and (found := _OPEN_FOOTNOTE.search(_classes(tail))):
            return min(offset, len(kinds) - len(found[0]) - 1)
        return offset

    def _is_outside_runs(self, classes: bytes, offset: int) -> bool:
        if FINDERS[self._options.at] is not gaps.possible_ends:
            return True
        in_footnote = _OPEN_FOOTNOTE.search(classes, max(offset - _FOOTNOTE, 0), offset)
        return not in_footnote and bool(_OUTSIDE_RUNS.match(classes, offset))


def _settled_by_layout(sketch: bytes) -> int:
    """Wait for the end of a marker, for the line after a line end, and for a closing bracket."""
    offset = size = len(sketch)
    if size <= MAX_LINE and not _TWO_LETTERS.match(sketch):
        return 0
    recent = max(size - MAX_LINE - 1, 0)
    if (line_end := max(sketch.rfind(b"n", recent), sketch.rfind(b"r", recent))) >= 0:
        offset = len(sketch[:line_end].rstrip(b" rn")) - 1
    bracket = max(sketch.rfind(each, max(recent - layout.RECENT, 0)) for each in _BRACKETS)
    if bracket >= 0 and layout.open_bracket(sketch, bracket + 1) >= 0:
        return min(offset, max(bracket, size - layout.RECENT))
    return offset


def _is_local(feature: Feature, unit: str) -> bool:
    """Tell whether a feature reads a unit alone, or with the few characters of an n-gram."""
    is_known = isinstance(feature, Hashed | Shape | Layout | Symbols | Ngram)
    return is_known and feature.unit in (unit, "char", OWN)


def _classes(text: str) -> bytes:
    return gaps.classes_of(code_points(text))
