"""Gold sentences as the readers give them, whatever format they came in."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seqlabel.corpus.source import BadLine
from seqlabel.errors import excerpt
from seqlabel.text import scheme, tags
from seqlabel.text.tags import Segment

UNNAMED = "SPAN"  # the label of tags that have none, such as a bare B


@dataclass(frozen=True, slots=True)
class Sentence:
    """A gold sentence, as its text and as its words with a space between each two."""

    text: str
    segmented: str
    line: int
    unsure: tuple[int, ...] = ()  # the words that may only be the rest of the one before
    grain: str = ""  # the standard that it follows, where a model learns several

    @classmethod
    def of(cls, words: Sequence[str], line: int) -> "Sentence":
        return cls("".join(words), " ".join(words), line)

    @property
    def words(self) -> list[str]:
        return self.segmented.split(" ")

    @property
    def sure_words(self) -> list[str]:
        if not self.unsure:
            return self.words
        doubtful = {*self.unsure, *(index - 1 for index in self.unsure)}
        return [word for index, word in enumerate(self.words) if index not in doubtful]


@dataclass(frozen=True, slots=True)
class Snippet:
    """A gold sentence of running text, or a paragraph or block whose sentences are not known."""

    text: str
    line: int
    opens_paragraph: bool
    is_raw: bool = False
    space: str | None = None  # the white space before it, where the file gives that


class Proposition(NamedTuple):
    predicate: Segment
    arguments: Sequence[Segment]


@dataclass(frozen=True, slots=True)
class Labelled:
    """A gold sentence of entities, chunks, parts of speech or roles. Its segments count characters
    of `text`, and neither begin nor end with white space."""

    text: str
    line: int
    segments: Sequence[Segment] = ()
    tokens: Sequence[str] = ()  # none where the file gives none, or ones that betray the labels
    starts: Sequence[int] = ()  # [token]
    columns: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by number, from 1
    propositions: Sequence[Proposition] = ()
    scheme: str = ""  # of the file's tags
    illegal: Mapping[Segment, int] = field(default_factory=dict)  # with their lines

    @classmethod
    def of_tokens(cls, tokens: Sequence[str], line: int) -> "Labelled":
        """Join tokens with spaces, unless they are the characters of Chinese text."""
        text = "".join(tokens)
        if len(text) == len(tokens) and not text.isascii():
            return cls(text, line, (), text, range(len(text)))
        starts = itertools.accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)
        return cls(" ".join(tokens), line, (), tokens, list(starts))

    def placed(self, segment: Segment) -> Segment:
        """Convert a segment's offsets from tokens to characters."""
        last = segment.end - 1
        end = self.starts[last] + len(self.tokens[last])
        return trimmed(self.text, self.starts[segment.start], end, segment.label or UNNAMED)

    def with_labels(self, labels: Iterable[str]) -> "Labelled":
        """Make each token a segment, with its label."""
        triples = zip(self.starts, self.tokens, labels, strict=True)
        segments = [Segment(start, start + len(token), label) for start, token, label in triples]
        return dataclasses.replace(self, segments=segments)


class Tagged(NamedTuple):
    """A sentence with a tag for each token, and each tag's line."""

    sentence: Labelled
    tags: Sequence[str]
    lines: Sequence[int]


def trimmed(text: str, start: int, end: int, label: str) -> Segment:
    inner = text[start:end]
    start = end - len(inner.lstrip())
    return Segment(start, start + len(inner.strip()), label)


def check_tags(found: Sequence[str], lines: Sequence[int]) -> None:
    for tag, line in zip(found, lines, strict=True):
        if not scheme.parse(tag):
            raise BadLine(
                line,
                f"found the tag {excerpt(tag)}; expected O, or one such as B-PER. Fix it, or name "
                "the column of tags.",
            )


def labelled(tagged: Iterable[Tagged], task: str) -> Iterator[Labelled]:
    """Turn tags into segments. A part of speech labels its token, unless it follows a scheme."""
    every = list(tagged)
    names = {tag for each in every for tag in each.tags}
    if task != "pos" or all(scheme.parse(tag) and len(tag) > 1 for tag in names - {"O"}):
        return _spelled(every)
    for _, own, lines in every:
        if "_" in own:
            raise BadLine(
                lines[own.index("_")], "found _ for a tag. Add it, or name another column."
            )
    return (sentence.with_labels(own) for sentence, own, _ in every)


def _spelled(every: Sequence[Tagged]) -> Iterator[Labelled]:
    """Yield the sentences with the segments that their tags spell, in the commonest scheme."""
    for each in every:
        check_tags(each.tags, each.lines)
    name = tags.recognise(each.tags for each in every)
    for sentence, own, lines in every:
        found = {sentence.placed(each): each for each in tags.segments_of(own)}
        found = {placed: each for placed, each in found.items() if placed.start < placed.end}
        illegal = {
            placed: lines[each.start]
            for placed, each in found.items()
            if not tags.is_legal(each, own, name)
        }
        yield dataclasses.replace(sentence, segments=list(found), scheme=name, illegal=illegal)
