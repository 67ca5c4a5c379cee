"""Cuts a sentence, or a line of code, that is too long for a passage.

kernel/within.c is the twin of the commonest case: by characters, with no overlap and no Chinese.
"""

import functools
import re
from typing import Any

from seqlabel.chunking.ruler import Ruler
from seqlabel.errors import OptionError, excerpt
from seqlabel.loading import shared
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.text.language import has_han
from seqlabel.text.records import pairs_of

# The end of a clause. A wide mark needs no space after it, unless it is in a number.
_CLAUSE = re.compile(
    r"""[,;:|—–，；：、。？！] (?: (?<=[，；：、。？！]) [”’）」』]*
                                  (?= \s | [^\W\d] | [“‘（「『《] | (?<!\d.)\d )
                              | (?<=[,;:|]) ["')”’]* (?=\s)
                              | (?<=[—–]) (?=\s|[^\W\d]) )""",
    re.VERBOSE,
)
_WORD = re.compile(r"\S+")
_PLAIN = re.compile("[!-~]*")  # each of these is a grapheme
_SPACES = re.compile(r"\s*")


def skip_space(text: str, offset: int) -> int:
    return found.end() if (found := _SPACES.match(text, offset)) else offset


def cut_within(ruler: Ruler, start: int, fresh: int, floor: int, stop: int) -> tuple[int, int]:
    """Return the end of a passage, at a clause, a word or a grapheme, and the start of the next.

    Args:
        start: where the passage starts.
        fresh: where it starts to differ from the passage before.
        floor: up to where it is known to fit; if that is past `fresh`, it may end there.
        stop: the end of the sentence after `floor`, which does not fit.
    """
    end = _cut(ruler, start, fresh, floor, stop)
    following = skip_space(ruler.text, end)
    if not ruler.overlap or end == floor:
        return end, following
    ends = _word_ends(ruler.text, start, ruler.horizon(following, stop))
    starts = [skip_space(ruler.text, each) for each in ends if each < end]
    needed = next((each for each in ends if each > end), stop)
    index = ruler.first_to_repeat(starts, 0, len(starts), end, needed)
    return end, starts[index] if index < len(starts) else following


def _cut(ruler: Ruler, start: int, fresh: int, floor: int, stop: int) -> int:
    text, end = ruler.text, floor
    for find_ends in (_clause_ends, _word_ends, _grapheme_ends):
        first = skip_space(text, end)
        ends = find_ends(text, first, ruler.horizon(first, stop))
        index = ruler.first_too_far(start, ends, 0, len(ends))
        stop = ends[index] if index < len(ends) else stop
        end = ends[index - 1] if index else end
        if index and (find_ends is not _clause_ends or ruler.is_half_full(start, end)):
            return end
        # What comes next will be whole in the next passage. A heading, though, stays with it.
        may_end = index or (end > fresh and find_ends is not _clause_ends)
        if may_end and ruler.fits(skip_space(text, end), stop):
            return end
    if end > fresh:
        return end
    if start < fresh:
        return fresh
    grapheme = _grapheme().match(text, first)[0]
    raise OptionError(
        f"size is {ruler.size}, but {excerpt(grapheme)}, at offset {first}, cannot be cut and has "
        f"the length {ruler.measure(first, first + len(grapheme))}. Expected a greater size."
    )


def _clause_ends(text: str, start: int, end: int) -> list[int]:
    return [mark.end() for mark in _CLAUSE.finditer(text, start, end)]


def _word_ends(text: str, start: int, end: int) -> list[int]:
    """Chinese is segmented, and no word is parted from the punctuation next to it."""
    if not has_han(window := text[start:end]):
        return [word.end() for word in _WORD.finditer(text, start, end) if word.end() < end]
    ends = [start + at for _, at in pairs_of(_segmenter().records(window)) if at < len(window)]
    return [at for at in ends if text[at].isspace() or text[at - 1 : at + 1].isalnum()]


def _grapheme_ends(text: str, start: int, end: int) -> list[int]:
    if _PLAIN.fullmatch(text, start, end):  # as a long URL is
        return list(range(start + 1, end))
    graphemes = _grapheme().finditer(text[start:end])
    ends = (start + each.end() for each in graphemes if not each[0][-1].isspace())
    return [at for at in ends if at < end]


@functools.cache
def _segmenter() -> SpanPredictor:
    segmenter = shared("zh-words-open").with_options(join_lines=True).predictor
    assert isinstance(segmenter, SpanPredictor)
    return segmenter


@functools.cache
def _grapheme() -> Any:
    """Flags are paired here, as `\\X` counts back to the start of their run for each one."""
    import regex

    return regex.compile(r"\p{GCB=RI}{2}(?![\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}])|\X")
