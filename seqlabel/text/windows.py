"""Windows of characters or tokens round the gaps of paragraphs.

The units are found once, and a window is only the numbers of its units, so that any number of
windows can be had without copying the text for each.
"""

import dataclasses
import functools
import itertools
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.options import between, one_of
from seqlabel.text import gaps, layout, screen
from seqlabel.text.markup import sketch_of
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units, code_points

EDGE = "\0"  # the unit that a window sees past a paragraph's ends
STRUCTURE = "structure"  # the gaps after end marks, and those of `layout.unmarked_gaps` too

FINDERS: dict[str, Callable[[Ints, bytes], Iterator[int]]] = {
    "ends": gaps.possible_ends,
    STRUCTURE: gaps.possible_ends,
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
    screen: float = between(0.0, 30.0, default=0.0)  # the logit at which a screen settles a gap
    marked_screen: float = between(0.1, 10.0, default=1.5)  # its factor after an end mark
    blend: float = between(0.0, 1.0, default=0.0)  # the screen's share of the other gaps' logits
    min_unmarked: float = between(-30.0, 30.0, default=-1.5)  # the least logit with no end mark
    sequence: bool = False  # the encoder reads runs of units, and a window is only their margin

    @property
    def size(self) -> int:
        return self.opener + self.before + self.after

    @property
    def focus(self) -> int:
        """The place of the unit before the gap."""
        return self.opener + self.before - 1

    @property
    def has_structure(self) -> bool:
        return self.at == STRUCTURE

    @property
    def has_screen(self) -> bool:
        return self.has_structure and self.screen > 0


@dataclass(frozen=True)
class Windows:
    """Offsets are those of the paragraphs laid end to end, with an EDGE after each."""

    options: WindowOptions
    codes: Ints  # [character]
    units: Units  # a sequence for each paragraph, its EDGE included
    firsts: Ints  # [unit], its offset
    bounds: Ints  # where each paragraph starts, and then where one more would
    gaps: Ints  # [gap]
    is_marked: Bools  # [gap], false for those that only `layout.unmarked_gaps` finds

    @classmethod
    def of(
        cls, paragraphs: Sequence[str], options: WindowOptions, normaliser: Normaliser
    ) -> "Windows":
        """No paragraph is empty, or starts or ends with white space."""
        raw = code_points(EDGE.join(paragraphs) + EDGE)
        bounds = offsets_of(np.array([len(paragraph) + 1 for paragraph in paragraphs]))
        marked, unmarked = _find_gaps(raw, bounds, options)

        # A run of white space counts as one space.
        normalised = normaliser.table[raw]
        is_space = normalised == ord(" ")
        is_kept = ~(is_space & np.roll(is_space, 1))
        begins, sizes = is_kept, None
        if options.unit == "token":
            begins = _token_starts(normalised, bounds[:-1], unmarked) & is_kept
            sizes = np.diff(np.flatnonzero(begins[is_kept]), append=is_kept.sum())
            if FINDERS[options.at] is not gaps.possible_ends:  # the others look inside tokens
                marked = marked[begins[marked]]
        firsts = np.flatnonzero(begins)
        lengths = np.diff(np.searchsorted(firsts, bounds))
        units = Units(raw[is_kept], normalised[is_kept], lengths, sizes)
        kinds = np.zeros(len(raw), np.int8)
        kinds[unmarked], kinds[marked] = 1, 2
        places = np.flatnonzero(kinds)
        return cls(options, raw, units, firsts, bounds, places, kinds[places] == 2)

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    def only(self, chosen: Ints | Bools) -> "Windows":
        """Return the windows of some of the gaps."""
        return dataclasses.replace(self, gaps=self.gaps[chosen], is_marked=self.is_marked[chosen])

    def units_at(self, chosen: Ints) -> Ints:
        """[window, place]: the units of the windows of some gaps."""
        options = self.options
        numbers = self.nexts[chosen, None] + np.arange(-options.before, options.after)
        if options.opener:
            numbers = np.column_stack([self._openers[chosen] - 1, numbers])
        offsets = self.units.offsets
        paragraph = np.searchsorted(self.starts, self.gaps[chosen], side="right")[:, None]
        first, edge = offsets[paragraph - 1], offsets[paragraph] - 1
        return np.where((numbers < first) | (numbers > edge), edge, numbers)

    @functools.cached_property
    def facts(self) -> Ints:
        """[gap, place]: the facts of layout, as many as a window has places for, and then 0."""
        facts = np.zeros((len(self.gaps), max(self.options.size, layout.FACTS)), np.uint8)
        if self.options.has_structure and len(facts):
            facts[:, : layout.FACTS] = [
                layout.facts_of(sketch, gap)
                for _, codes, own in self._by_paragraph()
                for sketch in [sketch_of(codes)]
                for gap in own
            ]
        return facts[:, : self.options.size]

    @property
    def margins(self) -> Floats:
        """[gap]: how far from 0 a screen's logit must be to settle it."""
        return np.where(self.is_marked, self.options.marked_screen, 1.0) * self.options.screen

    def screen_keys(self) -> Ints:
        return screen.keys_of(self.codes, self.bounds, self.gaps)

    @functools.cached_property
    def nexts(self) -> Ints:
        """[gap]: the first unit after it."""
        return np.searchsorted(self.firsts, self.gaps)

    @functools.cached_property
    def _openers(self) -> Ints:
        """[gap]: the unit of the quote or bracket that closes there; or else, with structure, of
        a bracket that is open there; or else the paragraph's first."""
        found = []
        for start, codes, own in self._by_paragraph():
            classes = gaps.classes_of(codes)
            sketch = sketch_of(codes) if self.options.has_structure else b""
            found += [
                start
                + (gaps.opener(codes, classes, gap) or max(layout.open_bracket(sketch, gap), 0))
                for gap in own
            ]
        return np.searchsorted(self.firsts, np.array(found, np.int64), side="right") - 1

    def _by_paragraph(self) -> Iterator[tuple[int, Ints, list[int]]]:
        """Yield the start, the characters and the gaps of each paragraph that has any gap."""
        cuts = itertools.pairwise(np.searchsorted(self.gaps, self.bounds).tolist())
        for (start, end), (first, last) in zip(
            itertools.pairwise(self.bounds.tolist()), cuts, strict=True
        ):
            if last > first:
                yield start, self.codes[start : end - 1], (self.gaps[first:last] - start).tolist()


def _find_gaps(codes: Ints, bounds: Ints, options: WindowOptions) -> tuple[Ints, Ints]:
    """Return the gaps that the recipe's finder gives, and those of structure."""
    classes = gaps.classes_of(codes)
    sketch = sketch_of(codes) if options.has_structure else b""
    marked, unmarked = array("q"), array("q")  # a list would take five times the memory
    for start, end in zip(bounds.tolist(), (bounds[1:] - 1).tolist(), strict=False):
        own = sketch[start:end]
        marker_end = layout.marker_end(own)
        found = FINDERS[options.at](codes[start:end], classes[start:end])
        marked.fromlist([start + gap for gap in found if gap > marker_end])
        unmarked.fromlist([start + gap for gap in layout.unmarked_gaps(own) if gap > marker_end])
    return np.frombuffer(marked, np.int64), np.frombuffer(unmarked, np.int64)


def _token_starts(codes: Ints, paragraph_starts: Ints, cuts: Ints) -> Bools:
    """A token is a word (letters and digits, with inner full stops and apostrophes), a Han
    character, or a run of any other one character. It takes the space before it along. A full stop
    before one of `cuts` is not an inner one."""
    lower = codes | 0x20
    is_alnum = (lower >= ord("a")) & (lower <= ord("z")) | (codes == ord("0"))
    is_link = (codes == ord(".")) | (codes == ord("'"))
    is_link[cuts - 1] = False
    is_word = is_alnum | is_link & np.roll(is_alnum, 1) & np.roll(is_alnum, -1)
    previous = np.roll(codes, 1)
    repeats = (codes == previous) & (codes < 0x3400) & (codes != 0)
    begins = ~(is_word & np.roll(is_word, 1) | repeats | (previous == ord(" ")))
    begins[paragraph_starts] = True
    return begins  # type: ignore[no-any-return]
