"""Pieces of words, by sentencepiece."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from seqlabel.errors import InputError, MissingExtraError

UNKNOWN_PIECE, END = 0, 1  # ids; only a model of whole texts has an END

_RESERVED = 8  # room for those two, and for the mark of a word's start


class Pieces:
    def __init__(self, model: bytes) -> None:
        """Raises ValueError for what `learn` cannot have returned."""
        self.model = model
        self._processor = _sentencepiece().SentencePieceProcessor()
        try:
            self._processor.LoadFromSerializedProto(model)
        except RuntimeError:
            raise ValueError("its sentencepiece model cannot be read") from None

    @classmethod
    def learn(cls, lines: Sequence[str], size: int, algorithm: str, **options: Any) -> "Pieces":
        """At most `size` pieces, but one for each character. `options` are sentencepiece's."""
        if not lines:
            raise InputError("the text has nothing printable to learn subwords from.")
        model = io.BytesIO()
        _sentencepiece().SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type=algorithm,
            vocab_size=max(size, len(set("".join(lines))) + _RESERVED),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            bos_id=-1,
            num_threads=1,  # more would not repeat
            minloglevel=2,
            **options,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._processor)

    def split(self, text: str) -> list[str]:
        return self._processor.encode(text, out_type=str)  # type: ignore[no-any-return]

    def ids(self, text: str) -> list[int]:
        return self._processor.encode(text)  # type: ignore[no-any-return]

    def text(self, ids: Iterable[int]) -> str:
        return " ".join(self._processor.decode(list(ids)).split())


def printable(text: str) -> str:
    """With single spaces, and without what sentencepiece cannot take: controls and surrogates."""
    return " ".join("".join(filter(str.isprintable, " ".join(text.split()))).split())


def _sentencepiece() -> Any:
    try:
        import sentencepiece
    except ImportError as error:
        raise MissingExtraError.of("sentencepiece", "train") from error
    return sentencepiece
