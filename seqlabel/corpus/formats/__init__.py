"""The registry of corpus formats. A format is one module here and one row of FORMATS."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from seqlabel.corpus.formats import (
    columns,
    conllu,
    delimited,
    heads,
    jsonl,
    partial,
    propbank,
    sentences,
    spaced,
    standoff,
    tagged,
)
from seqlabel.corpus.objects import source_of
from seqlabel.corpus.source import BadLine, Sample
from seqlabel.corpus.source import Corpus as Corpus
from seqlabel.errors import InputError, excerpt
from seqlabel.options import look_up
from seqlabel.paths import AnyPath


class Format(NamedTuple):
    description: str
    matches: Callable[[Sample], bool]  # whether a file's first lines could be in this format
    # By the kind of gold that they give: words, sentences, spans, roles or a table.
    readers: Mapping[str, Callable[..., Iterable[Any]]]
    likely_task: Callable[[Sample], str | None] = lambda sample: None


# A file is read in the first format that matches it and gives the kind of gold that is wanted.
FORMATS = {
    "standoff": Format(
        "Universal Propositions 2.0", standoff.matches, {"roles": standoff.read}, lambda _: "roles"
    ),
    "jsonl": Format(
        "JSON lines",
        jsonl.matches,
        {
            "words": jsonl.read_words,
            "sentences": jsonl.read_snippets,
            "spans": jsonl.read_spans,
            "roles": jsonl.read_spans,
            "table": jsonl.read_table,
        },
        jsonl.likely_task,
    ),
    "heads": Format(
        "Universal Propositions 1.0", heads.matches, {"roles": heads.read}, propbank.likely_task
    ),
    "propbank": Format(
        "numbered words with a column for each predicate",
        propbank.matches,
        {"roles": propbank.read},
        propbank.likely_task,
    ),
    "conllu": Format(
        "CoNLL-U",
        conllu.matches,
        {"words": conllu.read_words, "sentences": conllu.read_snippets, "spans": conllu.read_spans},
        lambda _: "words",
    ),
    "partial": Format("partly labelled text", partial.matches, {"words": partial.read}),
    "tagged": Format(
        "word/tag text",
        tagged.matches,
        {"words": tagged.read_words, "spans": tagged.read_spans},
        tagged.likely_task,
    ),
    "columns": Format(
        "a unit and its tag on each line",
        columns.matches,
        {"spans": columns.read},
        columns.likely_task,
    ),
    "spaced": Format("words between spaces", spaced.matches, {"words": spaced.read}),
    "paragraphs": Format(
        "a paragraph a line", sentences.looks_raw, {"sentences": sentences.read_paragraphs}
    ),
    "sentences": Format("a sentence a line", sentences.matches, {"sentences": sentences.read}),
    "wrapped": Format("wrapped text", lambda _: False, {"sentences": sentences.read_wrapped}),
    "tsv": Format("TSV", delimited.is_tsv, {"table": delimited.read_tsv}, delimited.likely_task),
    "csv": Format("CSV", lambda _: True, {"table": delimited.read_csv}, delimited.likely_task),
}


def read_corpus(
    path: AnyPath,
    kind: str,
    format: str | None,
    encoding: str | None,
    *arguments: Any,
    name_classes: bool = True,
) -> Corpus[Any]:
    """Read one kind of gold from a file. The `arguments` go to the format's reader."""
    formats = {name: each for name, each in FORMATS.items() if kind in each.readers}
    expected = f"Expected {' or '.join(each.description for each in formats.values())}"
    with source_of(path, kind, encoding, name_classes) as source:
        examples = []
        if source.sample:
            format = format or _recognise(source.sample, formats, expected)
            read = look_up(formats, format, "corpus format").readers[kind]
            examples = list(read(source, *arguments))
    if not (examples and format):
        example = "row of data" if kind == "table" else "sentence"
        raise InputError(f"{source.name}: found no {example}. {expected}.")
    return Corpus(source.name, format, examples)


def likely_task(sample: Sample) -> str:
    """Guess what a corpus is for. A format that gives words and their tags is taken for words."""
    tasks = (
        each.likely_task(sample) for each in FORMATS.values() if sample and each.matches(sample)
    )
    return next(filter(None, tasks), "words")


def _recognise(sample: Sample, formats: Mapping[str, Format], expected: str) -> str:
    if name := next((name for name, each in formats.items() if each.matches(sample)), None):
        return name
    line, text = sample[0]
    for other in FORMATS.values():
        if other.matches(sample) and other.likely_task(sample):
            found = f"the file looks like {other.description} ({excerpt(text)})"
            raise BadLine(line, f"{found}. {expected}. Convert it, or name a format with --format.")
    raise BadLine(
        line,
        f"found {excerpt(text)}, with no labels of this task. {expected}. To label raw text, use "
        "`seqlabel tag`.",
    )
