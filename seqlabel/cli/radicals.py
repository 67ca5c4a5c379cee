"""`seqlabel radicals`"""

import json
from typing import Annotated

import typer

from seqlabel.cli.arguments import AsJson, Encoding, as_typed
from seqlabel.cli.scores import print_scores
from seqlabel.corpus.lines import STANDARD_INPUT, read_lines
from seqlabel.errors import OptionError


def radicals(
    text: Annotated[
        list[str] | None, typer.Argument(help="Files to read. Default: standard input.")
    ] = None,
    source: Annotated[
        str, typer.Option(help="components, kangxi, cangjie, wubi, a table's file, or trigram.")
    ] = "components",
    depth: Annotated[int, typer.Option(help="How many times parts are taken apart.")] = 1,
    report: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Give a corpus's coverage and collision rate instead."),
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Show the parts of characters, or the letter trigrams of words."""
    from seqlabel import decomposition

    if report and text:
        raise OptionError(f"found the text {text[0]!r} beside --report. Give one or the other.")
    if report:
        scores = decomposition.report_parts(report, source=source, depth=depth, encoding=encoding)
        print_scores(scores, as_json)
        return
    feature = decomposition.feature_of(source, depth)
    for line in map(as_typed, text) if text else read_lines(STANDARD_INPUT, encoding):
        for unit in line.split() if feature.unit == "token" else "".join(line.split()):
            parts = list(feature.symbols(unit))
            record = json.dumps({"text": unit, "parts": parts}, ensure_ascii=False)
            print(record if as_json else f"{unit}\t{' '.join(parts)}")
