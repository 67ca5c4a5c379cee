"""`seqlabel discover`"""

import dataclasses
import json
from collections.abc import Iterator
from typing import Annotated

import typer

import seqlabel
from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, lines_of, write_mapped
from seqlabel.errors import OptionError


def discover(
    files: arguments.Files = None,
    model: arguments.DefaultModel = None,
    terms: arguments.Terms = None,
    known: Annotated[
        str | None, typer.Option(metavar="FILE", help="Words that you have already, one a line.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most words to list.")] = 1000,
    min_count: Annotated[int, typer.Option(min=1, help="How often a word must occur.")] = 5,
    examples: Annotated[int, typer.Option(min=0, help="The most excerpts for each word.")] = 2,
    format: arguments.TextOrJson = "text",
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Rank the new words of Chinese text, in a list that --preferred-words reads."""
    if format not in _FORMATS:
        raise OptionError(f"the format is {format!r}; expected text or jsonl.")
    output = checked_output(output, model, known, *(files or ()))
    found = seqlabel.discover(
        (line.text for line in lines_of(files, encoding)),
        model=arguments.load_under(terms, "words", model, "zh-words-open").with_options(
            user_words=known
        ),
        limit=limit,
        min_count=min_count,
        examples=examples,
    )
    write_mapped(_FORMATS[format], [found], output, jobs=1)


def _table(found: "list[seqlabel.NewWord]") -> Iterator[str]:
    """An ellipsis opens each example, so that no spreadsheet takes one for a formula."""
    yield "word\tcount\tscore\texamples\n"
    for each in found:
        examples = " ".join(f"…{example}…" for example in each.examples).replace('"', "”")
        yield f"{each.word}\t{each.count}\t{each.score:.1f}\t{examples}\n"


def _json_lines(found: "list[seqlabel.NewWord]") -> Iterator[str]:
    return (json.dumps(dataclasses.asdict(each), ensure_ascii=False) + "\n" for each in found)


_FORMATS = {"text": _table, "jsonl": _json_lines}
