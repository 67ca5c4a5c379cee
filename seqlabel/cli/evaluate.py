"""`seqlabel evaluate`"""

import json
from typing import Annotated

import typer

from seqlabel import evaluation
from seqlabel.cli.arguments import AsJson, CorpusFormat, Encoding, PreferredWords, UserWords
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.model import load


def evaluate(
    model: Annotated[str, typer.Argument(help="A bundled model or a model file.")],
    gold: Annotated[str, typer.Argument(help="A corpus; - is standard input.")] = STANDARD_INPUT,
    vocabulary: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="The words that are not OOV. Default: the training words."
        ),
    ] = None,
    user_words: UserWords = None,
    preferred_words: PreferredWords = None,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score a model against a gold corpus, from 0 to 100."""
    loaded = load(model, user_words=user_words, preferred_words=preferred_words)
    scores = evaluation.evaluate(
        loaded, gold, vocabulary=vocabulary, format=format, encoding=encoding
    )
    if as_json:
        print(json.dumps(scores))
    else:
        for name, score in scores.items():
            print(f"{name:<12}{score:6.2f}")
