"""The pieces of a word, by a sentencepiece model that is trained on the spot."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from seqlabel.errors import InputError, MissingExtraError
from seqlabel.features.words import Cased, CasedOptions
from seqlabel.options import between, one_of

_RESERVED = 8  # room for the unknown piece and the mark of a word's start


@dataclass(frozen=True)
class SubwordOptions(CasedOptions):
    pieces: int = between(16, 1_000_000, default=8000)  # at most, but one for each character
    algorithm: str = one_of(("unigram", "bpe"), default="unigram")


class Subword(Cased):
    Options = SubwordOptions

    def __init__(self, options: Any, vocabulary: Iterable[str] = (), source: bytes = b"") -> None:
        super().__init__(options, vocabulary, source)
        self._processor = _sentencepiece().SentencePieceProcessor()
        if source:
            try:
                self._processor.LoadFromSerializedProto(source)
            except RuntimeError:
                raise ValueError("its sentencepiece model cannot be read") from None
        elif self.size > 1:
            raise ValueError("its sentencepiece model is missing")

    def symbols(self, text: str) -> list[str]:
        return self._processor.encode(self._plain(text), out_type=str) if self.source else []

    @classmethod
    def prepare(cls, options: SubwordOptions, counts: dict[str, int]) -> bytes:
        plain = cls(options)._plain
        lines = [f"{plain(word)}\t{count}" for word, count in counts.items() if plain(word)]
        if not lines:
            raise InputError("the text has nothing printable to learn subwords from.")
        model = io.BytesIO()
        _sentencepiece().SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            input_format="tsv",
            model_writer=model,
            model_type=options.algorithm,
            vocab_size=max(options.pieces, len(set("".join(lines))) + _RESERVED),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            bos_id=-1,
            eos_id=-1,
            num_threads=1,  # more would not repeat
            minloglevel=2,
        )
        return model.getvalue()

    def _plain(self, text: str) -> str:
        """Without what sentencepiece cannot take: white space, controls and lone surrogates."""
        return "".join(filter(str.isprintable, self._spelled(text))).replace(" ", "")


def _sentencepiece() -> Any:
    try:
        import sentencepiece
    except ImportError as error:
        raise MissingExtraError.of("sentencepiece", "train") from error
    return sentencepiece
