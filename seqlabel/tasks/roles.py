"""Semantic roles. A sentence is tagged once to find its predicates, and then once for each."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np

from seqlabel.arrays import Bools, offsets_of
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import PREDICATE, Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.propositions import read_propositions
from seqlabel.errors import OptionError, excerpt
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.base import PredictOptions
from seqlabel.tasks.rows import NO_PREDICATE, Row
from seqlabel.tasks.tagging import Example, Tagging, counted, longest_first
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import OUTSIDE, Segment, Tagset, without_overlaps

REACH = 200  # the units on each side of a predicate among which its arguments are sought

_UNSCORED = (PREDICATE, f"C-{PREDICATE}")


class Roles(Tagging):
    name = "roles"
    needs_sentences = True

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if PREDICATE not in self.options.labels:
            raise ValueError("it has no label for predicates")

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Labelled]:
        if options.get("column"):
            raise OptionError("roles have a column for each predicate, so name none.")
        return read_propositions(path, format, encoding)

    @classmethod
    def examples(cls, sentence: Labelled, row: Row) -> Iterator[Example]:
        """A predicate of several tokens is found by its first."""
        heads = [_head(sentence, each.predicate) for each in sentence.propositions]
        yield row, row.over(without_overlaps(heads))
        for predicate, arguments in sentence.propositions:
            own = _round(row, _unit_at(row, predicate.start))
            yield own, own.over(without_overlaps([predicate, *longest_first(arguments)]))

    @classmethod
    def allowed_tags(cls, tagset: Tagset, rows: Sequence[Row]) -> Bools:
        """V begins at the predicate, and nowhere else. With no predicate, V is the only label."""
        lengths = np.array([len(row) for row in rows])
        predicates = np.array([row.predicate for row in rows])
        is_given = predicates != NO_PREDICATE
        is_predicate = np.array(tagset.labels) == PREDICATE
        opens = is_predicate & tagset.opens
        by_row = np.where(is_given[:, None], ~opens, is_predicate | (tagset.kinds == OUTSIDE))
        allowed = np.repeat(by_row, lengths, axis=0)
        if (unbroken := super().allowed_tags(tagset, rows)) is not None:
            allowed &= unbroken
        allowed[(offsets_of(lengths)[:-1] + predicates)[is_given]] = opens
        return allowed

    def spans_in(self, text: str, rows: Iterable[Row]) -> list[Span]:
        frames = self.frames_in(text, rows)
        return [span for frame in frames for span in (frame.predicate, *frame.arguments)]

    def frames(self, text: str, predicates: Sequence[int | str] | None) -> list[Frame]:
        rows = self.cutter.rows(text)
        if predicates is None:
            return self.frames_in(text, rows)
        listed = list(filter(None, rows))
        places = sorted({place for each in predicates for place in _places(text, listed, each)})
        return self.frames_at(text, ((listed[row], unit, 1.0) for row, unit in places))

    def frames_in(self, text: str, rows: Iterable[Row]) -> list[Frame]:
        found = self.decode(rows)
        return self.frames_at(text, ((row, s[0], s[3]) for row, own in found for s in own))

    def frames_at(
        self, text: str, predicates: Iterable[tuple[Row, int, float | None]]
    ) -> list[Frame]:
        """A predicate comes with the probability that it is one."""
        first, second = itertools.tee(predicates)
        decoded = self.decode(_round(row, unit) for row, unit, _ in first)
        frames = []
        for (_, _, score), (row, found) in zip(second, decoded, strict=True):
            spans = self.spans_from(text, [(row, found)])
            own = next(span for span in spans if span.label == PREDICATE)
            if own.score is not None and score is not None:
                own = Span(own.start, own.end, own.text, own.label, own.score * score)
            frames.append(Frame(own, tuple(span for span in spans if span.label != PREDICATE)))
        return frames

    def _segments_for(self, row: Row, predicate: int | None) -> list[Segment]:
        if predicate is not None and row:
            row = _round(row, _unit_at(row, predicate))
        return super()._segments_for(row, None)

    def score(
        self, gold: Sequence[Labelled], vocabulary: Set[str], strict: bool = False
    ) -> dict[str, float]:
        """With the gold predicates, and then with those that the model finds."""
        rows = list(map(self.cutter.gold, gold))
        given = [_predicates(*pair) for pair in zip(gold, rows, strict=True)]
        found = [[each[0] for each in own] for _, own in self.decode(rows)]
        scores = self._score(gold, rows, given, strict)
        pairs = zip(map(_as_segments, given), map(_as_segments, found), strict=True)
        more = {
            "predicate_f1": score_segments(pairs)["f1"],
            "found_f1": self._score(gold, rows, found, strict)["f1"],
        }
        return overall(scores) | more | scores

    def tune(self, dev: Sequence[Labelled], vocabulary: Set[str]) -> dict[str, float]:
        rows = list(map(self.cutter.gold, dev))
        given = [_predicates(*pair) for pair in zip(dev, rows, strict=True)]
        return overall(self._score(dev, rows, given, False))

    def _score(
        self, gold: Sequence[Labelled], rows: list[Row], predicates: list[list[int]], strict: bool
    ) -> dict[str, float]:
        """An argument is right only for the right predicate."""
        keys = [(number, unit) for number, own in enumerate(predicates) for unit in own]
        decoded = self.decode(_round(rows[number], unit) for number, unit in keys)
        found = dict(zip(keys, itertools.starmap(self._placed, decoded), strict=True))
        expected: dict[tuple[int, int], list[Segment]] = {}
        for number, (sentence, row) in enumerate(zip(gold, rows, strict=True)):
            for predicate, arguments in sentence.propositions:
                key = number, _unit_at(row, predicate.start)
                expected.setdefault(key, []).extend(counted(sentence, arguments, strict))
        return score_segments(
            (scored(expected.get(key, [])), scored(found.get(key, [])))
            for key in expected.keys() | found.keys()
        )


def scored(segments: Iterable[Segment]) -> list[Segment]:
    return [each for each in segments if each.label not in _UNSCORED]


def _as_segments(predicates: Iterable[int]) -> list[Segment]:
    return [Segment(unit, unit + 1, PREDICATE) for unit in predicates]


def _predicates(sentence: Labelled, row: Row) -> list[int]:
    return sorted({_unit_at(row, each.predicate.start) for each in sentence.propositions})


def _head(sentence: Labelled, predicate: Segment) -> Segment:
    first = sentence.text[predicate.start : predicate.end].split()[0]
    return predicate._replace(end=predicate.start + len(first))


def _unit_at(row: Row, offset: int) -> int:
    return max(bisect.bisect_right(row.starts, offset) - 1, 0)


def _round(row: Row, predicate: int) -> Row:
    start = max(predicate - REACH, 0)
    own = row.part(start, predicate + REACH + 1)
    own.predicate = predicate - start
    return own


def _places(text: str, rows: Sequence[Row], predicate: int | str) -> list[tuple[int, int]]:
    """The rows and units of an offset, or of each place where some units spell a word."""
    offsets = []
    if isinstance(predicate, str):
        offset = text.find(predicate) if predicate.strip() else -1
        while offset >= 0:
            offsets.append(offset)
            offset = text.find(predicate, offset + 1)
    elif 0 <= predicate < len(text) and not text[predicate].isspace():
        offsets.append(predicate)
    places = []
    for offset in offsets:
        number = max(bisect.bisect_right(rows, offset, key=lambda row: row.starts[0]) - 1, 0)
        row, unit = rows[number], _unit_at(rows[number], offset)
        if isinstance(predicate, str):
            last = _unit_at(row, offset + len(predicate) - 1)
            if row.offsets(unit, last + 1) != (offset, offset + len(predicate)):
                continue
        places.append((number, unit))
    if not places:
        shown = excerpt(predicate) if isinstance(predicate, str) else predicate
        raise OptionError(
            f"the predicate {shown} is no word of the text, as the model cuts it. Expected a word, "
            "or the offset of one of its characters."
        )
    return places
