"""The output formats. Each gives what is printed for one line of input, in pieces."""

import json
from collections.abc import Callable, Iterator

from seqlabel.model import Model


def as_text(model: Model, line: str) -> Iterator[str]:
    for index, words in enumerate(model._task.split_lazily(line)):
        yield (" " if index else "") + " ".join(words)
    yield "\n"


def as_jsonl(model: Model, line: str) -> Iterator[str]:
    yield f'{{"text": {_json(line)}, "spans": ['
    for index, spans in enumerate(model._task.spans_lazily(line)):
        fields = [
            {
                "start": s.start,
                "end": s.end,
                "text": s.text,
                "label": s.label,
                "score": round(s.score, 4),
            }
            for s in spans
        ]
        yield (", " if index else "") + _json(fields)[1:-1]
    yield "]}\n"


def as_conll(model: Model, line: str) -> Iterator[str]:
    """CoNLL-U with the ID, FORM and MISC columns filled. It has no place for an empty line."""
    line = " ".join(line.split())
    if not line:
        return
    yield f"# text = {line}\n"
    number = end = 0
    for words in model._task.split_lazily(line):
        rows = []
        for word in words:
            number, end = number + 1, line.index(word, end) + len(word)
            misc = "SpaceAfter=No" if line[end : end + 1].strip() else "_"
            rows.append(f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n")
        yield "".join(rows)
    yield "\n"


def _json(value: object) -> str:
    """On one line even for readers that take these three characters for line ends."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


RENDERERS: dict[str, Callable[[Model, str], Iterator[str]]] = {
    "text": as_text,
    "jsonl": as_jsonl,
    "conll": as_conll,
}
