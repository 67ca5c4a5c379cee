"""`seqlabel check`"""

import dataclasses
import itertools
import json
from typing import Annotated

import typer

from seqlabel.cli.arguments import AsJson, CorpusFormat, Encoding, Files
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.corpus.report import at_lines, overlap
from seqlabel.options import look_up
from seqlabel.tasks import TASKS


def check(
    files: Files = None,
    task: Annotated[str, typer.Option(help="words or sentences.")] = "words",
    format: CorpusFormat = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Check corpora: their format, counts, doubtful lines and overlap."""
    kind = look_up(TASKS, task, "task")
    corpora = [kind.read(path, format, encoding) for path in files or [STANDARD_INPUT]]
    reports = [kind.check(corpus) for corpus in corpora]
    for (first, _), (second, report) in itertools.combinations(
        zip(corpora, reports, strict=True), 2
    ):
        if lines := overlap(first, second):
            report.warnings.append(f"{at_lines(lines)}: also in {first.name}.")
    if as_json:
        print(json.dumps([dataclasses.asdict(report) for report in reports], ensure_ascii=False))
        return
    for report in reports:
        print(f"{report.file} ({report.format})")
        for name, count in report.counts.items():
            print(f"  {name.replace('_', ' '):<16}{count:>12,}")
        for warning in report.warnings:
            print(f"  warning: {warning}")
