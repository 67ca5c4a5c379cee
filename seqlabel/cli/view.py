"""`seqlabel view`"""

import sys
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.evaluate import load_or_baseline
from seqlabel.cli.stream import checked_output
from seqlabel.corpus.lines import STANDARD_INPUT, name_of, read_lines
from seqlabel.errors import InputError, OptionError
from seqlabel.loading import check_terms
from seqlabel.model import Model
from seqlabel.pipeline import Pipeline
from seqlabel.store.atomic import replacing
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.view.sheets import Sheet, sheets_page

MAX_TEXT = 500_000  # characters; a browser copes badly with the page of a longer text


def view(
    files: arguments.Files = None,
    model: Annotated[
        str | None,
        typer.Option(help="A bundled model or a model file. Default: all the bundled ones."),
    ] = None,
    terms: arguments.Terms = None,
    entities: arguments.Entities = None,
    preferred_entities: arguments.PreferredEntities = None,
    gold: Annotated[
        str | None, typer.Option(metavar="FILE", help="Show the model's errors on this corpus.")
    ] = None,
    split_lines: Annotated[
        bool, typer.Option("--split-lines", help="Take each line as a paragraph.")
    ] = False,
    no_roles: Annotated[
        bool, typer.Option("--no-roles", help="Leave out roles, which take most of the time.")
    ] = False,
    user_words: arguments.UserWords = None,
    column: arguments.Column = None,
    format: arguments.CorpusFormat = None,
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Write a web page of labelled text, or of a model's errors."""
    if model is None and (gold or user_words):
        raise OptionError("--gold and --user-words are for one model. Name it with --model.")
    if model is not None and no_roles:
        raise OptionError("--no-roles is for all the bundled models. Leave it or --model out.")
    if gold is None and (column or format):
        raise OptionError("--column and --format are for a gold corpus. Name it with --gold.")
    if gold is not None and (files or split_lines):
        raise OptionError("--gold gives the text. Leave out other files, and --split-lines.")
    paths = [gold] if gold is not None else files or [STANDARD_INPUT]
    if output is None and sys.stdout.isatty():
        raise OptionError("the page is HTML, for a browser. Name its file, as in -o page.html.")
    lists = arguments.name_files(entities, preferred_entities)
    output = checked_output(output, model, user_words, *lists, *paths)

    forced, preferred = map(arguments.names_of, (entities, preferred_entities))
    names = {"entities": forced, "preferred_entities": preferred}
    loaded: Pipeline | Model | str
    if model is None:
        loaded = Pipeline(terms=terms).with_options(**names)
    elif isinstance(loaded := load_or_baseline(model, user_words=user_words, **names), Model):
        check_terms(loaded, model, terms)
    if not isinstance(loaded, Pipeline) and gold is not None:
        from seqlabel.view.errors import errors_page

        html = errors_page(loaded, gold, column, format, encoding, name=model)
    elif isinstance(loaded, str):
        raise OptionError(f"{loaded} is a baseline to compare. Give it --gold.")
    else:
        html = sheets_page(
            [
                (name, [_labelled(text, loaded, no_roles) for text in texts])
                for name, texts in _read(paths, encoding, split_lines)
            ]
        )
    if output is None:
        sys.stdout.write(html)
    else:
        with replacing(output) as stream:
            stream.write(html.encode())


def _read(paths: list[str], encoding: str | None, split_lines: bool) -> list[tuple[str, list[str]]]:
    """Return each file's name, with its text whole or in lines."""
    sections, size = [], 0
    for path in paths:
        lines = []
        for number, line in enumerate(read_lines(path, encoding), 1):
            lines.append(line)
            if (size := size + len(line) + 1) > MAX_TEXT:
                raise InputError(
                    f"{name_of(path)}, line {number}: the text passes {MAX_TEXT:,} characters, "
                    "which is the most that a page shows. View a part of it, or use `seqlabel tag`."
                )
        name = arguments.as_typed(name_of(path))
        sections.append((name, lines if split_lines else ["\n".join(lines)]))
    return sections


def _labelled(text: str, model: Model | Pipeline, no_roles: bool) -> Sheet:
    if isinstance(model, Pipeline):
        return Sheet.of(model.analyze(text, roles=False if no_roles else None))
    if not isinstance(model.predictor, SpanPredictor):
        task = model.data.recipe.task.kind
        raise OptionError(f"a model of {task} finds no spans to show. Name one that does.")
    return Sheet.of_model(model, text)
