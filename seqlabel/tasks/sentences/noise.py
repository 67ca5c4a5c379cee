"""Alters gold paragraphs in ways that keep their boundaries known.

Corpora are mostly edited prose. This puts in what they lack and irregular text has: citations,
abbreviations, footnote marks, list markers, emoji, lower case, and Chinese with ASCII punctuation.

A resumed run builds its vocabularies from this text again. So what a stored recipe draws must stay
as it is, and further changes need an option that asks for them, as `structure` does.
"""

import random
import re
from collections.abc import Callable, Sequence

import numpy as np

from seqlabel.corpus.snippets import Paragraph
from seqlabel.tasks.sentences.phrases import Phrases, StructurePhrases
from seqlabel.text.language import is_chinese

_RUN = 20  # sentences
_NARROW = str.maketrans("，！？：；（）", ",!?:;()")
_SPEECH = r"^(\w{1,12}[说问道喊答叫])[：:](“[^“”]+[。！？!?]”)$"
_PLAIN_END = re.compile(r"(?<=[a-z]{3})\.$")


def altered(
    paragraphs: Sequence[Paragraph],
    share: float,
    generator: np.random.Generator,
    structure: bool = True,
) -> list[Paragraph]:
    """About `share` of the sentences get a change, and as many paragraphs do as a whole."""
    noise = _Noise(paragraphs, share, random.Random(int(generator.integers(2**63))), structure)
    done = []
    for paragraph in paragraphs:
        if paragraph.unsure or "\n" in paragraph.text:
            done.append(paragraph)
            continue
        # A corpus that marks no paragraphs must not be changed all in one way.
        sentences = paragraph.sentences
        done += [
            noise.paragraph(sentences[at : at + _RUN]) for at in range(0, len(sentences), _RUN)
        ]
    return done


def without_article(sentence: str) -> str:
    """Begin a sentence with its second word, so that it starts with no common starter."""
    return re.sub(
        r"^(?:The|An?|This|These|In|We|It|Its|His|Our|Their) ([a-z])",
        lambda m: m[1].upper(),
        sentence,
    )


