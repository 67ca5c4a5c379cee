"""Between tags and the segments that they spell."""

import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.text import scheme
from seqlabel.text.marks import CUT, JOIN

OUTSIDE, OPENS, GOES_ON = range(3)  # what a tag does to a segment; the kernel shares the values
PLAIN = "plain"  # the scheme in which each unit is a segment, and its tag the label

PREDICATE = "V"  # the label of a predicate among semantic roles


class Segment(NamedTuple):
    """A labelled range of units, or of characters."""

    start: int
    end: int
    label: str


class Tagset:
    """The tags of some labels in BIO, BIOES, BIES, SBIE or PLAIN. More labels only add more tags.

    Attributes:
        labels: the names of the labels. `label_numbers` has each tag's index into them.
        opens, closes, kinds: for each tag, what it does to a segment.
        covers: whether each unit is in a segment, as there is no O.
        allowed_by_marks: [a unit's mark, the next unit's mark, tag]. No segment begins or ends
            within a protected run. Where segments cover the units, one begins at each CUT.
    """

    def __init__(self, labels: Sequence[str], name: str) -> None:
        self.scheme, self.labels, self.covers = name, tuple(labels), "O" not in name
        own = "S" if name == PLAIN else name.replace("O", "")
        pairs = [("O", "")] * ("O" in name) + [(place, label) for label in labels for place in own]
        self.numbers = {pair: number for number, pair in enumerate(pairs)}
        numbers = [labels.index(label) if label else 0 for _, label in pairs]
        self.label_numbers = np.array(numbers, np.int32)
        self.opens, self.closes, is_inside = (
            np.array([place in places for place, _ in pairs]) for places in ("BS", "ES", "IE")
        )
        self.kinds = np.where(self.opens, OPENS, GOES_ON * is_inside).astype(np.uint8)
        names = [f"{place}-{label}" if label else place for place, label in pairs]
        self.allowed_transitions = scheme.allowed_transitions(names)
        self.allowed_by_marks = np.ones((CUT + 1, CUT + 1, len(pairs)), bool)
        self.allowed_by_marks[JOIN] = ~self.opens
        if self.covers:
            self.allowed_by_marks[CUT] = self.opens
        else:
            self.allowed_by_marks[:, JOIN] &= ~self.closes

    def __len__(self) -> int:
        return len(self.numbers)

    def allowed_tags(self, marks: Ints) -> Bools:
        """Return [unit, tag]: the tags that the marks leave open. Each row starts with CUT."""
        return self.allowed_by_marks[marks, np.roll(marks, -1)]

    def gold_tags(self, marks: Ints) -> Bools:
        """Return [unit, tag]: the tags that fit gold marks, for segments that cover the units. A
        unit has one tag, or more where its mark or the next is FREE."""
        following = np.roll(marks, -1)[:, None]
        fits: Bools = np.where(self.closes, following != JOIN, following != CUT)
        return self.allowed_tags(marks) & fits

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


# A word is a Single character, or Begin, any number of Inside, and End. The kernel has this order.
WORD_TAGS = Tagset(["WORD"], "SBIE")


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
