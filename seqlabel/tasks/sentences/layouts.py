"""Lays gold paragraphs out as documents are: wrapped, in lists, under headings and as chat.

A corpus of sentences has no line ends, so without this a network would learn nothing of them.
"""

import random
import re
from collections.abc import Sequence

import numpy as np

from seqlabel.corpus.snippets import Paragraph
from seqlabel.tasks.sentences.noise import without_article
from seqlabel.tasks.sentences.phrases import StructurePhrases
from seqlabel.text.language import is_chinese

_HEADING = 70  # characters at most
_END = "\0"  # stands after each sentence while lines are made
_FINAL_MARK = re.compile(r"(?<=\w\w)[.。]$")
# What is kept on one line: a Han character with the marks after it, or else a run with no space.
_PIECE = re.compile(r"\s*(?:[\u3400-\u9fff][^\w\s“（《(]*|[^\s\u3400-\u9fff]+)")


def laid_out(
    paragraphs: Sequence[Paragraph], share: float, generator: np.random.Generator
) -> list[Paragraph]:
    """Give a layout to a little more than `share` of the paragraphs that are on one line."""
    layouts = _Layouts(paragraphs, random.Random(int(generator.integers(2**63))))
    done = []
    for paragraph in paragraphs:
        is_plain = not paragraph.unsure and not re.search(f"[\n\r{_END}]", paragraph.text)
        chance = 2.5 * share if is_chinese(paragraph.text[:40]) else 1.3 * share
        is_changed = is_plain and layouts.draw.random() < chance
        done.append(layouts.any(paragraph) if is_changed else paragraph)
    return done


