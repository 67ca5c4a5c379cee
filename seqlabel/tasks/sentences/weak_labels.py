"""Labels the gaps of raw paragraphs where the text itself leaves little doubt.

A paragraph's end is a boundary, and so is an end mark before a common sentence starter. How the
text uses each word tells starters, names and abbreviations apart. The gaps that remain are left
unlabelled, but a short paragraph counts as one sentence.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from seqlabel.corpus.passages import Paragraph
from seqlabel.text import gaps
from seqlabel.text.units import code_points

_SHORT = 100  # bytes
_REACH = 40  # characters on each side that a rule may look at

# For a text that is too small to show its own starters.
_STARTERS = (
    "This|These|That|Those|There|The|Then|They|Its?|He|She|We|Our|You|His|Her|Their|In|On|At|As|"
    "For|But|And|However|Thus|If|When|While|After|Although|So|What|Why|How|Here"
)
_WORD = r"[^\W\d_\u3000-\uffff]+(?:\.[^\W\d_\u3000-\uffff]+)*"
_ENDING = re.compile(
    rf"(?:(?P<word>{_WORD})|(?P<label>(?:^|[.:;?!] )\d+))?(?P<marks>[.?!]+[\"'”’)]*)$"
)
_OPENING = re.compile(rf"\s+[\"'“‘(]?(?:(?P<word>{_WORD})(?P<stop>\.)?|(?P<digit>\d))")
_ATTRIBUTION = re.compile(
    r"[^，。！？,.!?：:“”「」\"]{0,16}[说說道问問喊叫答想嚷][^，。！？,.!?：:“「\"]{0,4}(?P<then>.)"
)


def labelled(paragraphs: Sequence[Paragraph], join: bool) -> list[Paragraph]:
    """Gold paragraphs stay as they are. `join` pairs the raw ones, to learn from their ends."""
    usage = _Usage(each.text for each in paragraphs if each.is_raw)
    done: list[Paragraph] = []
    is_open = False
    for paragraph in paragraphs:
        if not paragraph.is_raw:
            done.append(paragraph)
        elif is_open:
            done[-1] += _label(paragraph.text, usage)
        else:
            done.append(_label(paragraph.text, usage))
        is_open = join and paragraph.is_raw and not is_open
    return done


class _Usage:
    def __init__(self, texts: Iterable[str]) -> None:
        self.total: Counter[str] = Counter()
        self.stopped: Counter[str] = Counter()
        self.within: Counter[str] = Counter()  # as written, after a word in lower case or a comma
        for text in texts:
            found = re.findall(rf"(?:(?<=(\w))|)({_WORD})(?=(\.\W)|)", text.lower() + " ")
            self.total.update(word for _, word, _ in found)
            self.stopped.update(word for before, word, stop in found if stop and not before)
            self.within.update(re.findall(rf"(?<=[a-z,] ){_WORD}", text))

    def is_abbreviation(self, word: str) -> bool:
        total, stopped = self.total[word.lower()], self.stopped[word.lower()]
        is_initial = len(word) == 1 and word.isupper()
        is_dotted = "." in word and max(map(len, word.split("."))) <= 2
        return (
            is_initial
            or is_dotted
            or (total >= (2 if len(word) <= 4 else 6) and stopped > 0.8 * total)
        )

    def is_ordinary(self, word: str) -> bool:
        total, stopped = self.total[word.lower()], self.stopped[word.lower()]
        return len(word) > 3 and "." not in word and total >= 3 and stopped < 0.5 * total

    def is_starter(self, word: str) -> bool:
        return bool(re.fullmatch(_STARTERS, word)) or (
            word.istitle() and self.within[word.lower()] >= 10 + 30 * self.within[word]
        )

    def is_name(self, word: str) -> bool:
        return word[0].isupper() and self.within[word.lower()] <= self.within[word]


def _label(text: str, usage: _Usage) -> Paragraph:
    codes = code_points(text)
    classes = gaps.classes_of(codes)
    is_short = len(text) < _SHORT and len(text.encode(errors="replace")) < _SHORT
    ends, unsure = [], []
    for gap in gaps.possible_ends(codes, classes):
        before, after = text[max(gap - _REACH, 0) : gap], text[gap : gap + _REACH]
        if {*b"h!"}.isdisjoint(classes[max(gap - 4, 0) : gap + 1]):
            is_end = _in_english(before, after, usage)
        else:
            opener = gaps.opener(codes, classes, gap)
            is_end = _in_chinese(before, after, text[max(opener - 1, 0) : opener])
        if is_end:
            ends.append(gap)
        elif is_end is None and not is_short:
            unsure.append(gap)
    return Paragraph(text, tuple(ends), tuple(unsure))


def _in_english(before: str, after: str, usage: _Usage) -> bool | None:
    ending, opening = _ENDING.search(before), _OPENING.match(after)
    if not ending or not opening:
        return None
    last, marks, first = ending["word"], ending["marks"], opening["word"]
    if ending["label"]:
        return None
    is_abbreviation = bool(last) and marks[0] == "." and usage.is_abbreviation(last)
    if first and not opening["stop"] and usage.is_starter(first):
        return True
    if first and first.islower():
        return False if is_abbreviation or marks != "." else None
    if is_abbreviation and marks == ".":
        return False if not first or opening["stop"] or usage.is_name(first) else None
    is_plain = (
        marks.count(".") == 1 and not is_abbreviation and (not last or usage.is_ordinary(last))
    )
    return True if first and is_plain else None


def _in_chinese(before: str, after: str, introduction: str) -> bool | None:
    """`introduction` is the character before the quote or bracket that closes at the gap."""
    body = before.rstrip("”’」』）》)\"'")
    mark, closers = body[-1:], before[len(body) :]
    if not closers:
        if mark == "…" or body.endswith(".."):
            return (
                False
                if body.rstrip("….")[-1:] == after[0] or "“" in before.rpartition("”")[2]
                else None
            )
        if mark in ".．" and body[-2:-1] < "\u3000" and body[-2:-1] not in ")%":
            return False if re.search(r"(^|[\s。；：;:])\d\d?$", body[:-1]) else None
        return "《" not in before.rpartition("》")[2] if mark in "。！？!?.．" else None
    if introduction in ("：", ":", "说", "道") or after.lstrip()[:1] in ("“", "「"):
        return True
    if introduction.isalnum():  # the quotation is a phrase of its sentence
        return None if mark == "。" else False
    if attribution := _ATTRIBUTION.match(after):
        return attribution["then"] in "：:" or (None if introduction in ("，", ",") else False)
    return True if mark == "。" or introduction in ("，", ",") else None
