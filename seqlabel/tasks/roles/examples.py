"""Reads propositions. A sentence gives one example of its predicates, and one for each frame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.spans import read_propositions
from seqlabel.errors import OptionError
from seqlabel.tasks.base.examples import DistillSpec
from seqlabel.tasks.base.voting import in_sentences, voted_records
from seqlabel.tasks.roles.predict import RolePredictor, predicate_window, unit_at
from seqlabel.tasks.rows import Row
from seqlabel.tasks.tagging.examples import Example, TaggingExamples, longest_first
from seqlabel.text.tags import Segment, without_overlaps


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
    def examples(cls, sentence: Labelled, row: Row) -> Iterator[Example]:
        """A predicate of several tokens is found by its first."""
        heads = [_head(sentence, each.predicate) for each in sentence.propositions]
        yield row, row.over(without_overlaps(heads))
        for predicate, arguments in sentence.propositions:
            own = predicate_window(row, unit_at(row, predicate.start))
            yield own, own.over(without_overlaps([predicate, *longest_first(arguments)]))


def _head(sentence: Labelled, predicate: Segment) -> Segment:
    first = sentence.text[predicate.start : predicate.end].split()[0]
    return predicate._replace(end=predicate.start + len(first))
