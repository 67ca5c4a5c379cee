"""Pairs the quotes and brackets of a paragraph."""

import re
from collections.abc import Iterator

MAX_QUOTATION = 2000  # characters; a quote or bracket that is open for longer is a stray one

_CLOSERS = dict(zip("(（[［【〔《〈“‘「『«", ")）]］】〕》〉”’」』»", strict=True))
_OPENING = r"""(?<![\w.,?!)\]])["'](?=\S)|(?<=[\u3400-\u9fff])\""""
_APOSTROPHE = r"(?<=[A-Za-z])['’](?=[A-Za-z])"
_MARKS = re.escape("".join([*_CLOSERS, *_CLOSERS.values(), "\"'"]))
_MARK = re.compile(rf"(?!{_APOSTROPHE})(?:(?P<opening>{_OPENING})|[{_MARKS}])")


def quotations(
    text: str, start: int, end: int, with_open: bool = False
) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each opening quote or bracket of `text[start:end]` and of the one that
    closes it. A mark with no partner is passed over, unless further text could close it and
    `with_open` is true: then it is paired with `end`."""
    opened: dict[str, list[int]] = {}  # offsets, by the mark that would close them
    for found in _MARK.finditer(text, start, end):
        mark, offset = found[0], found.start()
        waiting = opened.get(mark)
        is_near = waiting and offset - waiting[-1] <= MAX_QUOTATION
        follows_space = text[offset - 1 : offset].isspace()
        if waiting and is_near and not (found["opening"] and follows_space):
            yield waiting.pop(), offset
        elif mark in _CLOSERS:
            opened.setdefault(_CLOSERS[mark], []).append(offset)
        elif found["opening"]:
            opened[mark] = [offset]
    if with_open:
        offsets = (offset for waiting in opened.values() for offset in waiting)
        yield from ((offset, end) for offset in offsets if end - offset <= MAX_QUOTATION + 1)
