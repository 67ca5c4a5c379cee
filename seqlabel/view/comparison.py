"""Shows a comparison: its tables, and each system beside the gold wherever the systems differ."""

from collections.abc import Iterable, Sequence

from seqlabel.tasks.base.differences import Dispute
from seqlabel.tasks.base.evaluate import SpanPair, segment_of
from seqlabel.text.language import language_of
from seqlabel.view.errors import MAX_ERRORS, drawn_in_context
from seqlabel.view.page import escape, page


def comparison_page(
    title: str,
    tables: Iterable[Sequence[Sequence[str]]],
    layer: str | None,
    names: Sequence[str],
    places: Sequence[tuple[SpanPair, Dispute]],
) -> str:
    """Return the page. `layer` is the task whose spans are drawn, or None for whole texts."""
    listed = places[: 2 * MAX_ERRORS // (1 + len(names))]
    header = ["line", *["text"] * (layer is None), "gold", *names]
    rows = "".join(_row(layer, *each) for each in listed)
    count = f"the first {len(listed):,} of " * (len(listed) < len(places)) + f"{len(places):,}"
    body = (
        f'<div class="scores">{"".join(map(_table, tables))}</div><h2>Differences ({count})</h2>'
        f'<table class="differences" style="--sides:{len(header) - 1}">'
        f"<thead>{_cells('th', header)}</thead><tbody>{rows}</tbody></table>"
    )
    return page(title, f"<h1>{escape(title)}</h1>", body)


def _table(rows: Sequence[Sequence[str]]) -> str:
    body = "".join(_cells("td", row) for row in rows[1:])
    return f"<table><thead>{_cells('th', rows[0])}</thead><tbody>{body}</tbody></table>"


def _cells(tag: str, cells: Iterable[str]) -> str:
    return "<tr>{}</tr>".format("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells))


def _row(layer: str | None, pair: SpanPair, dispute: Dispute) -> str:
    cells, gold = [], [*map(segment_of, dispute.sides[0])]
    for spans in dispute.sides:
        verdict = "right" if [*map(segment_of, spans)] == gold else "wrong"
        if layer:
            language, html = drawn_in_context(layer, pair, dispute.start, dispute.end, spans)
        else:
            language, html = language_of(spans[0].label), f"<mark>{escape(spans[0].label)}</mark>"
        cells.append(f'<td class="{verdict}" lang="{language}">{html}</td>')
    text = f'<td lang="{language_of(pair.text)}">{escape(pair.text)}</td>' if layer is None else ""
    return f"<tr><td>{pair.line_at(dispute.end)}</td>{text}{''.join(cells)}</tr>"
