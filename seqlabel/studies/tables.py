"""A study's tables, and how they are written in Markdown, LaTeX and HTML."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from seqlabel.corpus.writing import as_field
from seqlabel.metrics.bootstrap import Estimate
from seqlabel.studies.plan import share_name
from seqlabel.view.page import escape

METHOD = (
    "Means over the seeds, with 95% intervals that include the variation between seeds and "
    "between test examples. A gain is paired by seed and by example, and is bold if its interval "
    "excludes 0."
)

_LATEX = {each: "\\" + each for each in "#$%&_{}"} | {each: f"{{{each}}}" for each in "[]*"}
_LATEX |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}


class Row(NamedTuple):
    share: float
    variant: str
    seeds: int
    examples: int  # the mean over the seeds, as is the next
    parameters: int
    score: Estimate
    gains: Mapping[str, Estimate]  # over each baseline but itself


class ScoreTable(NamedTuple):
    """One score of all the variants, on one test set of one condition."""

    condition: str
    test: str
    score: str
    baselines: Sequence[str]
    rows: Sequence[Row]
    is_resampled: bool  # whether the intervals allow for the choice of test examples

    @property
    def title(self) -> str:
        return f"{self.condition}: " * bool(self.condition) + f"{self.score} on {self.test}"

    @property
    def caption(self) -> str:
        seeds = self.rows[0].seeds
        if seeds == 1 and not self.is_resampled:
            return f"{self.title}. One seed and no counts to resample, so there are no intervals."
        if seeds == 1:
            return (
                f"{self.title}. One seed, so the intervals leave out the variation between seeds."
            )
        note = "" if self.is_resampled else " The intervals are over the seeds alone."
        return f"{self.title}. {seeds} seeds.{note}"

    def cells(
        self, text: Callable[[str], str], bold: str, minus: str = "-", interval: str = "%s"
    ) -> list[list[str]]:
        """Return the header and the rows. `text` escapes names. `bold` and `interval` each have a
        %s to fill."""

        def figures(found: Estimate, sign: str = "") -> str:
            value, low, high = (f"{each:{sign}.2f}".replace("-", minus) for each in found[:3])
            if math.isnan(found.low):
                return value
            if sign and not found.low <= 0 <= found.high:
                value = bold % value
            return f"{value} " + interval % f"({low} to {high})"

        header = ["data", "variant", "parameters", self.score]
        cells = [list(map(text, header + [f"gain over {each}" for each in self.baselines]))]
        for row in self.rows:
            names = map(text, (share_name(row.share), row.variant))
            gains = (figures(row.gains[b], "+") if b in row.gains else "" for b in self.baselines)
            cells.append([*names, f"{row.parameters:,}", figures(row.score), *gains])
        return [row[1:] for row in cells] if {row.share for row in self.rows} == {1} else cells


def as_markdown(tables: Sequence[ScoreTable]) -> str:
    def text(name: str) -> str:
        # An underscore inside a word, as in oov_recall, is no emphasis.
        special = r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-]|(?<=^\d)[.)]"
        return re.sub(special, r"\\\g<0>", as_field(name))

    blocks = []
    for table in tables:
        header, *rows = table.cells(text, "**%s**")
        lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
        blocks += [text(table.caption), "\n".join(lines)]
    return "\n\n".join([*blocks, METHOD]) + "\n"


def as_latex(tables: Sequence[ScoreTable]) -> str:
    def text(name: str) -> str:
        return as_field(name).translate(str.maketrans(_LATEX))

    lines = ["% Needs \\usepackage{booktabs}."]
    for table in tables:
        header, *rows = table.cells(text, r"\textbf{%s}", minus="$-$")
        figures = 2 + len(table.baselines)
        lines += [
            r"\begin{table*}",
            r"\centering\small",
            rf"\begin{{tabular}}{{{'l' * (len(header) - figures)}{'r' * figures}}}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{text(f'{table.caption} {METHOD}')}}}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def as_html(table: ScoreTable) -> str:
    header, *rows = table.cells(escape, "<b>%s</b>", minus="−", interval="<span>%s</span>")
    lines = [f"<tr><th>{'</th><th>'.join(header)}</th></tr>"]
    lines += [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows]
    return f"<table><caption>{escape(table.caption)}</caption>{''.join(lines)}</table>"
