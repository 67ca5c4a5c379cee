"""Writes a study's folder: the CSV files, the tables, and the page with its plots."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from seqlabel.paths import AnyPath
from seqlabel.store.atomic import check_outputs, replacing, reporting
from seqlabel.store.pictures import figure
from seqlabel.studies.plan import Plan
from seqlabel.studies.plots import as_svg
from seqlabel.studies.records import RUNS
from seqlabel.studies.results import StudyResults
from seqlabel.studies.tables import METHOD, as_html
from seqlabel.view.page import escape, head

_STYLE = """
body { max-width: 84em; margin: auto; padding: 20px; font: 15px/1.5 system-ui, sans-serif; }
h2 { margin-top: 40px; font-size: 18px; }
section { overflow-x: auto; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
caption { caption-side: bottom; padding: 6px 10px; color: #636c76; text-align: left; }
th, td { padding: 3px 10px; border-bottom: 1px solid #dfe3e8; text-align: left; }
td { vertical-align: top; }
td span { color: #636c76; white-space: nowrap; }
nav { columns: 22em; }
nav a { display: block; }
"""


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # or a spreadsheet would run it as a formula
        return round(value, 4) if isinstance(value, float) else value

    names = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    lines: list[list[Any]] = [names, *([row.get(name) for name in names] for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(cell, line) for line in lines)
    return text.getvalue()


def as_page(results: StudyResults) -> str:
    """Return a page that needs no other file, and runs no script."""
    sections = (
        f'<section id="t{at}"><h2>{escape(each.title)}</h2>{as_svg(each)}{as_html(each)}</section>'
        for at, each in enumerate(results.tables)
    )
    links = [f'<a href="#t{at}">{escape(each.title)}</a>' for at, each in enumerate(results.tables)]
    return f"""{head(results.name, _STYLE)}
<body>
<h1>{escape(results.name)}</h1>
<p>{escape(results.description)}</p>
<p>{METHOD} Each run is a row of <a href="results.csv">results.csv</a>.</p>
<nav>{"".join(links if len(links) > 1 else [])}</nav>
{"".join(sections)}
</body>
</html>
"""


_FILES = {
    "results.csv": lambda results: as_csv(results.runs),
    "summary.csv": lambda results: as_csv(results.summary),
    "tables.md": StudyResults.markdown,
    "tables.tex": StudyResults.latex,
    "report.html": as_page,
}


def check_folder(output: AnyPath, plan: Plan) -> Path:
    """Make the folder for the runs and return it. Raise now if the report could not be written."""
    figure(1, 1)
    with reporting(output):
        (runs := Path(output, RUNS)).mkdir(parents=True, exist_ok=True)
    inputs = [path for each in plan.conditions for path in each.tests.values()]
    for condition in plan.conditions:
        inputs += (path for own in condition.runs.values() for path in own[0].train + own[0].dev)
    check_outputs([Path(output, name) for name in _FILES], list(dict.fromkeys(inputs)))
    return runs


def write_report(results: StudyResults, output: AnyPath) -> None:
    for name, render in _FILES.items():
        with replacing(Path(output, name)) as stream:
            stream.write(render(results).encode(errors="backslashreplace"))
