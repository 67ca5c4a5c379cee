"""The rules for protected runs, as patterns. Each runs in time linear in the text."""

import regex

from seqlabel.text.marks import CUT, FREE, JOIN, SPACE, UNSURE, isolate, join

FLAGS = regex.VERSION1 | regex.VERBOSE

_SPACE = r"[\s\x1c-\x1f]"  # as str.isspace
_ALNUM = r"[[\p{L}\p{Nd}]--\p{Han}--\p{Extended_Pictographic}]"
_TAIL = r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]"
_KEYCAP = r"[0-9#*]\ufe0f?\u20e3"
_LINK = r"(?: (?<=\d)[.．](?=\d) | (?<=\d),(?=\d{3}(?!\d)) )"

# Consumes the text from one grapheme boundary to the next. Flags are paired here rather than by
# \X, which counts back to the start of their run for each one.
_ATOM = regex.compile(
    rf"""
      (?P<space> {_SPACE}+ )
    | (?P<plain> [\u4e00-\u9fff]+ (?!{_TAIL}) )
    | (?P<emoji> \p{{GCB=Regional_Indicator}}{{1,2}} {_TAIL}*
               | (?= \p{{Extended_Pictographic}} | \p{{Emoji_Modifier}} | {_KEYCAP} ) \X )
    | (?P<run> (?: (?={_ALNUM}) (?!{_KEYCAP}) \X | {_LINK} (?!{_KEYCAP}) )++
               (?: (?<=\d) (?=[%％‰‱]) \X )? )
    | (?P<comma> (?<=\d) ， (?=\d) )
    | \X
    """,
    FLAGS,
)

_LABEL = rf"[{_ALNUM}_\-]{{1,63}}+"
_HOST = rf"(?: {_LABEL} \. ){{1,8}}"
_PATH_CHARACTER = rf"[{_ALNUM}\-._~:/?\#@!$&'*+,;=%|]"
_BRACKETS = rf"(?: \( {_PATH_CHARACTER}*+ \) | \[ {_PATH_CHARACTER}*+ \] )"
# Chinese ends a URL, and so does the punctuation of the sentence round it.
_PATH = rf"(?: [.,;:!?'*]{{0,8}}+ (?: (?![.,;:!?'*]) {_PATH_CHARACTER} | {_BRACKETS} ) )++"
_DOMAINS = "com|org|net|edu|gov|mil|int|info|biz|io|ai|app|dev|cn|hk|tw|sg|jp|kr|uk|de|fr|ru|cc|tv"

ADDRESS = rf"""
    (?<!{_ALNUM}) (?={_ALNUM}|_)
    (?: [A-Za-z0-9][A-Za-z0-9+]{{0,31}}+ :// {_PATH}
      | (?:mailto:)? [{_ALNUM}._%+\-]{{1,64}}+ @ {_HOST} {_LABEL}
      | (?: (?i:www) \. {_HOST} (?=[A-Za-z]) {_LABEL} | {_HOST} (?i:{_DOMAINS}) (?!{_ALNUM}) )
        (?: :\d{{1,5}} (?!\d) )? (?: (?=[/?\#]) {_PATH} )? )
"""
_ADDRESS = regex.compile(ADDRESS, FLAGS)

_SPACES = regex.compile(_SPACE + "+")

# No rule looks past a Han character or white space, so each stretch between two is marked alone.
_BARRIER = rf"[\u4e00-\u9fff]|{_SPACE}"
_NEXT_BARRIER = regex.compile(_BARRIER)
_PREVIOUS_BARRIER = regex.compile(_BARRIER, regex.REVERSE)


def settle(text: str, marks: bytearray) -> None:
    """Mark afresh each stretch that holds an UNSURE mark."""
    unsure = marks.find(UNSURE)
    while unsure >= 0:
        before = _PREVIOUS_BARRIER.search(text, 0, unsure)
        start = before.start() if before else 0
        after = _NEXT_BARRIER.search(text, _end_of_unsure(marks, unsure))
        end = after.end() if after else len(text)
        # The barrier before the stretch keeps the mark that its own left side gave it.
        first = 1 if before else 0
        marks[start + first : end] = match(text[start:end])[first:]
        unsure = marks.find(UNSURE, end)


def match(text: str) -> bytearray:
    """The marks of `text`, by the patterns alone."""
    marks = bytearray([FREE]) * len(text)
    for atom in _ATOM.finditer(text):
        if atom.lastgroup in ("emoji", "comma"):
            isolate(marks, *atom.span())
        elif atom.lastgroup not in ("plain", "space"):
            join(marks, *atom.span())
    for address in _ADDRESS.finditer(text):
        start, end = address.span()
        while marks[start] == JOIN:
            start -= 1
        while end < len(text) and marks[end] == JOIN:
            end += 1
        isolate(marks, start, end)
    if text:
        marks[0] = CUT
    for space in _SPACES.finditer(text):
        start, end = space.span()
        marks[start:end] = bytes([SPACE]) * (end - start)
        if end < len(text):
            marks[end] = CUT
    return marks


_SURE = regex.compile(b"[^%c]" % UNSURE)


def _end_of_unsure(marks: bytearray, start: int) -> int:
    sure = _SURE.search(marks, start)
    return sure.start() if sure else len(marks)
