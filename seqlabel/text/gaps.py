"""The places where a sentence may end. A gap is the offset just after its last character.

The rules are patterns over a string that has one letter for each character's class. The kernel
follows the same ones.
"""

import functools
import re
from collections.abc import Iterator

import numpy as np

from seqlabel import bundled
from seqlabel.arrays import Ints
from seqlabel.text.classes import assign

LOOK_BACK = 200  # for the bracket or quote that a closing one answers

# Ranges, each as its first and last character, and then single characters.
_RANGES = {
    "a": "AZ az ÀÖ Øö ø˿ Ͱԯ Ḁ῿ ＡＺ ａｚ",
    "0": "09",
    "h": "\u3040\u30ff \u3400\u4dbf \u4e00\u9fff \uf900\ufaff",
    "e": "\u2600\u27bf \u2194\u2195 \u2b1b\u2b1c \u2b50\u2b55 \u231a\u231b \u23e9\u23f3",
    "+": "⁴⁹",
    " ": "\t\x0c \x1c\x1f \u2000\u200a \u2028\u2029",
}
_SINGLES = {
    ".": ".?!…．‼⁇⁈⁉",  # may end a sentence
    "!": "。？！｡",  # may end one with no space after it
    "(": "({（“‘「『《〈【〔",
    ")": ")}）”’」』》〉】〕»",
    "[": "[［",
    "]": "]］",
    '"': "\"'＂*_`$",  # both open and close
    "+": "\u200b\ufeff¹²³⁰†‡",  # belongs to what is before it, as do those of tails.txt
    ",": ",，、；",
    ":": ":;：",
    "-": "-–",
    " ": " \x85\xa0\u1680\u202f\u205f\u3000",
    "n": "\n",
    "r": "\r",
}

_FOOTNOTE = rb"\[ [^\[\]]{1,20} \]"
_TAIL = rb"""(?: [.!e)+"\]] | %b
               | (?<=[a)"]\.) 0+ (?: [,-] 0+ )*  # the numbers of references, as in error.12,13
               | [\ rn]+ (?= e | [).] (?![a0]) ) )*""" % (_FOOTNOTE,)
_END = re.compile(rb"(?: [.!e] | :-?[()] (?=[\ rn]) )" + _TAIL, re.VERBOSE)
_SPACED_FOOTNOTE = re.compile(rb"[\ rn]+" + _FOOTNOTE + _TAIL, re.VERBOSE)
_PUNCTUATION = re.compile(rb"[^a0h rn]")
_IS_NOT_SPACE = bytes(kind not in b" rn" for kind in range(256))


@functools.cache
def character_classes() -> bytes:
    """The class of each character of the first two planes; `_` where no rule names it."""
    table = bytearray(b"_" * 0x20000)
    table[0x1F000:0x1FB00] = b"e" * 0xB00
    for kind, ranges in _RANGES.items():
        assign(table, ord(kind), ranges)
    assign(table, ord("+"), " ".join(bundled.table("tails.txt")))
    for kind, characters in _SINGLES.items():
        for character in characters:
            table[ord(character)] = ord(kind)
    return bytes(table)


def classes_of(codes: Ints) -> bytes:
    """Past the table lie Han characters, and then the tags that flags are spelt with."""
    table = np.frombuffer(character_classes(), np.uint8)
    classes = table.take(codes, mode="clip")
    beyond = codes >= len(table)
    classes[beyond] = np.where(codes[beyond] < 0xE0000, ord("h"), ord("+"))
    return classes.tobytes()


def possible_ends(codes: Ints, classes: bytes) -> Iterator[int]:
    """In a paragraph: after an end mark and all that goes with it, such as closing quotes."""
    end = 0
    while run := _END.search(classes, end):
        start, end = run.span()
        while classes[end : end + 1] in (b" ", b"r", b"n"):
            yield end
            if not (footnote := _SPACED_FOOTNOTE.match(classes, end)):
                break
            start, end = footnote.span()
        else:
            if end < len(classes) and _needs_no_space(codes, classes, start, end):
                yield end - (classes[end - 1] == ord('"') and _opens(codes, classes, end - 1))


def after_punctuation(codes: Ints, classes: bytes) -> Iterator[int]:
    return (mark.end() for mark in _PUNCTUATION.finditer(classes, 0, len(classes) - 1))


def after_any(codes: Ints, classes: bytes) -> Iterator[int]:
    is_ink = np.frombuffer(classes[:-1].translate(_IS_NOT_SPACE), bool)
    return iter((np.flatnonzero(is_ink) + 1).tolist())


def opener(codes: Ints, classes: bytes, gap: int) -> int:
    """Where the quote or bracket that closes just before `gap` opened, or 0."""
    depth = 0
    if classes[gap - 1] in b')"':
        for index in range(gap - 1, max(gap - 1 - LOOK_BACK, 0), -1):
            if classes[gap - 1] == ord('"'):
                if index < gap - 1 and codes[index] == codes[gap - 1]:
                    return index
            elif not (depth := depth + (classes[index] == ord(")")) - (classes[index] == ord("("))):
                return index
    return 0


def _needs_no_space(codes: Ints, classes: bytes, start: int, end: int) -> bool:
    run, before, after = classes[start:end], classes[start - 1 : start], classes[end : end + 1]
    is_chinese = b"h" in before + after and (b"." in run or b"[" in run)
    is_suffix = ord("a") <= codes[end] <= ord("z")  # of a file's name, say
    return after not in b",:" and (b"!" in run or (is_chinese and not is_suffix))


def _opens(codes: Ints, classes: bytes, position: int) -> bool:
    """Chinese sets no space to tell by, so count the quotes back to one that follows a colon."""
    is_open = False
    for index in range(position - 1, max(position - LOOK_BACK, 0) - 1, -1):
        if codes[index] == codes[position]:
            is_open = not is_open
            if classes[index - 1 : index] == b":":
                break
    return not is_open
