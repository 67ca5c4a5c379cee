"""Draws the phrases of resources/tables/phrases.txt, with words of the training text in them."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from seqlabel import bundled
from seqlabel.corpus.snippets import Paragraph

_SAMPLE = 5000  # paragraphs
_FIELD = re.compile(r"<([A-Za-z][a-z-]*)>")


class Phrases:
    """The phrases of every splitter. Checkpoints depend on each draw: see `noise`."""

    _TABLES: tuple[str, ...] = ("phrases.txt",)

    def __init__(self, paragraphs: Sequence[Paragraph], draw: random.Random) -> None:
        self._draw = draw
        self._choices: dict[str, list[str]] = {}
        for table in self._TABLES:
            for line in filter(None, bundled.table(table)):
                name, _, choices = line.partition(": ")
                self._choices.setdefault(name, []).extend(choices.split(" | "))
        chosen = draw.sample(paragraphs, min(len(paragraphs), _SAMPLE))
        sample = " ".join(each.text for each in chosen)
        within = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}", sample))
        starting = Counter(re.findall(r"(?<=[a-z]{3}\. )[A-Z][a-z]{2,}", sample))
        words = re.findall(r"(?<= )[a-z]+(?= )", sample)
        names = {word: count - starting[word] for word, count in within.items()}
        self._choices |= self._from_text(sample, words, names)

    def any(self, name: str) -> str:
        """Return one of a name's choices, with its fields filled. Other text in <> is markup."""
        if name == "number":
            return str(self._draw.randrange(1, 10 ** self._draw.choice([1, 1, 2, 2, 3])))
        if name.lower() not in self._choices:
            return f"<{name}>"
        choice = self._draw.choice(self._choices[name.lower()])
        phrase = _FIELD.sub(lambda field: self.any(field[1]), choice)
        return phrase if name.islower() else phrase[0].upper() + phrase[1:]

    def _from_text(
        self, sample: str, words: list[str], names: dict[str, int]
    ) -> dict[str, list[str]]:
        """`names` says how much more often each is within a sentence than at its start."""
        return {
            "name": [name for name, lead in names.items() if lead > 0] or ["Smith"],
            "word": words or ["word"],
        }


class StructurePhrases(Phrases):
    """The wider choice of phrases for splitters that judge structure."""

    _TABLES = ("phrases.txt", "phrases-structure.txt")

    def _from_text(
        self, sample: str, words: list[str], names: dict[str, int]
    ) -> dict[str, list[str]]:
        plain = Counter(words)
        return {
            "name": [w for w, lead in names.items() if lead > 3 * plain[w.lower()]] or ["Smith"],
            "word": [word for word in words if len(word) > 3] or ["word"],
            "words": re.findall(r"(?<= )[a-z]+(?: [a-z]+){1,3}(?=[ ,.])", sample) or ["a word"],
            "han": re.findall("[\u4e00-\u9fff]{2,4}", sample) or ["文字"],
        }
