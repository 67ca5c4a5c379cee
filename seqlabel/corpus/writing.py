"""Writes JSON lines and the rows of CoNLL-U."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from seqlabel.text.excerpt import unwrapped
from seqlabel.text.language import is_chinese
from seqlabel.text.span import Frame, Span

BREAKS = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u2028\u2029"  # what ends a field or a line for some program
)


def json_of(value: object) -> str:
    """Return JSON on one line, even for programs that split at Unicode's line separators."""
    text = json.dumps(value, ensure_ascii=False, default=json_fields)
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def json_fields(item: Span | Frame) -> dict[str, Any]:
    if isinstance(item, Frame):
        return {"predicate": item.predicate, "arguments": item.arguments}
    score = item.score and round(item.score, 4)
    return {
        "start": item.start,
        "end": item.end,
        "text": item.text,
        "label": item.label,
        "score": score,
    }


def as_field(text: str) -> str:
    """Replace each run of white space by a space, so that the text stays in its field."""
    return " ".join(text.split())


def on_one_line(text: str) -> str:
    """Join wrapped lines of Chinese, and turn each other line end or tab into a space."""
    return text if text.isprintable() else re.sub(f"\r\n|[{BREAKS}]", " ", unwrapped(text))


def in_context(before: str, text: str, after: str, predicate: str | None = None) -> str:
    """Mark a stretch in the text round it. Chinese needs less context, as it says more."""
    size = 12 if is_chinese(before + after) else 30
    marked = f"{before[-size:]}«{text}»{after[:size]}" if before or after else text
    return f"{marked} (predicate: {predicate})" if predicate else marked


def aligned(rows: Iterable[Sequence[str]], texts: int = 1) -> str:
    """Lay out a table, with its first `texts` columns to the left and the others to the right. A
    Chinese character takes two places."""
    from rich.cells import cell_len

    table = [list(map(on_one_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=False)]

    def padded(at: int, cell: str) -> str:
        space = " " * (widths[at] - cell_len(cell))
        return cell + space if at < texts else space + cell

    return "\n".join("  ".join(map(padded, range(len(widths)), row)).rstrip() for row in table)


def conllu_heading(name: str, text: str) -> str:
    return f"# sent_id = {'_'.join(name.replace('/', ' ').split())}\n# text = {as_field(text)}\n"


def conllu_row(
    number: int,
    form: str,
    following: str,
    upos: str = "_",
    xpos: str = "_",
    misc: Iterable[str] = (),
) -> str:
    """`following` is the character after the word, if the sentence has one."""
    notes = [*misc, "SpaceAfter=No"] if following.strip() else misc
    form, xpos, note = as_field(unwrapped(form)), as_field(xpos), as_field("|".join(notes)) or "_"
    return f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{note}\n"
