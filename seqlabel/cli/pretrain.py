"""`seqlabel pretrain`"""

from typing import Annotated

import typer

import seqlabel
from seqlabel.cli.arguments import Device, Encoding, Terms, settings_of
from seqlabel.terms import must_be_open


def pretrain(
    method: Annotated[str, typer.Argument(help="cbow, skipgram, senna or rnnlm.")],
    unit: Annotated[str, typer.Option(help="char, bigram, word, trigram, radical or subword.")],
    train: Annotated[
        list[str],
        typer.Option(metavar="FILE", help="Raw text; - is standard input. May be repeated."),
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="VECTORS",
            help="In word2vec's format if it ends in .txt or .bin, and otherwise in seqlabel's.",
        ),
    ],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a default: width=50, threads=4."),
    ] = None,
    terms: Terms = None,
    encoding: Encoding = None,
    device: Device = None,
) -> None:
    """Learn vectors from raw text."""
    chosen = settings_of(settings)
    if must_be_open(terms) and (name := chosen.setdefault("segmenter", "zh-words-open")) not in (
        "jieba",
        "spaces",
    ):
        from seqlabel.loading import check_terms

        check_terms(seqlabel.load(name), name, terms)
    seqlabel.pretrain(
        method,
        unit=unit,
        train=train,
        output=output,
        settings=chosen,
        encoding=encoding,
        device=device,
        progress=True,
    )
