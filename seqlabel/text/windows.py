"""Windows of characters or tokens round the gaps of paragraphs.

The units are found once, and a window is only the numbers of its units, so that any number of
windows can be had without copying the text for each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Ints, offsets_of
from seqlabel.options import between, one_of
from seqlabel.text import gaps
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units, code_points

EDGE = "\0"  # the unit that a window sees past a paragraph's ends

FINDERS: dict[str, Callable[[Ints, bytes], Iterator[int]]] = {
    "ends": gaps.possible_ends,
    "punctuation": gaps.after_punctuation,
    "every": gaps.after_any,
}


@dataclass(frozen=True)
class WindowOptions:
    unit: str = one_of(("char", "token"), default="token")
    at: str = one_of(FINDERS, default="ends")
    before: int = between(1, 127, default=4)
    after: int = between(0, 127, default=3)
    opener: bool = False  # also the unit before a quote or bracket that has just closed

    @property
    def size(self) -> int:
        return self.opener + self.before + self.after

    @property
    def focus(self) -> int:
        """The place of the unit before the gap."""
        return self.opener + self.before - 1


@dataclass(frozen=True)
class Windows:
    """Offsets are those of the paragraphs laid end to end, with an EDGE after each."""

    options: WindowOptions
    units: Units  # a sequence for each paragraph, its EDGE included
    starts: Ints  # [paragraph]
    gaps: Ints  # [gap]
    nexts: Ints  # [gap], the first unit after it
    openers: Ints  # [gap], the unit of the quote or bracket that closes there, or else 0

    @classmethod
    def of(
        cls, paragraphs: Sequence[str], options: WindowOptions, normaliser: Normaliser
    ) -> "Windows":
        """No paragraph is empty, or starts or ends with white space."""
        raw = code_points(EDGE.join(paragraphs) + EDGE)
        classes = gaps.classes_of(raw)
        bounds = offsets_of(np.array([len(paragraph) + 1 for paragraph in paragraphs]))
        found, openers = [], []
        for start, end in zip(bounds.tolist(), (bounds[1:] - 1).tolist(), strict=False):
            paragraph = raw[start:end], classes[start:end]
            for gap in FINDERS[options.at](*paragraph):
                found.append(start + gap)
                openers.append(start + gaps.opener(*paragraph, gap) if options.opener else 0)

        # A run of white space counts as one space.
        normalised = normaliser.table[raw]
        is_space = normalised == ord(" ")
        is_kept = ~(is_space & np.roll(is_space, 1))
        begins = (
            _token_starts(normalised, bounds[:-1]) & is_kept if options.unit == "token" else is_kept
        )
        firsts = np.flatnonzero(begins)
        sizes = None
        if options.unit == "token":
            sizes = np.diff(np.flatnonzero(begins[is_kept]), append=is_kept.sum())
        lengths = np.diff(np.searchsorted(firsts, bounds))
        units = Units(raw[is_kept], normalised[is_kept], lengths, sizes)

        places = np.array(found, np.int64)
        nexts = np.searchsorted(firsts, places)
        if options.unit == "token" and options.at != "ends":  # which may lie inside a token
            is_between = firsts[nexts] == places
            places, nexts = places[is_between], nexts[is_between]
            openers = np.array(openers, np.int64)[is_between].tolist()
        opener_units = np.searchsorted(firsts, np.array(openers, np.int64), side="right") - 1
        return cls(options, units, bounds[:-1], places, nexts, opener_units)

    def units_at(self, chosen: Ints) -> Ints:
        """[window, place]: the units of the windows of some gaps."""
        options = self.options
        numbers = self.nexts[chosen, None] + np.arange(-options.before, options.after)
        if options.opener:
            numbers = np.column_stack([self.openers[chosen] - 1, numbers])
        bounds = self.units.offsets
        paragraph = np.searchsorted(self.starts, self.gaps[chosen], side="right")[:, None]
        first, edge = bounds[paragraph - 1], bounds[paragraph] - 1
        return np.where((numbers < first) | (numbers > edge), edge, numbers)


def _token_starts(codes: Ints, paragraph_starts: Ints) -> Bools:
    """A token is a word (letters and digits, with inner full stops and apostrophes), a Han
    character, or a run of any other one character. It takes the space before it along."""
    lower = codes | 0x20
    is_alnum = (lower >= ord("a")) & (lower <= ord("z")) | (codes == ord("0"))
    is_link = (codes == ord(".")) | (codes == ord("'"))
    is_word = is_alnum | is_link & np.roll(is_alnum, 1) & np.roll(is_alnum, -1)
    previous = np.roll(codes, 1)
    repeats = (codes == previous) & (codes < 0x3400) & (codes != 0)
    begins = ~(is_word & np.roll(is_word, 1) | repeats | (previous == ord(" ")))
    begins[paragraph_starts] = True
    return begins  # type: ignore[no-any-return]
