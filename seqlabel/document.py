"""All that `analyze` finds in a text, and the formats that it is written in."""

import bisect
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from seqlabel.corpus.writing import conllu_heading, conllu_row, json_of
from seqlabel.text.excerpt import unwrapped
from seqlabel.text.records import relabelled
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import WORD_TAGS, Segment, bio_of, over_units
from seqlabel.text.upos import upos_of

T = TypeVar("T")


@dataclass(frozen=True)
class Document:
    """A text with its `sentences`, `words`, `pos`, `entities` and `roles`, from `analyze`.

    Each layer is in order, with offsets into `text`. `pos` has a span for each word, unless it was
    left out. Entities and roles lie within a sentence, but may begin or end inside one of `words`.
    """

    text: str
    sentences: list[Span]
    words: list[Span]
    pos: list[Span]
    entities: list[Span]
    roles: list[Frame]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """Make the words of `document_of` from `pos`, when they are first read."""
            if name != "words":
                raise AttributeError(f"'Document' object has no attribute {name!r}")
            object.__setattr__(self, "words", relabelled(self.pos, *WORD_TAGS.labels))
            return self.words

    def to_json(self) -> str:
        """Return the document as one line of JSON, whose keys are the attributes' names."""
        return json_of({each.name: getattr(self, each.name) for each in dataclasses.fields(self)})

    def to_conllu(self, name: str = "1") -> str:
        """Return the document as CoNLL-U, with entities and roles as BIO tags in MISC.

        Sentences are numbered `NAME-1` and so on. A span takes in every word that it touches. A
        word that two spans touch goes to the earlier span.
        """
        return "".join(
            line
            for number, sentence in enumerate(self.sentences, 1)
            for line in self._conllu(f"{name}-{number}", sentence)
        )

    def to_html(self, title: str = "seqlabel") -> str:
        """Return a web page of the document, which needs no other file. Save it as UTF-8."""
        from seqlabel.view.sheets import Sheet, sheets_page

        return sheets_page([(title, [Sheet.of(self)])])

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from seqlabel.view.sheets import Sheet, sheet_fragment

        return sheet_fragment(Sheet.of(self))

    def _conllu(self, identifier: str, sentence: Span) -> Iterator[str]:
        tagged = _within(sentence, self.pos, _start)
        words = tagged or _within(sentence, self.words, _start)
        starts, ends = [word.start for word in words], [word.end for word in words]

        def over_words(spans: Iterable[Span]) -> list[Segment]:
            return over_units(sorted(Segment(s.start, s.end, s.label) for s in spans), starts, ends)

        entities = bio_of(over_words(_within(sentence, self.entities, _start)), len(words))
        roles: list[list[str]] = [[] for _ in words]
        for frame in _within(sentence, self.roles, lambda frame: frame.predicate.start):
            head = bisect.bisect_right(starts, frame.predicate.start)
            for start, end, label in over_words([frame.predicate, *frame.arguments]):
                for index in range(start, end):
                    roles[index].append(f"{head}:{'I' if index > start else 'B'}-{label}")

        spaces = (" " * self.text[end : end + 1].isspace() for end in ends)
        forms = (unwrapped(word.text) for word in words)
        yield conllu_heading(identifier, "".join(map(str.__add__, forms, spaces)) or sentence.text)
        for number, (word, entity, own) in enumerate(zip(words, entities, roles, strict=True), 1):
            misc = [f"NER={entity}"] * (entity != "O") + [f"Roles={','.join(own)}"] * bool(own)
            upos, following = upos_of(word.label, word.text), self.text[word.end : word.end + 1]
            xpos = "_" if upos == word.label else word.label
            upos, xpos = (upos, xpos) if tagged else ("_", "_")
            yield conllu_row(number, word.text, following, upos, xpos, misc)
        yield "\n"


def document_of(
    text: str, sentences: list[Span], pos: list[Span], entities: list[Span], roles: list[Frame]
) -> Document:
    """Return a document whose words are those of `pos`, and take no memory until they are read."""
    document = Document(text, sentences, [], pos, entities, roles)
    object.__delattr__(document, "words")
    return document


def _start(span: Span) -> int:
    return span.start


def _within(sentence: Span, items: Sequence[T], start: Callable[[T], int]) -> Sequence[T]:
    first = bisect.bisect_left(items, sentence.start, key=start)
    return items[first : bisect.bisect_left(items, sentence.end, key=start)]
