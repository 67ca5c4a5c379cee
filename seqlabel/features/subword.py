"""The pieces of a word, by a sentencepiece model that is trained on the spot."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from seqlabel.features.words import Cased, CasedOptions
from seqlabel.options import between, one_of
from seqlabel.text.pieces import Pieces, printable


@dataclass(frozen=True)
class SubwordOptions(CasedOptions):
    pieces: int = between(16, 1_000_000, default=8000)  # at most, but one for each character
    algorithm: str = one_of(("unigram", "bpe"), default="unigram")


class Subword(Cased):
    Options = SubwordOptions

    def __init__(self, options: Any, vocabulary: Iterable[str] = (), source: bytes = b"") -> None:
        super().__init__(options, vocabulary, source)
        self._pieces = Pieces(source) if source else None
        if not source and self.size > 1:
            raise ValueError("its sentencepiece model is missing")

    def symbols(self, text: str) -> list[str]:
        return self._pieces.split(self.plain(text)) if self._pieces else []

    @classmethod
    def prepare(cls, options: SubwordOptions, counts: dict[str, int]) -> bytes:
        feature, words = cls(options), Counter[str]()
        for word, count in counts.items():
            words[feature.plain(word)] += count
        del words[""]
        return Pieces.learn(words, options.pieces, options.algorithm).model

    def plain(self, text: str) -> str:
        return printable(self._spelled(text)).replace(" ", "")
