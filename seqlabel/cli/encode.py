"""`seqlabel encode`"""

from collections.abc import Callable

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, write_by_line
from seqlabel.corpus.writing import json_of
from seqlabel.options import look_up

_FORMATS: dict[str, tuple[Callable[[str, list[float]], str], str]] = {
    "text": (lambda text, vector: " ".join(map(str, vector)), ""),
    "jsonl": (lambda text, vector: json_of({"text": text, "vector": vector}), "null"),
}


def encode(
    model: arguments.ModelFile,
    files: arguments.Files = None,
    format: arguments.TextOrJson = "text",
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Give the vector of each line, by a model of ranking."""
    output = checked_output(output, model, *files or ())
    render, blank = look_up(_FORMATS, format, "format")
    ranker = arguments.load_for("rank", model, "ranking")

    def answer(texts: list[str]) -> list[str]:
        return list(map(render, texts, ranker.encode(texts).astype(float).round(6).tolist()))

    write_by_line(answer, blank, files, encoding, output, paragraphs)
