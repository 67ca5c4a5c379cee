"""Chains the bundled models. They share a text's sentences, its marks and its tokens."""

import operator

from seqlabel.document import Document, document_of
from seqlabel.model import shared
from seqlabel.options import look_up
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.roles.predict import frames_of
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.excerpt import Excerpt, excerpts
from seqlabel.text.language import language_of
from seqlabel.text.records import RECORD, Records, spans_of
from seqlabel.text.span import Frame, Span

LANGUAGES = {"zh": "Chinese", "en": "English"}


def analyze(
    text: str, *, language: str | None = None, roles: bool | None = None, join_lines: bool = False
) -> Document:
    """Return the sentences, words, parts of speech, entities and semantic roles of a text.

    Args:
        language: `zh` or `en`. By default each sentence's language is worked out.
        roles: whether to find roles, which takes most of the time. The default is to find them.
        join_lines: whether a Chinese word may run on over the end of a wrapped line. Entities
            and roles always may.
    """
    if language is not None:
        look_up(LANGUAGES, language, "language")
    if not isinstance(text, str):
        raise TypeError(f"expected text as a str, not {type(text).__name__}")
    splitter = shared("sentences").predictor
    assert isinstance(splitter, SpanPredictor)
    records = splitter.records(text, weigh=True)
    sentences = spans_of(text, records, splitter.labels)
    by_language: dict[str, list[Records]] = {}
    for index, sentence in enumerate(sentences):
        own = records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize]
        by_language.setdefault(language or language_of(sentence.text), []).append(own)

    pos: list[Span] = []
    entities: list[Span] = []
    frames: list[Frame] = []
    for code, bounds in by_language.items():
        for wrapped in excerpts(text, b"".join(bounds), join_lines=False):
            joined = wrapped.joined()
            pos += _spans(f"{code}-pos", text, joined if join_lines else wrapped)
            entities += _spans(f"{code}-entities", text, joined)
            if roles or roles is None:
                frames += frames_of(_spans(f"{code}-roles", text, joined))
    if len(by_language) > 1:
        pos.sort(key=operator.attrgetter("start"))
        entities.sort(key=operator.attrgetter("start"))
        frames.sort(key=operator.attrgetter("predicate.start"))
    return document_of(text, sentences, pos, entities, frames)


def _spans(name: str, text: str, excerpt: Excerpt) -> list[Span]:
    predictor = shared(name).predictor
    assert isinstance(predictor, TaggingPredictor)
    records = b"".join(predictor.find_in(predictor.cutter.rows(excerpt), True))
    return spans_of(text, excerpt.restore(records), predictor.labels)
