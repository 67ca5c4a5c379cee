"""Reads propositions. A sentence gives one example of its predicates, and one for each frame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.spans import read_propositions
from seqlabel.errors import OptionError
from seqlabel.tasks.base.examples import DistillSpec
from seqlabel.tasks.base.voting import in_sentences, voted_records
from seqlabel.tasks.roles.decoder import allowed_by_predicates
from seqlabel.tasks.roles.predict import RolePredictor, predicate_rows
from seqlabel.tasks.tagging.examples import RowExamples, TaggingExamples, longest_first
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.text.records import view
from seqlabel.text.rows import NO_PREDICATE
from seqlabel.text.tags import Segment, Tagset
from seqlabel.text.units import Units


def _voted_frames(teachers: Sequence[RolePredictor], texts: list[str]) -> Iterator[str | None]:
    return voted_records(teachers, texts, "roles", lambda teacher, text: teacher.frames(text, None))


class RoleExamples(TaggingExamples):
    name = "roles"
    predictor = RolePredictor
    distill = DistillSpec("jsonl", in_sentences, _voted_frames)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Labelled]:
        if options.get("column"):
            raise OptionError("roles have a column for each predicate, so name none.")
        return read_propositions(path, format, encoding)

    @classmethod
    def examples(cls, gold: GoldRows, sentences: Sequence[Labelled]) -> RowExamples:
        """Follow each sentence's row, where a predicate of several tokens is found by its first,
        with a row for each of its propositions."""
        frames = proposition_rows(gold, sentences)
        spans = [[_head(each, own.predicate) for own in each.propositions] for each in sentences]
        for predicate, arguments in (own for each in sentences for own in each.propositions):
            spans.append([predicate, *longest_first(arguments)])
        origins = np.append(gold.origins, frames.origins)
        order = np.argsort(origins, kind="stable")
        bounds = view(gold.rows.row_bounds + frames.rows.row_bounds)[order].tobytes()
        predicates = np.append(np.full(len(sentences), NO_PREDICATE), predicates_of(frames))
        rows = GoldRows(gold.rows.within(bounds, predicates[order]), origins[order])
        return RowExamples(rows, [spans[index] for index in order], order < len(sentences))

    @classmethod
    def allowed_tags(cls, tagset: Tagset, marks: Ints, units: Units) -> Bools:
        return tagset.allowed_tags(marks) & allowed_by_predicates(tagset, units)


def proposition_rows(gold: GoldRows, sentences: Sequence[Labelled]) -> GoldRows:
    """Return a row for each gold proposition, given one for each sentence."""
    origins = np.repeat(gold.origins, [len(each.propositions) for each in sentences])
    starts = [own.predicate.start for each in sentences for own in each.propositions]
    return GoldRows(predicate_rows(gold.rows, origins + np.array(starts, np.int64)), origins)


def predicates_of(frames: GoldRows) -> Ints:
    """Return the offset of each row's predicate, in the joined text."""
    assert frames.rows.predicates is not None
    return frames.rows.predicates


def _head(sentence: Labelled, predicate: Segment) -> Segment:
    first = sentence.text[predicate.start : predicate.end].split()[0]
    return predicate._replace(end=predicate.start + len(first))
