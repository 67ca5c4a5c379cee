"""`seqlabel compare`"""

from typing import Annotated

import typer

import seqlabel
from seqlabel.cli import arguments
from seqlabel.cli.evaluate import load_or_baseline
from seqlabel.cli.stream import checked_output
from seqlabel.corpus.writing import json_of
from seqlabel.store.atomic import replacing
from seqlabel.tasks import TASKS


def compare(
    gold: Annotated[str, typer.Argument(help="A corpus; - is standard input.")],
    systems: Annotated[
        list[str], typer.Argument(help="Bundled models, model files and files of predictions.")
    ],
    task: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(TASKS)}. Default: the models', or from the gold."),
    ] = None,
    train: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The training corpus, which says what is OOV or rare."),
    ] = None,
    vocabulary: arguments.Vocabulary = None,
    beta: arguments.Beta = None,
    strict: arguments.Strict = False,
    column: arguments.Column = None,
    fields: arguments.Fields = None,
    differences: Annotated[
        int, typer.Option(min=0, help="How many places where the systems differ to print.")
    ] = 10,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the comparison as a web page.")
    ] = None,
    format: arguments.CorpusFormat = None,
    encoding: arguments.Encoding = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Score models and files of predictions on one gold corpus, and test their differences."""
    from seqlabel.comparing.systems import is_model, names_of

    html = checked_output(html, gold, train, vocabulary, *systems)
    loaded = [load_or_baseline(each) if is_model(each) else each for each in systems]
    comparison = seqlabel.compare(
        gold,
        dict(zip(map(arguments.as_typed, names_of(systems)), loaded, strict=True)),
        task=task,
        train=train,
        vocabulary=vocabulary,
        beta=beta,
        strict=strict,
        column=column,
        fields=arguments.fields_of(fields),
        format=format,
        encoding=encoding,
    )
    if html:
        with replacing(html) as stream:
            stream.write(comparison.to_html().encode())
    print(json_of(comparison.to_dict()) if as_json else comparison.to_text(differences))
