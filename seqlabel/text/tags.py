"""Between tags and the segments that they spell."""

import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.text import scheme

OUTSIDE, OPENS, GOES_ON = range(3)  # what a tag does to a segment; the kernel shares the values
PLAIN = "plain"  # the scheme in which each unit is a segment, and its tag the label

PREDICATE = "V"  # the label of a predicate among semantic roles


class Segment(NamedTuple):
    """A labelled range of units, or of characters."""

    start: int
    end: int
    label: str


class Tagset:
    """The tags of some labels in BIO, BIOES, BIES or PLAIN. More labels only add more tags."""

    def __init__(self, labels: Sequence[str], name: str) -> None:
        self.scheme = name
        own = "S" if name == PLAIN else name.replace("O", "")
        pairs = [("O", "")] * ("O" in name) + [(place, label) for label in labels for place in own]
        self.numbers = {pair: number for number, pair in enumerate(pairs)}
        self.labels = [label for _, label in pairs]
        self.label_numbers = np.array([labels.index(each) if each else 0 for each in self.labels])
        places = np.array([place for place, _ in pairs])
        self.opens, self.closes = np.isin(places, ["B", "S"]), np.isin(places, ["E", "S"])
        self.kinds = np.where(self.opens, OPENS, GOES_ON * (places != "O")).astype(np.uint8)
        names = [f"{place}-{label}" if label else place for place, label in pairs]
        self.allowed_transitions = scheme.allowed_transitions(names)

    def __len__(self) -> int:
        return len(self.labels)

    def tags_of(self, segments: Iterable[Segment], length: int) -> list[int]:
        """The segments do not overlap."""
        tags = [0] * length
        for start, end, label in segments:
            size = end - start
            if self.scheme == "BIO":
                places = "B" + "I" * (size - 1)
            else:
                places = "S" if size == 1 else "B" + "I" * (size - 2) + "E"
            tags[start:end] = (self.numbers[place, label] for place in places)
        return tags


def bio_of(segments: Iterable[Segment], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end, label in segments:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def segments_of(tags: Sequence[str]) -> list[Segment]:
    """As conlleval reads any scheme: a tag that cannot continue a segment begins one."""
    segments: list[Segment] = []
    open_label = None
    for index, tag in enumerate(tags):
        place, label = scheme.parse(tag) or ("S", tag)
        if place in "IE" and label == open_label:
            segments[-1] = Segment(segments[-1].start, index + 1, label)
        elif place != "O":
            segments.append(Segment(index, index + 1, label))
        open_label = label if place in "BI" else None
    return segments


def recognise(sequences: Iterable[Sequence[str]]) -> str:
    """The scheme, by how most segments begin and end."""
    openers, closers = [], []
    names: set[str] = set()
    for tags in sequences:
        names.update(tags)
        for start, end, _ in segments_of(tags):
            openers.append(tags[start][0])
            closers.append(tags[end - 1][0])
    if 2 * sum(map(closers.count, "ESLU")) <= len(closers):
        return "IOB1" if 2 * openers.count("I") > len(openers) else "BIO"
    places = {name[0] for name in names}
    return "BILOU" if places & {"L", "U"} else "BMES" if "M" in places else "BIOES"


def is_legal(segment: Segment, tags: Sequence[str], name: str) -> bool:
    """Whether the tags of one of `segments_of` are those that the scheme gives it."""
    start, end, label = segment
    first, last = (scheme.parse(tags[index]) for index in (start, end - 1))
    assert first
    assert last
    if name == "IOB1":  # B only parts two segments of one label
        follows = start > 0 and scheme.parse(tags[start - 1]) in (("B", label), ("I", label))
        return first[0] == "IB"[follows] and last[0] in "BI"
    return first[0] + last[0] in (("BB", "BI") if name == "BIO" else ("SS", "BE"))


def without_overlaps(segments: Iterable[Segment]) -> list[Segment]:
    """In order. Of two that overlap, the one that is given first stays."""
    kept: list[Segment] = []
    for segment in segments:
        at = bisect.bisect(kept, segment)
        neighbours = kept[max(at - 1, 0) : at + 1]
        if all(each.end <= segment.start or segment.end <= each.start for each in neighbours):
            kept.insert(at, segment)
    return kept


def over_units(
    segments: Iterable[Segment], starts: Sequence[int], ends: Sequence[int]
) -> list[Segment]:
    """From characters to the units that each touches. A unit goes to the first that touches it."""
    found, taken = [], 0
    for start, end, label in segments:
        first = max(bisect.bisect_right(ends, start), taken)
        if first < (stop := bisect.bisect_left(starts, end)):
            found.append(Segment(first, stop, label))
            taken = stop
    return found
