"""`seqlabel check`"""

import dataclasses
import itertools
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from seqlabel.cli.arguments import AsJson, Column, CorpusFormat, Encoding, Fields, Files, fields_of
from seqlabel.corpus.chunks import is_standard_input, name_of
from seqlabel.corpus.formats import FORMATS, likely_task
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.corpus.report import at_lines, overlap
from seqlabel.corpus.source import Source
from seqlabel.options import look_up
from seqlabel.tasks import TASKS


def check(
    files: Files = None,
    task: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(TASKS)}. Default: from the content."),
    ] = None,
    column: Column = None,
    fields: Fields = None,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Check corpora: their format, counts, labels, doubtful lines and overlap."""
    paths = files or [STANDARD_INPUT]
    task = task or _likely_task(paths[0], format, encoding)
    examples = look_up(TASKS, task, "task").examples
    options = {"column": column or 0, "fields": fields_of(fields) or ()}
    corpora = [examples.read(path, format, encoding, options) for path in paths]
    reports = [examples.check(corpus) for corpus in corpora]
    for (first, first_report), (second, report) in itertools.combinations(
        zip(corpora, reports, strict=True), 2
    ):
        if lines := overlap(first, second):
            report.warnings.append(f"{at_lines(lines)}: also in {first.name}.")
        if new := report.labels.keys() - first_report.labels.keys():
            report.warnings.append(f"labels that {first.name} lacks: {', '.join(sorted(new))}.")
    if as_json:
        print(json.dumps([dataclasses.asdict(report) for report in reports], ensure_ascii=False))
        return
    for report in reports:
        print(f"{report.file} ({report.layout})")
        if report.first_row:
            print(f"  read for {task}, beginning with {report.first_row}")
        for name, count in report.counts.items():
            print(f"  {name.replace('_', ' '):<16}{count:>12,}")
        for label, count in report.labels.items():
            print(f"    {label:<14}{count:>12,}")
        for warning in report.warnings:
            print(f"  warning: {warning}")


def _likely_task(path: str, format: str | None, encoding: str | None) -> str:
    """Guess a corpus's task from its first lines. A pipe cannot be read twice, so it is words."""
    if format in FORMATS and "words" in FORMATS[format].readers:
        return "words"
    if is_standard_input(path) or Path(path).is_fifo() or Path(path).is_char_device():
        print(f"{name_of(path)} is taken for words; --task names another.", file=sys.stderr)
        return "words"
    return likely_task(Source.open(path, encoding, option=True).sample)