class _Noise:
    def __init__(
        self, paragraphs: Sequence[Paragraph], share: float, draw: random.Random, structure: bool
    ) -> None:
        self.paragraphs, self.share, self.draw, self.structure = paragraphs, share, draw, structure
        self.phrases = (StructurePhrases if structure else Phrases)(paragraphs, draw)

    def paragraph(self, sentences: list[str]) -> Paragraph:
        endings = [self.end_abbreviated, self.add_trailer]
        if self.structure:
            changes = [*[self.insert] * 5, *endings * 2, self.spoken]
            chinese = is_chinese(sentences[0])
        else:
            changes = [*[self.insert] * 3, *endings]
            chinese = len(re.findall("[\u4e00-\u9fff]", sentences[0])) > len(sentences[0]) / 3
        if chinese:
            changes = [self.insert_in_chinese, self.end_in_chinese, self.add_trailer]
            sentences = [self.maybe([self.speaker_last, self.dotted], s, 4) for s in sentences]

        if not chinese and self.draw.random() < self.share / 3:
            return self.lowered(sentences)
        changed = [self.maybe(changes, each) for each in sentences]
        for index in range(1, len(changed)) if self.structure else ():
            if changed[index - 1][-9:] != sentences[index - 1][-9:] and self.draw.random() < 0.7:
                changed[index] = without_article(changed[index])
        if self.draw.random() < self.share:
            common = [self.listed, self.mixed]
            own = [self.narrowed, self.narrowed, self.spaced] if chinese else [self.mixed]
            return self.draw.choice(common + own)(changed)
        return Paragraph.of(changed)

    def maybe(self, changes: Sequence[Callable[[str], str]], sentence: str, weight: int = 1) -> str:
        is_changed = self.draw.random() < weight * self.share
        return self.draw.choice(changes)(sentence) if is_changed else sentence

    def speaker_last(self, sentence: str) -> str:
        return re.sub(_SPEECH, r"\2\1。", sentence)

    def spoken(self, sentence: str) -> str:
        """Make a quotation of a sentence's first words, with its speaker or an action after it."""
        words = sentence.split()[: self.draw.randint(1, 6)]
        if not "".join(words).isalpha():
            return sentence
        return self.phrases.any("speech").replace("%", " ".join(words))

    def dotted(self, sentence: str) -> str:
        """Many write the dot in a foreign name as a full stop."""
        return re.sub(r"(?<=\w)[·•・](?=\w)", self.draw.choice(".．"), sentence)

    def insert(self, sentence: str) -> str:
        if not (spaces := [space.end() for space in re.finditer(r"[a-z] (?=[a-z])", sentence)]):
            return sentence
        if self.draw.random() < 0.15:
            return f"{self.phrases.any('opening')} {sentence[spaces[0] :]}"
        at = self.draw.choice(spaces)
        if self.draw.random() < 0.08:
            return f"{sentence[: at - 1]}{self.phrases.any('pause')} {sentence[at:]}"
        return f"{sentence[:at]}{self.phrases.any('inner')} {sentence[at:]}"

    def insert_in_chinese(self, sentence: str) -> str:
        at = self.draw.randrange(len(sentence))
        if not sentence[max(at - 1, 0) : at + 1].isalpha() or (self.structure and not at):
            return sentence
        return sentence[:at] + self.phrases.any("chinese") + sentence[at:]

    def end_abbreviated(self, sentence: str) -> str:
        return _PLAIN_END.sub(lambda _: " " + self.phrases.any("final"), sentence)

    def end_in_chinese(self, sentence: str) -> str:
        return re.sub(r"(?<=\w)[。！？](?=”?$)", lambda _: self.phrases.any("ending"), sentence)

    def add_trailer(self, sentence: str) -> str:
        if not re.search(r"[.?!。？！][\"”)]?$", sentence):
            return sentence
        if self.draw.random() < 0.1:
            return self.phrases.any("markup").replace("%", sentence)
        if self.draw.random() < 0.15:
            return _PLAIN_END.sub(lambda _: self.phrases.any("mark"), sentence)
        if _PLAIN_END.search(sentence) and self.draw.random() < 0.3:
            return sentence + self.phrases.any("references")
        sentence = _PLAIN_END.sub(lambda _: self.phrases.any("mark"), sentence)
        return sentence + self.phrases.any("trailer").replace("_", " ")

    def listed(self, sentences: list[str]) -> Paragraph:
        form = self.phrases.any("marker").replace("_", " ")
        chinese = is_chinese(sentences[0]) if self.structure else not sentences[0].isascii()
        if not chinese:
            form = form.rstrip() + " "
        labels = self.phrases.any("numerals" if chinese and self.structure else "labels").split()
        start = self.draw.choice([0, 0, 1])
        items = [
            form.format(label) + each
            for label, each in zip(labels, sentences[start:], strict=False)
        ]
        return Paragraph.of([*sentences[:start], *items, *sentences[start + len(items) :]])

    def mixed(self, sentences: list[str]) -> Paragraph:
        """Goes on with a sentence from anywhere, perhaps in the other language."""
        other = self.draw.choice(self.paragraphs)
        if other.unsure or "\n" in other.text or sentences[-1][-1].isalnum():
            return Paragraph.of(sentences)
        return Paragraph.of([*sentences, other.text[: other.ends[0]] if other.ends else other.text])

    def lowered(self, sentences: list[str]) -> Paragraph:
        """After a quote, an ellipsis or an abbreviation, only the capital shows a boundary."""
        is_plain = all(
            re.search(r"\b[a-z]{2,}(?<!\betc)(?<!\bal)[.?!]$", each) for each in sentences
        )
        if not is_plain:
            return Paragraph.of(sentences)
        if not self.structure:
            return Paragraph.of([each.lower() for each in sentences])
        casual = [self.maybe([self.chatty], each, 1).lower() for each in sentences]
        casual.insert(self.draw.randrange(len(casual)), self.phrases.any("interjection"))
        return Paragraph.of(casual)

    def chatty(self, sentence: str) -> str:
        return f"{sentence[:-1]} {self.phrases.any('casual')}"

    def narrowed(self, sentences: list[str]) -> Paragraph:
        narrow = [each.translate(_NARROW).replace("。", ".") for each in sentences]
        return Paragraph.of(narrow, space=self.draw.choice(["", " "]))

    def spaced(self, sentences: list[str]) -> Paragraph:
        return Paragraph.of(sentences, space=" ")
