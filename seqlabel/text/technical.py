"""Marks technical tokens: names from code, product codes, dates, times and Chinese decimals.

The kernel's `mark_technical` has the same rules. These patterns run where there is no kernel.
"""

import functools
import re

from seqlabel import kernel
from seqlabel.text.marks import CUT, FREE, JOIN

_NUMERAL, _DIGIT = "[〇零一二两兩三四五六七八九十百千]", "[〇零一二三四五六七八九]"
_TOKEN = rf"""
      # A decimal. One digit needs a unit after it, or 一点一滴 would be one. 两点零五分 is a time.
      (?P<decimal> {_NUMERAL}{{1,12}} [点點]
        (?: {_DIGIT}{{2,}} (?! {_DIGIT} | [十分] ) | {_DIGIT} (?= [万萬亿億倍元米吨噸度级級] ) ) )
    | \d+ (?: [-/] \d+ ){{2,7}} (?!\w)  # 2024-03-15; but 10-20 is a range
    | \d\d? (?: :\d\d ){{1,2}} (?!\w)  # 09:30
    | (?: \d\w* (?= -[A-Za-z] | \.[a-z] | (?<=[A-Za-z]) [&'’] [A-Za-z] ) | [A-Za-z_]\w* )
      (?: (?: - | (?<!\d)\. | \.(?![A-Z]) | (?<=[A-Za-z]) [&'’] (?=[A-Za-z]) ) \w+ )*
      (?: (?<=[A-Za-z]) \+\+ \d* | (?<=\b[A-Za-z]) \# (?!\w) )?
    | \w+
"""


def mark_technical(text: str, marks: bytearray) -> None:
    """Join each technical token, and cut it from its neighbours. Only FREE marks change."""
    if kernel.native:
        kernel.native.mark_technical(text, marks)
        return
    for token in _pattern().finditer(text):
        start, end = token.span()
        if token.lastgroup or not token[0].isalnum():
            marks[start + 1 : end] = marks[start + 1 : end].replace(bytes([FREE]), bytes([JOIN]))
            # The model decides whether a unit belongs to a decimal, as it does for other numbers.
            for edge in () if token.lastgroup else (start, end):
                if edge < len(marks) and marks[edge] == FREE:
                    marks[edge] = CUT


@functools.cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN, re.VERBOSE | re.ASCII)
