"""Shows a text with its layers of spans, a sentence to a row."""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from seqlabel.text.language import language_of
from seqlabel.text.span import Span
from seqlabel.view.lanes import Item, draw, extent, pack
from seqlabel.view.page import escape, fragment, page

if TYPE_CHECKING:
    from seqlabel.document import Document
    from seqlabel.model import Model

NOTEBOOK_ROWS = 50

_LINE = re.compile(r"\S[^\r\n]*")
_SHADING = """
<span class="legend">unsure<b></b>sure</span>
<label>mark below <input type="range" name="doubt" min="0" max="1" step="0.05" value="0">
<output name="least">0.00</output></label>"""


class Sheet(NamedTuple):
    """A text with its layers of spans, which are named as tasks are and drawn from the top down."""

    text: str
    sentences: Sequence[Span]
    layers: Mapping[str, Sequence[Item]]

    @classmethod
    def of(cls, document: "Document") -> "Sheet":
        layers = {name: getattr(document, name) for name in ("words", "pos", "entities", "roles")}
        return cls(document.text, document.sentences, layers)

    @classmethod
    def of_model(cls, model: "Model", text: str) -> "Sheet":
        """Label a text with one model. Sentences become the rows, and other spans a layer."""
        items = model.frames(text) if hasattr(model.predictor, "frames") else model.spans(text)
        layers: dict[str, Any] = {model.data.recipe.task.kind: items}
        return cls(text, layers.pop("sentences", []), layers)


def sheets_page(sections: Sequence[tuple[str, Sequence[Sheet]]]) -> str:
    """Return a page of named sections. If there are several, their names are headings."""
    layers = dict.fromkeys(
        name
        for _, sheets in sections
        for sheet in sheets
        for name, items in sheet.layers.items()
        if items
    )
    switches = "".join(
        f'<label class="chip"><input type="checkbox" name="layer" value="{name}" checked>'
        f"{name}</label>"
        for name in layers
    )
    body = "".join(
        f"<h2>{escape(name)}</h2>" * (len(sections) > 1)
        + _listed(row for sheet in sheets for row in _rows(sheet))
        for name, sheets in sections
    )
    title = ", ".join(name for name, _ in sections)
    return page(title, f"<fieldset>{switches}</fieldset>{_SHADING}", body)


def sheet_fragment(sheet: Sheet) -> str:
    """Return only a sheet's first rows, as a notebook stores all that it shows."""
    rows = _rows(sheet)
    body = _listed(itertools.islice(rows, NOTEBOOK_ROWS))
    if next(rows, None):
        body += f'<p class="note">The first {NOTEBOOK_ROWS} sentences. to_html() has them all.</p>'
    return fragment(body)


def _listed(rows: Iterable[str]) -> str:
    return f"<ol>{html}</ol>" if (html := "".join(rows)) else '<p class="note">No text.</p>'


def _rows(sheet: Sheet) -> Iterator[str]:
    """Yield the HTML of each row. Together the rows hold all of the text."""
    text, starts = sheet.text, _row_starts(sheet)
    contents: list[dict[str, list[Item]]] = [{} for _ in starts]
    for layer, items in sheet.layers.items() if starts else ():
        for item in items:
            contents[bisect.bisect(starts, extent(item)[0]) - 1].setdefault(layer, []).append(item)
    scores = {sentence.end: sentence.score for sentence in sheet.sentences}

    for (start, stop), layers in zip(
        itertools.pairwise([*starts, len(text)]), contents, strict=True
    ):
        own = text[start:stop]
        first, end = stop - len(own.lstrip()), start + len(own.rstrip())
        lanes = [lane for layer, items in layers.items() for lane in pack(layer, items)]
        shade = ""
        if (score := scores.get(end)) is not None:
            shade = f' style="--score:{score:.3f}" title="SENTENCE {score:.3f}"'
        yield (
            f'<li lang="{language_of(own)}"><b{shade}></b>{_hidden(text[start:first])}'
            f"<p>{draw(text, first, end, lanes)}</p>{_hidden(text[end:stop])}</li>"
        )


def _row_starts(sheet: Sheet) -> list[int]:
    """Return the starts of the sentences, or else of the lines, except within a span or frame."""
    if not sheet.text.strip():
        return []
    starts = sorted(span.start for span in sheet.sentences)
    starts = starts or [line.start() for line in _LINE.finditer(sheet.text)]
    covered: set[int] = set()
    for start, end in map(extent, itertools.chain(*sheet.layers.values())):
        covered.update(starts[bisect.bisect_right(starts, start) : bisect.bisect_left(starts, end)])
    return [0, *(start for start in starts[1:] if start not in covered)]


def _hidden(space: str) -> str:
    return space and f"<span hidden>{escape(space)}</span>"
