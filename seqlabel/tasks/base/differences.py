"""Groups the spans on which gold and model disagree into errors, and names the kind of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seqlabel.tasks.base.evaluate import SpanPair, segment_of
from seqlabel.text.span import Span

KINDS = {
    "missed": "The model has nothing here.",
    "false": "The gold has nothing here.",
    "label": "The ends are right, and the label is wrong.",
    "split": "The model cuts one span into several.",
    "joined": "The model makes one span of several.",
    "boundary": "The spans overlap, and their ends differ.",
}


@dataclass
class Difference:
    """A stretch of text that wrong and missing spans cover, each overlapping another."""

    start: int
    end: int
    gold: list[Span]
    found: list[Span]

    @property
    def kind(self) -> str:
        if not (self.gold and self.found):
            return "missed" if self.gold else "false"
        whole = (self.start, self.end)
        if any((own[0].start, max(s.end for s in own)) != whole for own in (self.gold, self.found)):
            return "boundary"
        kinds = {(True, True): "label", (True, False): "split", (False, True): "joined"}
        return kinds.get((len(self.gold) == 1, len(self.found) == 1), "boundary")

    @property
    def labels(self) -> set[str]:
        return {span.label for span in self.gold + self.found}


class Dispute(NamedTuple):
    """A stretch of text on which some sides differ, with each side's spans in it."""

    start: int
    end: int
    sides: list[list[Span]]


def disputes(sides: Sequence[Sequence[Span]]) -> list[Dispute]:
    """Group the spans that not every side has by their overlaps, in the order of the text."""
    spans = [{segment_of(span): span for span in side} for side in sides]
    groups: list[Dispute] = []
    for segment in sorted(set().union(*spans) - set(spans[0]).intersection(*spans)):
        if not groups or groups[-1].end <= segment.start:
            groups.append(Dispute(segment.start, segment.end, [[] for _ in sides]))
        groups[-1] = groups[-1]._replace(end=max(groups[-1].end, segment.end))
        for own, side in zip(groups[-1].sides, spans, strict=True):
            own += [side[segment]] if segment in side else []
    return groups


def differences(pair: SpanPair) -> list[Difference]:
    """Return a system's errors, in the order of the text."""
    return [
        Difference(start, end, *sides) for start, end, sides in disputes([pair.gold, pair.found])
    ]
