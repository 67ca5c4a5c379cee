"""The options that several commands take."""

from typing import Annotated

import typer

from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.errors import OptionError
from seqlabel.model import Model, load

Files = Annotated[list[str] | None, typer.Argument(help="Default: standard input.")]
ModelName = Annotated[str, typer.Option(help="A bundled model or a model file.")]
OutputFormat = Annotated[str, typer.Option("--format", help="text, jsonl or conll.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="Processes to work in.")]
Output = Annotated[
    str | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
]
Encoding = Annotated[
    str | None,
    typer.Option(help="Encoding of the input, such as gb18030 or big5. Default: from the content."),
]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        help="conllu; spaced, tagged or partial for words; sentences or paragraphs for sentences. "
        "Default: from the content.",
    ),
]
UserWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that always come out whole, one a line.")
]
PreferredWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that the model favours where they fit.")
]
Abbreviations = Annotated[
    str | None, typer.Option(metavar="FILE", help="What no sentence ends with, one a line.")
]
Threshold = Annotated[
    float | None, typer.Option(help="The least probability of a boundary. Default: the model's.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def load_for(task: str, name: str) -> Model:
    model = load(name, parts=INSTALLED)
    if (found := model._contents.recipe.task.kind) != task:
        raise OptionError(f"{name} is a model of {found}, not {task}. Use `seqlabel {found}`.")
    return model
