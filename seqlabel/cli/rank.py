"""`seqlabel rank`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import batches_of, checked_output, write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT
from seqlabel.corpus.writing import on_one_line
from seqlabel.errors import OptionError


def rank(
    model: arguments.ModelFile,
    files: arguments.Files = None,
    query: Annotated[
        str | None,
        typer.Option(help="Each line is a document for it. Default: rows of query and document."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="Documents to show for a query. Default: all.")
    ] = None,
    fields: arguments.Fields = None,
    format: arguments.TextOrJson = "text",
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Print each query with its documents and their cosines, the best match first."""
    from seqlabel.corpus.fields import Naming
    from seqlabel.corpus.texts import Query, read_queries

    output = checked_output(output, model, *files or ())
    ranker = arguments.load_for("rank", model, "ranking")
    render = ranker.task.renderer(format)
    paths = files or [STANDARD_INPUT]
    if query is not None and fields:
        raise OptionError("with --query each line is a document. Leave out --fields.")
    if query is None and paragraphs:
        raise OptionError("--paragraphs are the documents for one query. Give it with --query.")
    if query is None:
        naming = Naming(arguments.fields_of(fields) or (), ranker.predictor.options.fields)
        corpora = (read_queries(path, naming, None, encoding) for path in paths)
        queries = [each for corpus in corpora for each in corpus.sentences]
    else:
        texts = (text for batch in batches_of(files, encoding, paragraphs) for text in batch.texts)
        lines = [on_one_line(text) if paragraphs else text for text in texts if text.strip()]
        queries = [Query(arguments.as_typed(query), 1, lines, None)]

    def ranked(each: Query) -> Iterator[str]:
        best = ranker.rank(each.text, each.documents)[:top]
        return (render(each.text, candidate) + "\n" for candidate in best)

    write_mapped(ranked, queries, output, jobs=1)
