"""`seqlabel classify`"""

from collections.abc import Callable
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, write_by_line
from seqlabel.corpus.writing import json_of
from seqlabel.options import look_up
from seqlabel.tasks.classification import Prediction


def classify(
    model: arguments.ModelFile,
    files: arguments.Files = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many labels. Default: 1, and in JSON all.")
    ] = None,
    format: arguments.TextOrJson = "text",
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Label each line, and give the label's probability."""
    output = checked_output(output, model, *files or ())
    render, blank = look_up(_FORMATS, format, "format")
    classifier = arguments.load_for("classify", model)

    def answer(texts: list[str]) -> list[str]:
        pairs = zip(texts, classifier.classify(texts), strict=True)
        return [render(text, prediction, top) for text, prediction in pairs]

    write_by_line(answer, blank, files, encoding, output)


def _as_text(text: str, prediction: Prediction, top: int | None) -> str:
    best = list(prediction.probabilities.items())[: top or 1]
    return "\t".join(f"{label}\t{score:.4f}" for label, score in best)


def _as_json(text: str, prediction: Prediction, top: int | None) -> str:
    best = list(prediction.probabilities.items())[:top]
    rounded = {label: round(score, 4) for label, score in best}
    label = prediction.label
    return json_of(
        {"text": text, "label": label, "score": rounded[label], "probabilities": rounded}
    )


_FORMATS: dict[str, tuple[Callable[[str, Prediction, int | None], str], str]] = {
    "text": (_as_text, ""),
    "jsonl": (_as_json, "null"),
}
