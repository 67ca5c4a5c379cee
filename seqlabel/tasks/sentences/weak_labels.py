"""Labels the gaps of raw paragraphs where the text itself leaves little doubt.

A paragraph's end is a boundary, and so is an end mark before a common sentence starter. How the
text uses each word tells starters, names and abbreviations apart. The gaps that remain are left
unlabelled, but a short paragraph counts as one sentence.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from seqlabel.corpus.snippets import Paragraph
from seqlabel.text import gaps, layout, markup
from seqlabel.text.units import code_points

_SHORT = 100  # bytes
_WRAPPED = 56  # characters of a line that may be full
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
_INTRODUCING = ("e.g", "i.e", "cf", "vs", "v", "viz")  # what follows them may have any capital
_UNSPACED = re.compile(r"(?<![^\s\"“])([A-Za-z]+)[.?!]\|([A-Z][a-z]*)(?=[\s,'’])")
_CODE = re.compile(r"\s+(?:`|\*\*?[A-Z]|\[[A-Z`]|:[a-z]+:)")
_OPENING = re.compile(rf"\s+[\"'“‘(]?(?:(?P<word>{_WORD})(?P<stop>\.)?|(?P<digit>\d))")
_ATTRIBUTION = re.compile(
    r"[^，。！？,.!?：:“”「」\"]{0,16}[说說道问問喊叫答想嚷][^，。！？,.!?：:“「\"]{0,4}(?P<then>.)"
)


def labelled(
    paragraphs: Sequence[Paragraph], join: bool, structure: bool = True
) -> list[Paragraph]:
    """Label raw paragraphs, and leave gold ones as they are. `join` pairs the raw ones, to learn
    from their ends. `structure` adds the rules for markers, code, examples and unmarked gaps."""
    usage = _Usage(each.text for each in paragraphs if each.is_raw)
    done: list[Paragraph] = []
    is_open = False
    for paragraph in paragraphs:
        if not paragraph.is_raw:
            done.append(paragraph)
        elif is_open:
            done[-1] += _label(paragraph, usage, structure)
        else:
            done.append(_label(paragraph, usage, structure))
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


def _label(paragraph: Paragraph, usage: _Usage, structure: bool) -> Paragraph:
    """Label the gaps within each block of a raw paragraph. Most paragraphs are one block."""
    text, ends = paragraph.text, list(paragraph.ends)
    unsure: list[int] = []
    for start, end in itertools.pairwise([0, *paragraph.ends, len(text)]):
        block = text[start:end].lstrip()
        for gap, is_end in _verdicts(block, usage, structure):
            if is_end is not False:
                (ends if is_end else unsure).append(end - len(block) + gap)
    return Paragraph(text, tuple(sorted(ends)), tuple(sorted(unsure)))


def _verdicts(text: str, usage: _Usage, structure: bool) -> Iterator[tuple[int, bool | None]]:
    """Yield gaps with whether they are ends, or None. Any other gap is not an end."""
    codes = code_points(text)
    classes, sketch = gaps.classes_of(codes), markup.sketch_of(codes)
    is_short = len(text) < _SHORT and len(text.encode(errors="replace")) < _SHORT
    marker_end = layout.marker_end(sketch) if structure else 0
    marked = [gap for gap in gaps.possible_ends(codes, classes) if gap > marker_end]
    for gap in marked:
        before, after = text[max(gap - _REACH, 0) : gap], text[gap : gap + _REACH]
        if {*b"h!"}.isdisjoint(classes[max(gap - 4, 0) : gap + 1]):
            is_end = _in_english(before, after, usage, structure)
        else:
            opener = gaps.opener(codes, classes, gap)
            is_end = _in_chinese(before, after, text[max(opener - 1, 0) : opener])
        yield gap, False if is_end is None and is_short and "\n" not in text else is_end
    if not structure:
        return

    for mark in re.finditer(rb"a[.?!](?=A)", sketch):
        gap = mark.end()
        words = _UNSPACED.search(f"{text[max(gap - _REACH, 0) : gap]}|{text[gap : gap + _REACH]}")
        if words and usage.is_ordinary(words[1]) and usage.is_starter(words[2]):
            yield gap, None
    is_marked = set(marked)
    for line_end in re.finditer(rb"[^ rn](?= *[rn])", sketch):
        if (gap := line_end.end()) not in is_marked and not _is_wrapped(sketch, gap):
            yield gap, None


def _is_wrapped(sketch: bytes, gap: int) -> bool:
    """Tell whether a line that has no end mark plainly goes on in the next."""
    line, following = layout.line_to(sketch, gap), layout.next_line(sketch, gap)
    assert following
    last, first = sketch[gap - 1 : gap], sketch[following.body : following.body + 1]
    if following.marker or line.marker == markup.Marker.RULE or b"   " in sketch[line.body : gap]:
        return False
    if b"h" in (last, first):
        return last != b":"
    return gap - line.start > (_WRAPPED // 2 if first == b"a" else _WRAPPED) and last not in b":>"


def _in_english(before: str, after: str, usage: _Usage, structure: bool) -> bool | None:
    ending, opening = _ENDING.search(before), _OPENING.match(after)
    is_before_code = structure and _CODE.match(after)
    if is_before_code and ending and ending["word"] and usage.is_ordinary(ending["word"]):
        return ending["marks"] == "." or None
    if not ending or not opening:
        return None
    last, marks, first = ending["word"], ending["marks"], opening["word"]
    if ending["label"]:
        return None
    if structure and last in _INTRODUCING:
        return False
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
