"""The part of a text that holds some rows, with its wrapped lines of Chinese joined."""

import copy
import re
from collections.abc import Hashable, Iterable

import numpy as np

from seqlabel.arrays import Ints, offsets_of
from seqlabel.text.language import HAN
from seqlabel.text.protect import protect
from seqlabel.text.records import Records, editable, in_batches, shifted, view

EXCERPT = 1 << 14  # the characters that are marked and tokenised at a time, unless a row has more

# A single line end, with the white space round it, that has Chinese on at least one side. Chinese
# is wrapped between any two characters, so such a line end stands for nothing, and not for a space.
_CHINESE = f"[{HAN}\u3001-\u303f\uff01-\uff65]"
_LINE_END = r"[ \t\u3000]*(?:\r\n?|\n)[ \t\u3000]*"
_WRAP = rf"(?<={_CHINESE}){_LINE_END}(?=\S)|(?<=\S){_LINE_END}(?={_CHINESE})"


def has_lines(text: str) -> bool:
    return "\n" in text or "\r" in text


def unwrapped(text: str) -> str:
    """Remove each line end that only wraps a line of Chinese."""
    return re.sub(_WRAP, "", text) if has_lines(text) else text


class Excerpt:
    """What the models of a pipeline share: some text, its marks, and its tokens.

    Attributes:
        text: a stretch of the source, without its wraps if lines are joined.
        bounds: the rows, as offsets into `text`.
        tokens: the tokens that each tokeniser has found so far.
    """

    __slots__ = ("_joints", "_marks", "_removed", "_start", "bounds", "text", "tokens")

    def __init__(self, text: str, bounds: Records, join_lines: bool, start: int = 0) -> None:
        """`text` begins at `start` in the source. `bounds` are in order."""
        self.text, self.bounds, self._start = text, bounds, start
        self.tokens: dict[Hashable, Records] = {}
        self._marks: bytearray | None = None
        self._joints: Ints | None = None  # the offsets in `text` at which a wrap was removed
        if join_lines and has_lines(self.text):
            self._join_lines()

    @property
    def marks(self) -> bytearray:
        """The protected runs of the text. Copy the marks before changing them."""
        if self._marks is None:
            self._marks = protect(self.text)
        return self._marks

    @property
    def is_joined(self) -> bool:
        """Whether any wrap was removed."""
        return self._joints is not None

    @property
    def wraps(self) -> Ints:
        """The offsets in `text` at which a wrap was removed."""
        return np.zeros(0, np.int64) if self._joints is None else self._joints

    def with_rows(self, bounds: Records) -> "Excerpt":
        """Return the same text in other rows, whose tokens are still to be found."""
        if bounds == self.bounds:
            return self
        other = copy.copy(self)
        other.bounds, other.tokens = bounds, {}
        return other

    def restore(self, records: Records) -> Records:
        """Move records from the excerpt's text to the source."""
        if self._joints is not None:
            array = editable(records)
            array["start"] += self._removed[np.searchsorted(self._joints, array["start"], "right")]
            array["end"] += self._removed[np.searchsorted(self._joints, array["end"])]
            records = array.tobytes()
        return shifted(records, self._start) if self._start else records

    def joined(self) -> "Excerpt":
        """Return the excerpt with its wrapped lines joined: itself, if it has none."""
        if not (has_lines(self.text) and re.search(_WRAP, self.text)):
            return self
        return Excerpt(self.text, self.bounds, True, self._start)

    def _join_lines(self) -> None:
        spans = (wrap.span() for wrap in re.finditer(_WRAP, self.text))
        starts, ends = np.fromiter(spans, (np.int64, 2)).T
        if not len(starts):
            return
        self._removed = offsets_of(ends - starts)  # before each joint, and then in all
        self._joints = starts - self._removed[:-1]
        self.text = unwrapped(self.text)
        rows = editable(self.bounds)
        for edge in ("start", "end"):
            rows[edge] -= self._removed[np.searchsorted(starts, rows[edge])]
        self.bounds = rows.tobytes()


def excerpts(source: str, bounds: Records, join_lines: bool) -> Iterable[Excerpt]:
    """Share out the rows of a text among excerpts, which are made as they are needed."""
    if len(source) <= EXCERPT:
        return (Excerpt(source, bounds, join_lines),)
    return (_cut_out(source, batch, join_lines) for _, batch in in_batches(bounds, EXCERPT))


def _cut_out(source: str, bounds: Records, join_lines: bool) -> Excerpt:
    start, end = int(view(bounds)["start"][0]), int(view(bounds)["end"][-1])
    return Excerpt(source[start:end], shifted(bounds, -start), join_lines, start)
