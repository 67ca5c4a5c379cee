"""`seqlabel evaluate`"""

import dataclasses
from typing import Annotated, Any

import typer

import seqlabel
from seqlabel.cli.arguments import (
    Abbreviations,
    AsJson,
    Beam,
    Beta,
    Column,
    CorpusFormat,
    Encoding,
    Ensemble,
    Fields,
    PreferredWords,
    Strict,
    Threshold,
    UserWords,
    Vocabulary,
    fields_of,
    load_all,
)
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.cli.scores import print_scores
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.corpus.writing import in_context, json_of, on_one_line
from seqlabel.errors import OptionError


def evaluate(
    model: Annotated[str, typer.Argument(help="A bundled model, a model file or sentences-regex.")],
    gold: Annotated[str, typer.Argument(help="A corpus; - is standard input.")] = STANDARD_INPUT,
    vocabulary: Vocabulary = None,
    user_words: UserWords = None,
    preferred_words: PreferredWords = None,
    threshold: Threshold = None,
    abbreviations: Abbreviations = None,
    beta: Beta = None,
    strict: Strict = False,
    column: Column = None,
    fields: Fields = None,
    beam: Beam = None,
    ensemble: Ensemble = None,
    mistakes: Annotated[
        bool, typer.Option("--mistakes", help="List the mistakes, in place of the scores.")
    ] = False,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score a model against a gold corpus, from 0 to 100."""
    loaded = load_or_baseline(
        model,
        user_words=user_words,
        preferred_words=preferred_words,
        threshold=threshold,
        abbreviations=abbreviations,
        beam=beam,
        ensemble=load_all(ensemble),
    )
    reading: dict[str, Any] = {"strict": strict, "column": column, "fields": fields_of(fields)}
    reading |= {"format": format, "encoding": encoding}
    if mistakes:
        if (beta, vocabulary) != (None, None):
            raise OptionError("--mistakes gives no scores. Leave out --beta and --vocabulary.")
        for each in seqlabel.mistakes(loaded, gold, **reading):
            known = {key: own for key, own in dataclasses.asdict(each).items() if own is not None}
            print(json_of(known) if as_json else on_one_line(_described(each)))
    else:
        scores = seqlabel.evaluate(loaded, gold, vocabulary=vocabulary, beta=beta, **reading)
        print_scores(scores, as_json)


def _described(mistake: "seqlabel.Mistake") -> str:
    if mistake.text is None:
        return f"{mistake.kind:<6} line {mistake.line}: {mistake.before}▮{mistake.after}"
    place = in_context(mistake.before, mistake.text, mistake.after, mistake.predicate)
    answers = f"gold: {mistake.gold or '-'}  found: {mistake.found or '-'}"
    return f"{mistake.kind:<8} line {mistake.line}: {place}  {answers}"


def load_or_baseline(name: str, **options: Any) -> "seqlabel.Model | str":
    """Load a model with the options of `Model.with_options`, or return the baseline's name."""
    from seqlabel.evaluation import BASELINE

    if name != BASELINE:
        return seqlabel.load(name, parts=INSTALLED).with_options(**options)
    if any(value is not None for value in options.values()):
        raise OptionError(f"{name} is a fixed rule, and has no options. Leave them out.")
    return name
