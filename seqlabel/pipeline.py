"""Chains the bundled models. They share a text's sentences, its marks and its tokens."""

import functools
import itertools
import operator

import numpy as np

from seqlabel.document import Document, document_of
from seqlabel.model import shared
from seqlabel.options import look_up
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.roles.predict import frames_of
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.excerpt import Excerpt, excerpts, has_lines
from seqlabel.text.language import language_of
from seqlabel.text.records import RECORD, Records, pairs_of, spans_of, view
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
    if has_lines(text):
        records = _with_whole_names(text, records, language)
    sentences = spans_of(text, records, splitter.labels)
    by_language: dict[str, list[Records]] = {}
    for index, sentence in enumerate(sentences):
        own = records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize]
        by_language.setdefault(language or language_of(sentence.text), []).append(own)

    # All are loaded first, as loading takes memory that the results would add to.
    layers = ["pos", "entities", "roles"] if roles or roles is None else ["pos", "entities"]
    taggers = {code: [_tagger(f"{code}-{layer}") for layer in layers] for code in by_language}
    pos: list[Span] = []
    entities: list[Span] = []
    frames: list[Frame] = []
    for code, (of_pos, of_entities, *of_roles) in taggers.items():
        for wrapped in excerpts(text, b"".join(by_language[code]), join_lines=False):
            joined = wrapped.joined()
            pos += _spans(of_pos, text, joined if join_lines else wrapped)
            entities += _spans(of_entities, text, joined)
            if of_roles:
                frames += frames_of(_spans(of_roles[0], text, joined))
    if len(by_language) > 1:
        pos.sort(key=operator.attrgetter("start"))
        entities.sort(key=operator.attrgetter("start"))
        frames.sort(key=operator.attrgetter("predicate.start"))
    return document_of(text, sentences, pos, entities, frames)


def _with_whole_names(text: str, sentences: Records, language: str | None) -> Records:
    """Join two sentences where a name runs on from one line to the next: the splitter takes a
    short line with no end mark for a heading."""
    array, pairs = view(sentences).copy(), pairs_of(sentences)
    is_kept = np.ones(len(array), bool)
    line_ends = [
        len(f"|{text[a[1] : b[0]]}|".splitlines()) - 1 for a, b in itertools.pairwise(pairs)
    ]
    paragraphs = [0, *(index + 1 for index, count in enumerate(line_ends) if count > 1), len(pairs)]
    for first, stop in itertools.pairwise(paragraphs):
        doubtful = [
            at
            for at in range(first, stop - 1)
            if line_ends[at] and text[pairs[at][1] - 1].isalnum()
        ]
        if not doubtful:
            continue
        start = pairs[first][0]
        paragraph = text[start : pairs[stop - 1][1]]
        names = shared(f"{language or language_of(paragraph)}-entities").spans(paragraph)
        within = {start + offset for name in names for offset in range(name.start + 1, name.end)}
        for index in (at for at in doubtful if pairs[at][1] in within):
            is_kept[index] = False
            array["start"][index + 1] = array["start"][index]
    return array[is_kept].tobytes()


@functools.cache
def _tagger(name: str) -> TaggingPredictor:
    predictor = shared(name).predictor
    assert isinstance(predictor, TaggingPredictor)
    return predictor


def _spans(predictor: TaggingPredictor, text: str, excerpt: Excerpt) -> list[Span]:
    records = b"".join(predictor.find_in(predictor.cutter.rows(excerpt), True))
    return spans_of(text, excerpt.restore(records), predictor.labels)
