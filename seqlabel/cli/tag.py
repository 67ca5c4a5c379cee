"""`seqlabel tag`"""

import functools
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import Render, batches_of, checked_output, renderer_of, write_mapped
from seqlabel.document import Document
from seqlabel.errors import OptionError
from seqlabel.loading import check_terms
from seqlabel.options import look_up
from seqlabel.pipeline import Pipeline
from seqlabel.tasks.base.render import InputBatch, InputLine, line_by_line
from seqlabel.tasks.pos.render import slashed
from seqlabel.tasks.tagging.render import bracketed


def tag(
    files: arguments.Files = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="A bundled model or a model file. Default: all the bundled ones in turn."
        ),
    ] = None,
    terms: arguments.Terms = None,
    entities: arguments.Entities = None,
    preferred_entities: arguments.PreferredEntities = None,
    tokenised: Annotated[
        bool,
        typer.Option("--tokenised", "--tokenized", help="A sentence a line, with spaced tokens."),
    ] = False,
    user_words: arguments.UserWords = None,
    tagset: Annotated[
        str | None, typer.Option(help="Which parts of speech to give, such as upos or jieba.")
    ] = None,
    format: arguments.OutputFormat = "text",
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Tag entities, parts of speech, chunks or semantic roles, a line at a time."""
    lists = arguments.name_files(entities, preferred_entities)
    output = checked_output(output, model, user_words, *lists)
    look_up(_DOCUMENT_FORMATS, format, "format")
    forced, preferred = map(arguments.names_of, (entities, preferred_entities))
    render: Render[InputBatch]
    if model is not None:
        tagger = arguments.load_for("tag", model, "labelled spans")
        check_terms(tagger, model, terms)
        tagger = tagger.with_options(
            entities=forced,
            preferred_entities=preferred,
            tokenised=tokenised or None,
            user_words=user_words,
            join_lines=paragraphs or None,
        )
        render = renderer_of(tagger.with_options(tagset=tagset), format)
    elif tagset:
        raise OptionError("--tagset is for one model. Add --model zh-pos-open.")
    elif tokenised or user_words:
        raise OptionError("--tokenised and --user-words are for one model. Name it with --model.")
    else:
        pipeline = Pipeline(terms=terms).with_options(entities=forced, preferred_entities=preferred)
        render = functools.partial(line_by_line(analysed), (pipeline, format))
    write_mapped(render, batches_of(files, encoding, paragraphs), output, jobs)


def analysed(job: tuple[Pipeline, str], line: InputLine) -> Iterator[str]:
    """Write a line or a paragraph with all that a pipeline finds in it, in a format."""
    pipeline, format = job
    document = pipeline.analyze(
        line.text, roles=format != "text", join_lines=True, probabilities=format == "jsonl"
    )
    yield _DOCUMENT_FORMATS[format](document, line)


def _document_as_text(document: Document, line: InputLine) -> str:
    """Words with their parts of speech, and after a tab the entities."""
    words = slashed(document.pos) or " ".join(word.text for word in document.words)
    entities = " ".join(map(bracketed, document.entities))
    return "\t".join(filter(None, [words, entities])) + "\n"


_DOCUMENT_FORMATS: dict[str, Callable[[Document, InputLine], str]] = {
    "text": _document_as_text,
    "jsonl": lambda document, line: document.to_json() + "\n",
    "conll": lambda document, line: document.to_conllu(str(line.number)),
}
