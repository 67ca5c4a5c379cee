"""Marks what no model may cut.

The rules are in `patterns`. The kernel applies those for plain text (Han, common punctuation,
letters and numbers) from a table of character classes, and leaves the patterns only the few
stretches that hold anything else.
"""

import functools

from seqlabel import kernel
from seqlabel.text.classes import assign
from seqlabel.text.marks import UNSURE

# The classes of `kernel/marks.c`.
HARD, PLAIN, BLANK, LETTER, DIGIT, POINT, COMMA, WIDE_COMMA, PERCENT, COLON = range(10)

# Ranges, each as its first and last character. A later range overrides an earlier one.
_RANGES = (
    (PLAIN, "\u3400\u4dbf \u4e00\u9fff ！／ ：＠ ［｀ ｛･ !? [` {~ 、。 〇】 〔〗 ‐‧ ′※ Ⅰⅻ ①⑳ ─━"),
    (PLAIN, "·· ・・ °± ×× ÷÷ ℃℃ ←↓ ∶∶ ≤≥ ■□ ▲△ ▼▽ ◆◇ ●● ㎎㏕"),
    (LETTER, "AZ az ＡＺ ａｚ ÀÖ Øö øɏ ΑΡ Σω Ая ぁゖ ァヺ"),
    (DIGIT, "09 ０９"),
    (BLANK, "\t\r \x1c\x1f \u2000\u200a \u2028\u2029"),
)
_SINGLES = {POINT: ".．", COMMA: ",", WIDE_COMMA: "，", PERCENT: "%％‰‱", COLON: ":"}
_SINGLES[BLANK] = " \x85\xa0\u1680\u202f\u205f\u3000"  # no white space may be HARD


@functools.cache
def character_classes() -> bytes:
    """The class of each character of the Basic Multilingual Plane."""
    table = bytearray(0x10000)
    for kind, ranges in _RANGES:
        assign(table, kind, ranges)
    for kind, characters in _SINGLES.items():
        for character in characters:
            table[ord(character)] = kind
    return bytes(table)


def protect(text: str) -> bytearray:
    """The marks of `text` before any model has seen it."""
    native = kernel.native
    marks = native.mark(text, character_classes()) if native else bytearray([UNSURE]) * len(text)
    if UNSURE in marks:
        settle(text, marks)
    return marks


def settle(text: str, marks: bytearray) -> None:
    """Replace the UNSURE marks."""
    from seqlabel.text import patterns  # slow to import, and most text never needs it

    patterns.settle(text, marks)
