"""Draws a study's table: the scores by the amount of data, and the gains over each baseline."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

from seqlabel.corpus.writing import as_field
from seqlabel.metrics.bootstrap import Estimate
from seqlabel.store.pictures import figure
from seqlabel.studies.plan import share_name
from seqlabel.studies.tables import ScoreTable

# The browser sets the text, as it has fonts for Chinese. A name's dollar signs are no formula.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False, "font.size": 9}


def as_svg(table: ScoreTable) -> str:
    import matplotlib

    variants = list(dict.fromkeys(row.variant for row in table.rows))
    colours = {name: f"C{index}" for index, name in enumerate(variants)}
    baselines = table.baselines
    has_shares = len(table.rows) > len(variants)
    drawn = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        picture = figure(
            4.5 + 2.6 * len(baselines), max(1 + 0.2 * len(table.rows), 2.6 * has_shares)
        )
        first, *others = picture.subplots(1, 1 + len(baselines), squeeze=False)[0]
        for panel in others[1:]:  # so that the gains over different baselines compare
            panel.sharex(others[0])
        labels = [f"{share_name(row.share)}: " * has_shares + row.variant for row in table.rows]
        own = [colours[row.variant] for row in table.rows]
        if has_shares:
            _curves(first, table, colours)
        else:
            _intervals(first, [row.score for row in table.rows], own, labels)
            first.set_xlabel(table.score)
        for panel, baseline in zip(others, baselines, strict=True):
            is_labelled = has_shares and panel is others[0]
            gains = [row.gains.get(baseline) for row in table.rows]
            _intervals(panel, gains, own, labels if is_labelled else [""] * len(labels))
            panel.axvline(0, color="grey", linewidth=0.8)
            panel.set_xlabel(as_field(f"gain over {baseline}"))
        picture.savefig(
            drawn, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return "<svg" + drawn.getvalue().partition("<svg")[2]


def _intervals(
    panel: Any, found: Sequence[Estimate | None], colours: Sequence[str], labels: Sequence[str]
) -> None:
    for place, (each, colour) in enumerate(zip(found, colours, strict=True)):
        if each:
            panel.plot([each.low, each.high], [place, place], color=colour)
            panel.plot(each.value, place, "o", color=colour, markersize=4)
    panel.set_yticks(range(len(found)), list(map(as_field, labels)))
    panel.set_ylim(len(found) - 0.5, -0.5)
    panel.grid(alpha=0.3)


def _curves(panel: Any, table: ScoreTable, colours: dict[str, str]) -> None:
    lines = []
    for variant, colour in colours.items():
        rows = sorted(
            (row for row in table.rows if row.variant == variant), key=lambda r: r.examples
        )
        examples = [row.examples for row in rows]
        values, lows, highs, _ = zip(*(row.score for row in rows), strict=True)
        lines += panel.plot(examples, values, "o-", color=colour, markersize=3, linewidth=1)
        panel.fill_between(examples, lows, highs, color=colour, alpha=0.12, linewidth=0)
    panel.set(xscale="log", xlabel="training examples", ylabel=table.score)
    panel.set_xticks(examples, [f"{each:,}" for each in examples])
    panel.minorticks_off()
    panel.grid(alpha=0.3)
    panel.legend(lines, list(map(as_field, colours)), fontsize="x-small")
