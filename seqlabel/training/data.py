"""Reads and checks the corpora of a run, and holds out a part to choose the best epoch on."""

import dataclasses
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath, encoding_of, name_of
from seqlabel.corpus.report import Report, at_lines, overlap
from seqlabel.errors import OptionError
from seqlabel.paths import GrainPath
from seqlabel.store.recipe import Recipe
from seqlabel.tasks import task_of
from seqlabel.tasks.base.examples import Examples
from seqlabel.training.sources import Input


@dataclass(frozen=True)
class TrainingData:
    examples: type[Examples]
    corpora: list[Corpus[Any]]
    given_dev: list[Corpus[Any]]
    reports: list[Report]  # of the corpora, and then of the dev corpora
    encodings: list[str]  # in the same order; "" for a pipe, which cannot be looked at again
    inputs: list[Input]
    teachers: Sequence[Mapping[str, Any]] = ()  # the cards of those that labelled the first corpus

    @classmethod
    def read(
        cls,
        recipe: Recipe,
        train: Sequence[AnyPath],
        dev: Sequence[AnyPath],
        format: str | None,
        encoding: str | None,
    ) -> "TrainingData":
        examples, options = task_of(recipe).examples, recipe.task.options
        if not examples.has_grains and any(isinstance(each, GrainPath) for each in (*train, *dev)):
            raise OptionError("only a model of words has grains. Give the corpora without names.")
        corpora = [examples.read(path, format, encoding, options) for path in (*train, *dev)]
        for corpus in corpora if format is None else ():
            examples.check_format(corpus)
        reports = [examples.check(corpus) for corpus in corpora]
        for corpus in corpora[len(train) :]:
            examples.check_complete(corpus)
        encodings = [
            encoding or (encoding_of(path) if os.path.isfile(path) else "")
            for path in (*train, *dev)
        ]
        inputs = [Input(name_of(path), "train") for path in train]
        inputs += [Input(name_of(path), "dev") for path in dev]
        count = len(train)
        return cls(examples, corpora[:count], corpora[count:], reports, encodings, inputs)

    def taught(
        self, corpus: Corpus[Any], teachers: Sequence[Mapping[str, Any]], inputs: Sequence[Input]
    ) -> "TrainingData":
        """Return a copy with the corpus that teachers labelled. `inputs` are they and the text."""
        return dataclasses.replace(
            self,
            corpora=[corpus, *self.corpora],
            reports=[self.examples.check(corpus), *self.reports],
            encodings=["utf-8", *self.encodings],
            inputs=[*self.inputs, *inputs],
            teachers=teachers,
        )

    @property
    def everything(self) -> list[Any]:
        """All the examples that may be trained on."""
        return [sentence for corpus in self.corpora for sentence in corpus.sentences]

    @property
    def _beside_gold(self) -> list[Any]:
        """The teachers' sentences, which come first. Empty if there is no gold corpus."""
        return self.corpora[0].sentences if self.teachers and len(self.corpora) > 1 else []

    def split(self, holdout: float) -> tuple[list[Any], list[Any]]:
        """Return train and dev. A teacher's labels are held out only if there are no others."""
        if self.given_dev:
            return self.everything, [each for corpus in self.given_dev for each in corpus.sentences]
        parts = [self.examples.held_out(corpus.sentences, holdout) for corpus in self.corpora]
        if self._beside_gold:
            parts[0] = self._beside_gold, []
        train, dev = map(itertools.chain.from_iterable, zip(*parts, strict=True))
        return list(train), list(dev)

    def vocabulary(self, train: Sequence[Any]) -> set[str]:
        """Return the known words, for OOV figures: the gold's in `train`, or else the teachers'."""
        return self.examples.vocabulary(train[len(self._beside_gold) :])

    def describe(self) -> list[dict[str, Any]]:
        """Describe each corpus for the model's card."""
        roles = ["train"] * len(self.corpora) + ["dev"] * len(self.given_dev)
        if self.teachers:
            roles[0] = "model-labelled"
        return [
            {
                "file": os.path.basename(report.file),
                "role": role,
                **_size(report),
                "sha256": report.sha256,
            }
            for role, report in zip(roles, self.reports, strict=True)
        ]

    def notes(self) -> Iterator[str]:
        """Yield lines that say how each file was read, and what is doubtful in it."""
        for report, encoding in zip(self.reports, self.encodings, strict=True):
            size = ", ".join(f"{count:,} {name}" for name, count in _size(report).items())
            yield f"{report.file}: {size} ({', '.join(filter(None, [report.layout, encoding]))})"
            if report.first_row:
                yield f"  beginning with {report.first_row}"
            yield from (f"warning: {report.file}, {warning}" for warning in report.warnings)
        for corpus, dev in itertools.product(self.corpora, self.given_dev):
            if lines := overlap(corpus, dev):
                yield f"warning: {dev.name}, {at_lines(lines)}: also in {corpus.name}."


def _size(report: Report) -> dict[str, int]:
    return dict(itertools.islice(report.counts.items(), 2))
