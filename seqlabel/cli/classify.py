"""`seqlabel classify`"""

from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, write_by_line


def classify(
    model: arguments.ModelFile,
    files: arguments.Files = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many labels. Default: 1, and in JSON all.")
    ] = None,
    format: arguments.TextOrJson = "text",
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Label each line, and give the label's probability."""
    output = checked_output(output, model, *files or ())
    classifier = arguments.load_for("classify", model, "classification")
    render, blank = classifier.task.renderer(format)

    def answer(texts: list[str]) -> list[str]:
        pairs = zip(texts, classifier.classify(texts), strict=True)
        return [render(text, prediction, top) for text, prediction in pairs]

    write_by_line(answer, blank, files, encoding, output, paragraphs)
