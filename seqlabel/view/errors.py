"""Shows a model's errors in a table: the gold on the left, and the model on the right."""

import itertools
import os
import string
from collections import Counter
from collections.abc import Sequence

from seqlabel.corpus.lines import name_of
from seqlabel.errors import OptionError
from seqlabel.evaluation import Assessment, evaluator_of, score_options
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.model import Model
from seqlabel.paths import AnyCorpus, AnyPath, corpus_path
from seqlabel.tasks.base.differences import KINDS, Difference, differences
from seqlabel.tasks.base.evaluate import SpanPair
from seqlabel.text.language import language_of
from seqlabel.text.span import Span
from seqlabel.view.lanes import draw, pack
from seqlabel.view.page import escape, page

MAX_ERRORS = 20_000  # that are listed

_CONTEXT = {"zh": 9, "en": 22}  # characters on each side


def errors_to_html(
    model: Model | AnyPath,
    gold: AnyCorpus,
    *,
    column: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> str:
    """Return a web page of a model's errors beside the gold. The arguments are `evaluate`'s."""
    return errors_page(model, corpus_path(gold, "gold"), column, format, encoding)


def errors_page(
    model: Model | AnyPath,
    gold: AnyPath,
    column: int | None,
    format: str | None,
    encoding: str | None,
    name: str | None = None,
) -> str:
    """Return the page of `errors_to_html`, with the model's `name` in its title."""
    evaluator = evaluator_of(model)
    layer, options = evaluator.task, score_options(evaluator, column=column)
    if not evaluator.has_spans:
        raise OptionError(f"a model of {layer} finds no spans. `seqlabel evaluate` scores it.")
    sentences = evaluator.read(gold, format, encoding, options)
    name = name or (f"A model of {layer}" if isinstance(model, Model) else os.fspath(model))
    title = f"{os.path.basename(name)} against {os.path.basename(name_of(gold))}"
    return _page(title, layer, Assessment.of(evaluator, sentences, options).all_pairs)


def _page(title: str, layer: str, pairs: Sequence[SpanPair]) -> str:
    errors = [(each, difference) for each in pairs for difference in differences(each)]
    listed = errors[:MAX_ERRORS]
    kinds = Counter(difference.kind for _, difference in listed)
    labels = Counter(label for _, difference in listed for label in sorted(difference.labels))
    numbers = {label: number for number, label in enumerate(labels)}

    controls = f"<h1>{escape(title)}</h1><dl>{_scores(pairs)}</dl>"
    if not errors:
        return page(title, controls, '<p class="note">No errors.</p>')
    controls += f"<div>{_kind_filter(kinds)}{_label_filter(labels, numbers)}</div>"
    rows = "".join(_row(layer, *error, numbers) for error in listed)
    body = (
        "<table><thead><tr><th>line</th><th>kind</th><th>gold</th><th>model</th></tr></thead>"
        f"<tbody>{rows}</tbody></table>"
    )
    if len(listed) < len(errors):
        body = f'<p class="note">The first {len(listed):,} of {len(errors):,} errors.</p>{body}'
    return page(title, controls, body)


def _scores(pairs: Sequence[SpanPair]) -> str:
    scores = overall(score_segments(each.segments for each in pairs))
    return "".join(f"<dt>{name}</dt><dd>{score:.2f}</dd>" for name, score in scores.items())


def _kind_filter(counts: Counter[str]) -> str:
    chips = [("", "all", "Every kind.", counts.total())]
    chips += [(kind, kind, meaning, counts[kind]) for kind, meaning in KINDS.items()]
    return "<fieldset>{}</fieldset>".format(
        "".join(
            f'<label class="chip" title="{meaning}"><input type="radio" name="kind" value="{value}"'
            f"{' checked' * (not value)}>{name} <small>{count:,}</small></label>"
            for value, name, meaning, count in chips
            if count
        )
    )


def _label_filter(counts: Counter[str], numbers: dict[str, int]) -> str:
    """Return the menu of labels. Its values are numbers, as a label may hold any character."""
    options = "".join(
        f'<option value="{numbers[label]}">{escape(label)} ({count:,})</option>'
        for label, count in counts.most_common()
    )
    return (
        f'<select name="label" aria-label="label"{" hidden" * (len(counts) == 1)}>'
        f'<option value="">all labels</option>{options}</select><output name="shown"></output>'
    )


def _row(layer: str, pair: SpanPair, error: Difference, numbers: dict[str, int]) -> str:
    labels = " ".join(str(numbers[label]) for label in sorted(error.labels))
    drawn = (
        drawn_in_context(layer, pair, error.start, error.end, each)
        for each in (error.gold, error.found)
    )
    sides = "".join(f'<td lang="{language}">{html}</td>' for language, html in drawn)
    return (
        f'<tr data-kind="{error.kind}" data-labels="{labels}">'
        f"<td>{pair.line_at(error.end)}</td><td>{error.kind}</td>{sides}</tr>"
    )


def drawn_in_context(
    layer: str, pair: SpanPair, start: int, end: int, spans: list[Span]
) -> tuple[str, str]:
    """Draw the spans of a stretch in its context, which reaches to the predicate if there is one.
    Return the language, and the HTML."""
    text, marked = pair.text, (start, end)
    if predicate := pair.predicate:
        start, end = min(start, predicate.start), max(end, predicate.end)
        spans = [*spans, predicate]
    language = language_of(text[max(start - _CONTEXT["en"], 0) : end + _CONTEXT["en"]])
    first, stop = _context(text, start, end, _CONTEXT[language])
    lanes = pack(layer, spans)
    stretches = itertools.pairwise([first, *marked, stop])
    before, within, after = (draw(text, *stretch, lanes) for stretch in stretches)
    cuts = "cut-before " * (first > 0) + "cut-after" * (stop < len(text))
    return language, f'<p class="{cuts}">{before}<mark>{within}</mark>{after}</p>'


def _context(text: str, start: int, end: int, size: int) -> tuple[int, int]:
    """Widen a stretch by up to `size` characters a side, without cutting a word or a number."""
    first, stop = max(start - size, 0), min(end + size, len(text))
    if first > 0:
        first += _letters(text[first:start])
    if stop < len(text):
        stop -= _letters(text[end:stop][::-1])
    return first, stop


def _letters(text: str) -> int:
    return len(text) - len(text.lstrip(string.ascii_letters + string.digits))