class _Layouts:
    """Each layout returns a text with `_END` after each sentence but the last."""

    def __init__(self, paragraphs: Sequence[Paragraph], draw: random.Random) -> None:
        self.draw, self.phrases = draw, StructurePhrases(paragraphs, draw)
        self.headings: dict[bool, list[str]] = {False: [], True: []}  # by whether they are Chinese
        for each in paragraphs:
            if not each.ends and re.fullmatch(rf"[^\W\da-z][^\n.:]{{0,{_HEADING}}}\w", each.text):
                self.headings[is_chinese(each.text)].append(each.text)

    def any(self, paragraph: Paragraph) -> Paragraph:
        weights = {
            self.wrapped: 7,
            self.broken: 6 if is_chinese(paragraph.text[:40]) else 3,
            self.listed: 3,
            self.headed: 3,
            self.chat: 1.5,
            self.tabled: 0.3,
            self.entries: 0.4,
            self.unspaced: 2,
            self.unmarked: 1,
        }
        [layout] = self.draw.choices(list(weights), list(weights.values()))
        pieces = layout(paragraph.sentences).strip().split(_END)
        ends = np.cumsum([len(each) for each in pieces[:-1]], dtype=int)
        return Paragraph("".join(pieces), tuple(ends.tolist()))

    def wrapped(self, sentences: list[str]) -> str:
        margin = self.spelled("margin") if self.draw.random() < 0.25 else ""
        return margin + self.wrap(_running(sentences), self.width(), margin)

    def broken(self, sentences: list[str]) -> str:
        """Break a short text at one place, often within a name."""
        text = _running(sentences[:2])
        if self.draw.random() < 0.5:
            least = 3 if is_chinese(text) else 5
            text = self.fragment(sentences[0], least, 10) + self.draw.choice(["", "", text[-1]])
        starts = [piece.start() for piece in _PIECE.finditer(text)][1:]
        names = [name.end() for name in re.finditer(r" [A-Z][a-z]+(?= [A-Z])", text)]
        if not starts:
            return text
        at = self.draw.choice(
            names if names and self.draw.random() < 0.5 else starts[len(starts) // 5 :]
        )
        return f"{text[:at]}\n{text[at:].lstrip()}"

    def listed(self, sentences: list[str]) -> str:
        chinese = is_chinese(sentences[0])
        bullet = self.spelled("chinese-bullet" if chinese else "bullet")
        labels = self.phrases.any("numerals" if chinese else "labels").split()
        if self.draw.random() < 0.5:
            ending = self.draw.choice(
                ["", "", "", "，" if chinese else ",", "；" if chinese else ";"]
            )
            sentences = [self.fragment(each, 1, 14) + ending for each in sentences]
            if ending or self.draw.random() < 0.2:
                sentences = [each[0].lower() + each[1:] for each in sentences]
        lines = []
        if len(sentences) > 2 and self.draw.random() < 0.3:
            lines.append(
                _FINAL_MARK.sub(self.draw.choice(":：" if chinese else ":."), sentences.pop(0))
            )
        width, hangs = self.draw.choice([self.width(), 10_000]), self.draw.random() < 0.7
        for label, sentence in zip(labels, sentences, strict=False):
            marker = bullet.format(label)
            lines.append(marker + self.wrap(sentence, width, " " * len(marker) * hangs))
        return f"{_END}\n".join(lines)

    def headed(self, sentences: list[str]) -> str:
        """Put a heading above the sentences, or between them."""
        headings = self.headings[is_chinese(sentences[0])]
        is_real = headings and self.draw.random() < 0.8
        heading = self.draw.choice(headings) if is_real else self.fragment(sentences[0], 1, 4)
        if is_real and heading.isascii() and self.draw.random() < 0.15:
            return _running([heading, *sentences])  # a text that has lost its line ends
        if self.draw.random() < 0.15:
            heading = self.draw.choice([heading.upper(), heading.title()])
        heading = self.spelled("line-title").replace("%", heading)
        at = self.draw.choice([0, self.draw.randrange(len(sentences))])
        width = self.draw.choice([max(self.width(), 50), 10_000])
        above, below = sentences[:at], sentences[at : at + self.draw.choice([1, 2, 20])]
        parts = (
            self.wrap(_running(above), width, ""),
            heading,
            self.wrap(_running(below), width, ""),
        )
        return f"{_END}\n".join(filter(None, parts))

    def chat(self, sentences: list[str]) -> str:
        """Put each sentence on its own line, perhaps short, with no mark or after its speaker."""
        if self.draw.random() < 0.7:
            sentences = [self.fragment(each, 2, 14, is_whole=True) for each in sentences]
        if self.draw.random() < 0.25:
            sentences = [each.lower() for each in sentences]
        if self.draw.random() < 0.6:
            name = "chinese-turn" if is_chinese(sentences[0]) else "turn"
            speakers = self.spelled(name), self.spelled(name)
            sentences = [speakers[index % 2] + each for index, each in enumerate(sentences)]
        return f"{_END}\n".join(sentences)

    def entries(self, sentences: list[str]) -> str:
        """List names, one a line and with no marker."""
        name = "han" if is_chinese(sentences[0]) else "entry"
        return f"{_END}\n".join(self.phrases.any(name) for _ in range(self.draw.randint(3, 6)))

    def tabled(self, sentences: list[str]) -> str:
        rows = (f"| {self.fragment(each, 1, 3)} | {each} |" for each in sentences)
        return f"{_END}\n".join(rows)

    def unspaced(self, sentences: list[str]) -> str:
        starts = [self.draw.choice([each, without_article(each)]) for each in sentences]
        return re.sub(
            f"(?<=[a-z0-9][.?!]{_END}) (?=[A-Z])|(?<=>{_END}) (?=<)", "", _running(starts)
        )

    def unmarked(self, sentences: list[str]) -> str:
        """Drop some final full stops, as hasty writers do."""
        if is_chinese(sentences[0]):
            return _running(sentences)
        return _running([self.draw.choice([s, s, _FINAL_MARK.sub("", s)]) for s in sentences])

    def spelled(self, name: str) -> str:
        return self.phrases.any(name).replace("_", " ").replace("~", "\n")

    def width(self) -> int:
        """Draw the columns of a line."""
        return self.draw.randint(*self.draw.choice([(20, 45), (40, 70), (66, 82), (60, 120)]))

    def fragment(self, sentence: str, least: int, most: int, is_whole: bool = False) -> str:
        """Return a sentence's first words, with no mark; or with `is_whole` its first and last."""
        chinese = is_chinese(sentence)
        pieces = _PIECE.findall(_FINAL_MARK.sub("", sentence))
        count = self.draw.randint(least, most) * (1 + chinese)
        if is_whole and len(pieces) > count:
            pieces = pieces[: count // 2] + pieces[count // 2 - count :]
        kept = pieces[:count]
        while len(kept) > 1 and not chinese and len(kept[-1]) < 6 and len(pieces) > count:
            kept.pop()  # a short word is seldom the last
        return "".join(kept).rstrip(",，、") or sentence

    def wrap(self, text: str, width: int, margin: str) -> str:
        """Fill lines. In a proportional font, as of a PDF, they are not quite even."""
        spread = self.draw.choice([0, 0, width // 10])
        lines, room = [""], width
        is_blind = is_chinese(text[:40]) and self.draw.random() < 0.6  # may break even a number
        for piece in re.findall(rf"\s*\S{_END}?", text) if is_blind else _PIECE.findall(text):
            size = len(piece) + (piece.lstrip()[0] >= "\u3400")
            if lines[-1] and size > room:
                lines.append("")
                room, piece = width + self.draw.randint(-spread, spread), piece.lstrip()
            lines[-1] += piece
            room -= size
        return f"\n{margin}".join(lines)


def _running(sentences: Sequence[str]) -> str:
    if not sentences:
        return ""
    paragraph = Paragraph.of(sentences)
    bounds = zip((0, *paragraph.ends), (*paragraph.ends, None), strict=True)
    return _END.join(paragraph.text[start:end] for start, end in bounds)
