"""`seqlabel check`"""

import dataclasses
import itertools
import json
from typing import Annotated

import typer

from seqlabel.cli.arguments import AsJson, CorpusFormat, Encoding
from seqlabel.corpus.check import at_lines, check_words, overlap
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.corpus.segmented import read_corpus


def check(
    files: Annotated[list[str] | None, typer.Argument(help="Default: standard input.")] = None,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Check corpora: their format, counts, doubtful lines and overlap."""
    corpora = [read_corpus(path, format, encoding) for path in files or [STANDARD_INPUT]]
    reports = [check_words(corpus) for corpus in corpora]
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
