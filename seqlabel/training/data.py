"""Reads and checks the corpora of a run, and holds out a part to choose the best epoch on."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from seqlabel.corpus.check import Report, at_lines, overlap
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.segmented import Corpus, Sentence, read_corpus
from seqlabel.tasks import Task


@dataclass(frozen=True)
class Data:
    corpora: list[Corpus]
    given_dev: Corpus | None
    reports: list[Report]  # of the corpora, and then of the dev corpus

    @classmethod
    def read(
        cls,
        task: type[Task],
        train: Sequence[AnyPath],
        dev: AnyPath | None,
        format: str | None,
        encoding: str | None,
    ) -> "Data":
        paths = [*train] if dev is None else [*train, dev]
        corpora = [read_corpus(path, format, encoding) for path in paths]
        reports = [task.check(corpus) for corpus in corpora]
        return cls(corpora[: len(train)], None if dev is None else corpora[-1], reports)

    @property
    def everything(self) -> list[Sentence]:
        """All that may be trained on."""
        return [sentence for corpus in self.corpora for sentence in corpus.sentences]

    def split(self, holdout: float) -> tuple[list[Sentence], list[Sentence]]:
        """Train and dev. The end of each file is held out: unlike a random sample, it shares few
        documents with the rest, so it has its share of new words."""
        if self.given_dev:
            return self.everything, self.given_dev.sentences
        train, dev = [], []
        for corpus in self.corpora:
            cut = len(corpus.sentences) - int(holdout * len(corpus.sentences))
            train += corpus.sentences[:cut]
            dev += corpus.sentences[cut:]
        return train, dev

    def describe(self) -> list[dict[str, Any]]:
        """For the model's card."""
        return [
            {
                "file": os.path.basename(report.file),
                "role": "train" if index < len(self.corpora) else "dev",
                "sentences": report.counts["sentences"],
                "words": report.counts["words"],
                "sha256": report.sha256,
            }
            for index, report in enumerate(self.reports)
        ]

    def notes(self) -> Iterator[str]:
        for report in self.reports:
            size = "{sentences:,} sentences, {words:,} words".format_map(report.counts)
            yield f"{report.file}: {size} ({report.format})"
            yield from (f"warning: {report.file}, {warning}" for warning in report.warnings)
        for corpus in self.corpora:
            if self.given_dev and (lines := overlap(corpus, self.given_dev)):
                yield f"warning: {self.given_dev.name}, {at_lines(lines)}: also in {corpus.name}."
