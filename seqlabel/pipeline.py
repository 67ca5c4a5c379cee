"""Chains the bundled models."""

from collections.abc import Sequence

from seqlabel.document import Document
from seqlabel.model import shared
from seqlabel.options import look_up
from seqlabel.tasks.roles.predict import RolePredictor
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.tasks.words.predict import LABEL
from seqlabel.text.language import language_of
from seqlabel.text.span import Frame, Span

LANGUAGES = {"zh": "Chinese", "en": "English"}


def analyze(text: str, *, language: str | None = None, roles: bool | None = None) -> Document:
    """The sentences, words, parts of speech, entities and semantic roles of a text.

    Args:
        language: `zh` or `en`. The default is told for each sentence.
        roles: whether to find them, which takes most of the time.
    """
    if language is not None:
        look_up(LANGUAGES, language, "language")
    sentences = shared("sentences").spans(text)
    by_language: dict[str, list[Span]] = {}
    for sentence in sentences:
        own = language or language_of(sentence.text)
        by_language.setdefault(own, []).append(sentence)

    pos: list[Span] = []
    entities: list[Span] = []
    frames: list[Frame] = []
    for name, own_sentences in by_language.items():
        pos += _spans(f"{name}-pos", text, own_sentences)
        entities += _spans(f"{name}-entities", text, own_sentences)
        if roles or roles is None:
            task = shared(f"{name}-roles").predictor
            assert isinstance(task, RolePredictor)
            frames += task.frames_in(
                text, (task.cutter.row(s.text, s.start) for s in own_sentences)
            )
    pos.sort(key=lambda span: span.start)
    entities.sort(key=lambda span: span.start)
    frames.sort(key=lambda frame: frame.predicate.start)
    words = [Span(each.start, each.end, each.text, LABEL, None) for each in pos]
    return Document(text, sentences, words, pos, entities, frames)


def _spans(name: str, text: str, sentences: Sequence[Span]) -> list[Span]:
    task = shared(name).predictor
    assert isinstance(task, TaggingPredictor)
    return task.spans_in(text, (task.cutter.row(each.text, each.start) for each in sentences))
