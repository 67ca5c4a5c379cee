"""`seqlabel vectors`"""

from typing import Annotated

import typer

import seqlabel
from seqlabel.cli.arguments import AsJson, as_typed
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.cli.scores import print_scores
from seqlabel.corpus.writing import json_of, on_one_line
from seqlabel.store.atomic import check_outputs

app = typer.Typer(no_args_is_help=True, help="Query, score, draw and export vectors.")

File = Annotated[str, typer.Argument(help="word2vec's, GloVe's, fastText's .vec, or seqlabel's.")]
Encoding = Annotated[
    str | None, typer.Option(help="Encoding of the vectors' names, such as gb18030.")
]
Limit = Annotated[int | None, typer.Option(help="Read only the first so many vectors.")]
Count = Annotated[int, typer.Option("--count", "-n", help="How many to list.")]
Output = Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]


@app.command()
def neighbours(
    vectors: File,
    names: list[str],
    count: Count = 10,
    limit: Limit = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """List the nearest neighbours of words or characters."""
    loaded = seqlabel.load_vectors(vectors, limit=limit, encoding=encoding)
    for name in map(as_typed, names):
        _print_answers(name, loaded.neighbours(name, count), as_json)


@app.command()
def analogy(
    vectors: File,
    words: Annotated[tuple[str, str, str], typer.Argument(metavar="A B C")],
    count: Count = 5,
    limit: Limit = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """A is to B as C is to what?"""
    a, b, c = map(as_typed, words)
    answers = seqlabel.load_vectors(vectors, limit=limit, encoding=encoding).analogy(a, b, c, count)
    _print_answers(f"{b} - {a} + {c}", answers, as_json)


@app.command()
def analogies(
    vectors: File,
    questions: Annotated[str, typer.Argument(help="Four words a line, under `: section` lines.")],
    limit: Limit = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score the vectors on analogy questions, from 0 to 100."""
    print_scores(
        seqlabel.load_vectors(vectors, limit=limit, encoding=encoding).score_analogies(questions),
        as_json,
    )


@app.command()
def similarity(
    vectors: File,
    pairs: Annotated[str, typer.Argument(help="Two words and a score a line.")],
    limit: Limit = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Correlate the vectors' cosines with people's scores of word pairs."""
    print_scores(
        seqlabel.load_vectors(vectors, limit=limit, encoding=encoding).score_similarity(pairs),
        as_json,
    )


@app.command()
def plot(
    vectors: File,
    output: Output,
    names: Annotated[list[str] | None, typer.Argument(help="Default: the 100 commonest.")] = None,
    font: Annotated[
        str | None, typer.Option(metavar="FILE", help="Default: one that fits.")
    ] = None,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """Draw words or characters in two dimensions, as .png, .svg or .pdf."""
    check_outputs([output], [vectors])
    loaded = seqlabel.load_vectors(vectors, limit=limit, encoding=encoding)
    loaded.plot(output, list(map(as_typed, names or [])), font=font)


@app.command()
def export(
    model: Annotated[str, typer.Argument(help="A bundled model or a model file.")],
    output: Output,
    embedder: Annotated[str | None, typer.Option(help="Default: the first that has names.")] = None,
) -> None:
    """Write a model's vectors: in word2vec's format for .txt or .bin, else in seqlabel's."""
    check_outputs([output], [model])
    seqlabel.load(model, parts=INSTALLED).vectors(embedder).save(output)


def _print_answers(query: str, answers: list[tuple[str, float]], as_json: bool) -> None:
    if as_json:
        print(json_of({"query": query, "answers": answers}))
    else:
        for name, cosine in answers:
            print(f"{on_one_line(query)}\t{on_one_line(name)}\t{cosine:.3f}")
