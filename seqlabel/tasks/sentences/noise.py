"""Alters gold paragraphs in ways that keep their boundaries known.

Corpora are mostly edited prose. This puts in what they lack and irregular text has: citations,
abbreviations, footnote marks, list markers, emoji, lower case, and Chinese with ASCII punctuation.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from seqlabel import bundled
from seqlabel.corpus.passages import Paragraph

_RUN = 20  # sentences
_FIELD = re.compile(r"<([a-z]+)>")
_NARROW = str.maketrans("，！？：；（）", ",!?:;()")
_SPEECH = r"^(\w{1,12}[说问道喊答叫])[：:](“[^“”]+[。！？!?]”)$"
_PLAIN_END = re.compile(r"(?<=[a-z]{3})\.$")


def altered(
    paragraphs: Sequence[Paragraph], share: float, generator: np.random.Generator
) -> list[Paragraph]:
    """About `share` of the sentences get a change, and as many paragraphs do as a whole."""
    noise = _Noise(paragraphs, share, random.Random(int(generator.integers(2**63))))
    done = []
    for paragraph in paragraphs:
        if paragraph.unsure:
            done.append(paragraph)
            continue
        # A corpus that marks no paragraphs must not be changed all in one way.
        sentences = paragraph.sentences
        done += [
            noise.paragraph(sentences[at : at + _RUN]) for at in range(0, len(sentences), _RUN)
        ]
    return done


class _Noise:
    def __init__(self, paragraphs: Sequence[Paragraph], share: float, draw: random.Random) -> None:
        self.paragraphs, self.share, self.draw = paragraphs, share, draw
        self.phrases: dict[str, list[str]] = {}
        for line in filter(None, bundled.table("phrases.txt")):
            name, _, choices = line.partition(": ")
            self.phrases.setdefault(name, []).extend(choices.split(" | "))
        sample = " ".join(each.text for each in draw.sample(paragraphs, min(len(paragraphs), 5000)))
        within = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}", sample))
        starting = Counter(re.findall(r"(?<=[a-z]{3}\. )[A-Z][a-z]{2,}", sample))
        names = [word for word, count in within.items() if count > starting[word]]
        self.phrases["name"] = names or ["Smith"]
        self.phrases["word"] = re.findall(r"(?<= )[a-z]+(?= )", sample) or ["word"]

    def phrase(self, name: str) -> str:
        if name == "number":
            return str(self.draw.randrange(1, 10 ** self.draw.choice([1, 1, 2, 2, 3])))
        return _FIELD.sub(lambda field: self.phrase(field[1]), self.draw.choice(self.phrases[name]))

    def paragraph(self, sentences: list[str]) -> Paragraph:
        is_chinese = len(re.findall("[\u4e00-\u9fff]", sentences[0])) > len(sentences[0]) / 3
        changes = [self.insert, self.insert, self.insert, self.end_abbreviated, self.add_trailer]
        if is_chinese:
            changes = [self.insert_in_chinese, self.end_in_chinese, self.add_trailer]
            sentences = [self.maybe([self.speaker_last, self.dotted], s, 4) for s in sentences]

        if not is_chinese and self.draw.random() < self.share / 3:
            return self.lowered(sentences)
        sentences = [self.maybe(changes, each) for each in sentences]
        if self.draw.random() < self.share:
            common = [self.listed, self.mixed]
            own = [self.narrowed, self.narrowed, self.spaced] if is_chinese else [self.mixed]
            return self.draw.choice(common + own)(sentences)
        return Paragraph.of(sentences)

    def maybe(self, changes: Sequence[Callable[[str], str]], sentence: str, weight: int = 1) -> str:
        is_changed = self.draw.random() < weight * self.share
        return self.draw.choice(changes)(sentence) if is_changed else sentence

    def speaker_last(self, sentence: str) -> str:
        return re.sub(_SPEECH, r"\2\1。", sentence)

    def dotted(self, sentence: str) -> str:
        """Many write the dot in a foreign name as a full stop."""
        return re.sub(r"(?<=\w)[·•・](?=\w)", self.draw.choice(".．"), sentence)

    def insert(self, sentence: str) -> str:
        if not (spaces := [space.end() for space in re.finditer(r"[a-z] (?=[a-z])", sentence)]):
            return sentence
        if self.draw.random() < 0.15:
            return f"{self.phrase('opening')} {sentence[spaces[0] :]}"
        at = self.draw.choice(spaces)
        if self.draw.random() < 0.08:
            return f"{sentence[: at - 1]}{self.phrase('pause')} {sentence[at:]}"
        return f"{sentence[:at]}{self.phrase('inner')} {sentence[at:]}"

    def insert_in_chinese(self, sentence: str) -> str:
        at = self.draw.randrange(len(sentence))
        if not sentence[max(at - 1, 0) : at + 1].isalpha():
            return sentence
        return sentence[:at] + self.phrase("chinese") + sentence[at:]

    def end_abbreviated(self, sentence: str) -> str:
        return _PLAIN_END.sub(lambda _: " " + self.phrase("final"), sentence)

    def end_in_chinese(self, sentence: str) -> str:
        return re.sub(r"(?<=\w)[。！？](?=”?$)", lambda _: self.phrase("ending"), sentence)

    def add_trailer(self, sentence: str) -> str:
        if not re.search(r"[.?!。？！][\"”)]?$", sentence):
            return sentence
        if self.draw.random() < 0.1:
            return self.phrase("markup").replace("%", sentence)
        if self.draw.random() < 0.15:
            return _PLAIN_END.sub(lambda _: self.phrase("mark"), sentence)
        if _PLAIN_END.search(sentence) and self.draw.random() < 0.3:
            return sentence + self.phrase("references")
        sentence = _PLAIN_END.sub(lambda _: self.phrase("mark"), sentence)
        return sentence + self.phrase("trailer").replace("_", " ")

    def listed(self, sentences: list[str]) -> Paragraph:
        form = self.phrase("marker").replace("_", " ")
        if sentences[0].isascii():
            form = form.rstrip() + " "
        labels = self.phrase("labels").split()
        start = self.draw.choice([0, 0, 1])
        items = [
            form.format(label) + each
            for label, each in zip(labels, sentences[start:], strict=False)
        ]
        return Paragraph.of([*sentences[:start], *items, *sentences[start + len(items) :]])

    def mixed(self, sentences: list[str]) -> Paragraph:
        """Goes on with a sentence from anywhere, perhaps in the other language."""
        other = self.draw.choice(self.paragraphs)
        if other.unsure or sentences[-1][-1].isalnum():
            return Paragraph.of(sentences)
        return Paragraph.of([*sentences, other.text[: other.ends[0]] if other.ends else other.text])

    def lowered(self, sentences: list[str]) -> Paragraph:
        """After a quote, an ellipsis or an abbreviation, only the capital shows a boundary."""
        is_plain = all(
            re.search(r"\b[a-z]{2,}(?<!\betc)(?<!\bal)[.?!]$", each) for each in sentences
        )
        return Paragraph.of([each.lower() for each in sentences] if is_plain else sentences)

    def narrowed(self, sentences: list[str]) -> Paragraph:
        narrow = [each.translate(_NARROW).replace("。", ".") for each in sentences]
        return Paragraph.of(narrow, space=self.draw.choice(["", " "]))

    def spaced(self, sentences: list[str]) -> Paragraph:
        return Paragraph.of(sentences, space=" ")
