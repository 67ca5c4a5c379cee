"""The options that several commands take."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

import seqlabel
from seqlabel import bundled
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.errors import OptionError

Files = Annotated[list[str] | None, typer.Argument(help="Files to read. Default: standard input.")]
ModelName = Annotated[str, typer.Option(help="A bundled model or a model file.")]
DefaultModel = Annotated[
    str | None, typer.Option(help="A bundled model or a model file. Default: as --terms says.")
]
Terms = Annotated[
    str | None,
    typer.Option(
        metavar="open|research",
        help="With open, use only models that allow commercial use. Default: research, any model.",
    ),
]
ModelFile = Annotated[str, typer.Option(metavar="FILE", help="From `seqlabel train`.")]
TextOrJson = Annotated[str, typer.Option("--format", help="text or jsonl.")]
OutputFormat = Annotated[str, typer.Option("--format", help="text, jsonl or conll.")]
Paragraphs = Annotated[
    bool,
    typer.Option("--paragraphs", help="Read up to each blank line, and join wrapped lines."),
]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="Processes to work in.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="The file to write. Default: standard output."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(help="Encoding of the input, such as gb18030 or big5. Default: from the content."),
]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        help="Such as conllu, spaced, tagged, columns, csv or jsonl. Default: from the content.",
    ),
]
Column = Annotated[
    int | None,
    typer.Option(min=1, help="The column of the tags, from 1. Default: from the content."),
]
Fields = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="The columns of a table to read, by name or number from 1."),
]
Vocabulary = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="The words that are not OOV. Default: the training words."),
]
Beta = Annotated[float | None, typer.Option(help="Also give F-beta, for sentences.")]
Strict = Annotated[bool, typer.Option("--strict", help="Leave out spans whose tags are illegal.")]
UserWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that always come out whole, one a line.")
]
PreferredWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that the model favours where they fit.")
]
Entities = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[LABEL=]FILE",
        help="Names that always come out as entities, with their labels. May be repeated.",
    ),
]
PreferredEntities = Annotated[
    list[str] | None,
    typer.Option(metavar="[LABEL=]FILE", help="Names that the model favours where they fit."),
]
Abbreviations = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that never end a sentence, one a line.")
]
Threshold = Annotated[
    float | None, typer.Option(help="The least probability of a boundary. Default: the model's.")
]
Beam = Annotated[
    int | None, typer.Option(help="Hypotheses that a translator keeps. Default: the model's.")
]
Ensemble = Annotated[
    list[str] | None,
    typer.Option(metavar="MODEL", help="A further translator for an ensemble. May be repeated."),
]
RecipeName = Annotated[
    str,
    typer.Argument(
        help="A bundled recipe, such as words-fast, or a TOML file.",
        autocompletion=lambda: sorted(bundled.recipes()),
    ),
]
Corpora = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="A corpus. May be repeated.")
]
Dev = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE", help="Chooses the best epoch. May be repeated. Default: held out."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe: training.epochs=4."),
]
DataTerms = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[FILE=]TERMS",
        help="The terms of your files, or of one: open or research. May be repeated.",
    ),
]
Init = Annotated[str | None, typer.Option(metavar="MODEL", help="Fine-tune this model.")]
Resume = Annotated[bool, typer.Option("--resume", help="Resume a stopped run.")]
Device = Annotated[str | None, typer.Option(help="cpu or cuda. Default: CUDA where there is one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def load_for(command: str, name: str, wanted: str | None = None) -> "seqlabel.Model":
    """Load a model that `command` can use. `wanted` names such models, if the command does not."""
    model = seqlabel.load(name, parts=INSTALLED)
    if (own := model.predictor.command) != command:
        task, wanted = model.data.recipe.task.kind, wanted or command
        raise OptionError(f"{name} is a model of {task}, not {wanted}. Use `seqlabel {own}`.")
    return model


def load_under(terms: str | None, command: str, name: str | None, default: str) -> "seqlabel.Model":
    """Load the model that the user named, or else the one that stands for `default` under some
    terms. With open terms, a model that is not open is refused."""
    from seqlabel.loading import check_terms, default_model

    name = default_model(default, terms) or default if name is None else name
    check_terms(model := load_for(command, name), name, terms)
    return model


def name_files(*options: list[str] | None) -> list[str]:
    """Return the files that options such as --entities name."""
    return [_label_and_file(each)[1] for arguments in options for each in arguments or ()]


def names_of(arguments: list[str] | None) -> dict[str, list[str]] | None:
    """Read the files of an option such as --entities, and return their names by label."""
    if not arguments:
        return None
    from seqlabel.corpus.namelist import by_label, read_names

    sources = (
        {label: Path(file)} if label else file for label, file in map(_label_and_file, arguments)
    )
    return by_label(entry for source in sources for entry in read_names(source))


def _label_and_file(argument: str) -> tuple[str, str]:
    label, equals, file = argument.partition("=")
    return (as_typed(label), file) if equals and not Path(argument).exists() else ("", argument)


def fields_of(argument: str | None) -> list[str] | None:
    return [name.strip() for name in as_typed(argument).split(",")] if argument else None


def load_all(names: list[str] | None) -> "list[seqlabel.Model] | None":
    return [seqlabel.load(name, parts=INSTALLED) for name in names] if names else None


def settings_of(arguments: list[str] | None) -> dict[str, Any]:
    return dict(map(_setting, arguments or []))


def data_terms_of(arguments: list[str] | None) -> dict[str, Any]:
    from seqlabel.store.recipe import OTHER_FILES

    pairs = (argument.rpartition("=") for argument in arguments or [])
    return {name or OTHER_FILES: terms for name, _, terms in pairs}


def _setting(argument: str) -> tuple[str, Any]:
    """The value is read as TOML, and failing that is a string."""
    from seqlabel.store.recipe import parse_toml

    key, equals, value = argument.partition("=")
    if not equals:
        raise OptionError(f"found --set {argument}; expected KEY=VALUE, such as training.epochs=4.")
    key, value = key.strip(), value.strip()
    if key.startswith(("task", "card")):  # the others may name files
        value = as_typed(value)
    try:
        return key, parse_toml(f"value = {value}")["value"]
    except ValueError:
        return key, float(value) if re.fullmatch(r"\.[0-9]+", value) else value


def as_typed(argument: str) -> str:
    """Text from the command line, which is UTF-8 even where the locale says that it is ASCII."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")
