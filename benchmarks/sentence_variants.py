"""Paragraphs with known boundaries, of kinds that the gold corpora and the weak labels lack.

Each function puts them together from training text, and yields the sentences of each.
"""

import random
import re
from collections.abc import Iterator, Sequence

from seqlabel.corpus.snippets import Paragraph
from seqlabel.tasks.sentences import weak_labels
from seqlabel.tasks.sentences.phrases import StructurePhrases

_QUOTATION = re.compile(r"“[^“”。？！?!…]{1,30}[。？！?!]”")
_SPEAKER = re.compile(r"(?<![^。！？”])\w{1,7}[说问道答喊叫](?=[：:]“)")
_NARRATION = re.compile(r"(?<=。)[^\W说问道答喊叫想嚷]{4,16}[，。](?:(?<=。)|[\w，]{4,30}。)")
# Q is a quotation, S a speaker with a verb of saying, and N narration. A space ends a sentence.
_TURNS = {"S：Q": 8, "Q": 3, "QS。": 3, "QS，Q": 1, "QS，N": 1, "Q N": 1, "S：Q N": 2, "N": 1}
_NARROW = str.maketrans("？！", "?!")
_ABBREVIATED = re.compile(r"\b(?:(?:[A-Z]\.){2,3}|Inc\.|Corp\.|Co\.|Ltd\.)$")
_NAME = re.compile(
    r" (?!(?:The|An?|In|On|At|But|And|As|If|For|When|Mrs?|Ms|Dr)\b)[A-Z][a-z]+ [A-Z]"
)


def dialogues(texts: Sequence[str], count: int, draw: random.Random) -> Iterator[list[str]]:
    """Chinese turns with the speaker before, after or unnamed. Some have spaces at their quotes."""
    patterns = {"Q": _QUOTATION, "S": _SPEAKER, "N": _NARRATION}
    parts = {key: pattern.findall("。".join(texts)) for key, pattern in patterns.items()}
    for _ in range(count):
        turns = " ".join(draw.choices(list(_TURNS), list(_TURNS.values()), k=4)).split()
        sentences = [re.sub("[QSN]", lambda key: draw.choice(parts[key[0]]), t) for t in turns]
        if draw.random() < 0.3:
            sentences = [each.translate(_NARROW) for each in sentences]
        if draw.random() < 0.1:
            sentences = [re.sub("(?<=.)(?=[“”])", " ", each) for each in sentences]
        yield sentences


def abbreviated_names(texts: Sequence[str]) -> Iterator[list[str]]:
    """Sentences with such a name as "U.S. Supreme Court". Weak labels leave its gap out, as the
    word after the abbreviation is an ordinary one."""
    raw = [Paragraph(text, is_raw=True) for text in texts]
    for paragraph in weak_labels.labelled(raw, join=False):
        text = paragraph.text
        if paragraph.unsure and all(
            _ABBREVIATED.search(text, max(gap - 8, 0), gap) and _NAME.match(text, gap)
            for gap in paragraph.unsure
        ):
            yield from [paragraph.sentences] * 3  # they are few


def bilingual(
    english: Sequence[Paragraph], chinese: Sequence[Paragraph], count: int, draw: random.Random
) -> Iterator[list[str]]:
    """English that ends in an abbreviation or a numbered reference, and goes on in Chinese."""
    phrases = StructurePhrases(english, draw)
    following = [sentence for each in chinese for sentence in each.sentences]
    for paragraph in draw.choices(english, k=count):
        words = re.findall(r"[A-Za-z]+", paragraph.text)[: draw.choice([1, 2, 8])]
        ending = draw.choice([phrases.any("final"), phrases.any("numbered") + "."])
        yield [" ".join([*words, ending]), draw.choice(following)]


def measures(english: Sequence[Paragraph], count: int, draw: random.Random) -> Iterator[list[str]]:
    """Sentences with an abbreviated measure before a noun, as in "a 24-in. panel"."""
    phrases = StructurePhrases(english, draw)
    for paragraph in draw.choices(english, k=count):
        measure = phrases.any("number") + draw.choice("-- ") + phrases.any("measure")
        first, *others = paragraph.sentences[:2]
        if " the " in first:
            yield [first.replace(" the ", f" the {measure} ", 1), *others]
