"""A gold sentence of entities, chunks, parts of speech or roles, whatever format it came in."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seqlabel.corpus.formats import BadLine
from seqlabel.errors import excerpt
from seqlabel.text import scheme, tags
from seqlabel.text.tags import Segment

UNNAMED = "SPAN"  # the label of tags that have none, such as a bare B


class Proposition(NamedTuple):
    predicate: Segment
    arguments: Sequence[Segment]


@dataclass(frozen=True, slots=True)
class Labelled:
    """Segments count characters of `text`, and neither begin nor end with white space."""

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
        """With spaces between them, unless they are the characters of Chinese."""
        text = "".join(tokens)
        if len(text) == len(tokens) and not text.isascii():
            return cls(text, line, (), text, range(len(text)))
        starts = itertools.accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)
        return cls(" ".join(tokens), line, (), tokens, list(starts))

    def placed(self, segment: Segment) -> Segment:
        """From tokens to characters."""
        last = segment.end - 1
        end = self.starts[last] + len(self.tokens[last])
        return trimmed(self.text, self.starts[segment.start], end, segment.label or UNNAMED)

    def with_labels(self, labels: Iterable[str]) -> "Labelled":
        """One for each token."""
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
                f"found the tag {excerpt(tag)}; expected O, or one such as B-PER. Mend it, or name "
                "the column of tags.",
            )


def spelled(every: Iterable[Tagged]) -> Iterator[Labelled]:
    """With the segments that the tags spell, in the scheme that most of them follow."""
    every = list(every)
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
