"""Cuts a text into passages of a limited size, as retrieval (RAG) needs them."""

import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass, fields

from seqlabel import kernel
from seqlabel.chunking.packer import Packer, gaps_from
from seqlabel.chunking.ruler import Ruler
from seqlabel.chunking.within import cut_within
from seqlabel.errors import OptionError
from seqlabel.loading import load, shared
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.text.markup import sketch_table
from seqlabel.text.outline import HeadingPath
from seqlabel.text.span import Span

LABEL = "PASSAGE"


@dataclass(frozen=True, slots=True)
class Passage(Span):
    """A chunk from `passages`: a `Span` with the `headings` above it, the outermost first."""

    headings: tuple[str, ...]


_FIELDS = tuple(field.name for field in fields(Passage))


def passages(
    text: str,
    size: int,
    *,
    overlap: int = 0,
    length: Callable[[str], float] = len,
    model: Model | AnyPath | None = None,
) -> list[Passage]:
    """Cut a text into chunks for retrieval (RAG), which cover all but white space.

    A cut falls at a heading if it can, else at a paragraph, else at a sentence. A sentence, a code
    block or a table is cut only if it is too long by itself.

    Args:
        size: the greatest `length` of a passage.
        overlap: the greatest `length` of the sentences that a passage repeats of the one before.
        length: measures a text. It need not be additive, so it may be a tokenizer's count.
        model: a model of sentences, or its name or file. The default is `sentences`.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected text as a str, not {type(text).__name__}")
    check_sizes(size, overlap)
    splitter, ruler = _splitter(model), Ruler(text, size, overlap, length)
    if kernel.native and length is len:
        return kernel.native.pack_passages(
            text,
            sketch_table(),
            min(size, len(text)),
            min(overlap, len(text)),
            splitter.min_logit,
            gaps_from(splitter),
            functools.partial(cut_within, ruler),
            HeadingPath().read,
            (Passage, _FIELDS, LABEL),
        )
    return [
        Passage(start, end, text[start:end], LABEL, None, headings)
        for start, end, headings in Packer(ruler, splitter).passages()
    ]


def check_sizes(size: int, overlap: int) -> None:
    if operator.index(size) < 1:
        raise OptionError(f"size is {size}; expected 1 or more.")
    if not 0 <= operator.index(overlap) < size:
        raise OptionError(f"overlap is {overlap}; expected 0 or more, and less than size, {size}.")


def _splitter(model: Model | AnyPath | None) -> SentencePredictor:
    if not isinstance(model, Model):
        model = shared("sentences") if model is None else load(model)
    if not isinstance(model.predictor, SentencePredictor):
        raise OptionError(f"model is {model!r}; expected a model of sentences.")
    return model.predictor
