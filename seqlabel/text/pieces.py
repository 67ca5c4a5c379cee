"""Pieces of words, by sentencepiece."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from seqlabel.errors import Inconsistent, InputError, MissingExtraError

UNKNOWN_PIECE, END = 0, 1  # ids; only a model of whole texts has an END

_RESERVED = 8  # room for those two, and for the mark of a word's start
_BLANK = re.compile(r"[\s▁▅]")  # sentencepiece has its own uses for these two
# Joiners and the tags of flags are part of the spelling.
_UNPRINTABLE = re.compile(
    r"[\0-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufeff]"
)


class Pieces:
    def __init__(self, model: bytes) -> None:
        """Raises Inconsistent for what `learn` cannot have returned."""
        self.model = model
        self._processor = _sentencepiece().SentencePieceProcessor()
        try:
            self._processor.LoadFromSerializedProto(model)
        except RuntimeError:
            raise Inconsistent("its sentencepiece model cannot be read") from None

    @classmethod
    def learn(cls, texts: Sequence[str] | Mapping[str, int], size: int, algorithm: str) -> "Pieces":
        """At most `size` pieces, but one for each character. `texts` are `printable` and not
        empty: whole ones, or words with their counts."""
        if not texts:
            raise InputError("the text has nothing printable to learn subwords from.")
        lines, options = list(texts), dict[str, Any](eos_id=END)
        if isinstance(texts, Mapping):
            lines = [f"{word}\t{count}" for word, count in texts.items()]
            options = {"input_format": "tsv", "eos_id": -1}
        characters, model = "".join(sorted({*"".join(texts)} - {" "})), io.BytesIO()
        _sentencepiece().SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type=algorithm,
            vocab_size=max(size, len(characters) + _RESERVED),
            hard_vocab_limit=False,
            character_coverage=1.0,
            required_chars=characters,  # the coverage is rounded, and misses the rarest
            unk_piece="\x01",  # a text may hold the usual names
            eos_piece="\x02",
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


MAX_SENTENCE = 1000  # characters, to translate or as a translation


def too_long(size: int) -> str:
    return f"{size:,} characters; expected {MAX_SENTENCE:,} at most. Cut it into sentences."


def printable(text: str) -> str:
    """With single spaces, and without what is invisible or what sentencepiece cannot take."""
    return " ".join(_UNPRINTABLE.sub("", _BLANK.sub(" ", text)).split())


def _sentencepiece() -> Any:
    try:
        import sentencepiece
    except ImportError as error:
        raise MissingExtraError.of("sentencepiece", "train") from error
    return sentencepiece
