"""`seqlabel passages`"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from seqlabel import chunking
from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT, name_of, read_text
from seqlabel.corpus.writing import json_of
from seqlabel.errors import InputError, MissingExtraError, OptionError, suggest


@dataclass(frozen=True)
class InputFile:
    name: str
    text: str

    def __len__(self) -> int:
        return len(self.text)


def passages(
    files: arguments.Files = None,
    size: Annotated[int, typer.Option(help="The most characters, or tokens, of a passage.")] = 1000,
    overlap: Annotated[
        int, typer.Option(help="The most that a passage repeats of the one before.")
    ] = 0,
    tokenizer: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Count tokens, by a Hugging Face tokenizer.json."),
    ] = None,
    model: arguments.DefaultModel = None,
    terms: arguments.Terms = None,
    format: arguments.TextOrJson = "jsonl",
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Cut text into passages for retrieval (RAG), with their offsets and headings."""
    chunking.check_sizes(size, overlap)
    if format not in FORMATS:
        raise OptionError(f"unknown format {format!r}. {suggest(format, FORMATS)}")
    output = checked_output(output, model, tokenizer, *files or ())
    cut = functools.partial(
        chunking.passages,
        size=size,
        overlap=overlap,
        length=functools.partial(_count_tokens, _tokenizer(tokenizer)) if tokenizer else len,
        model=arguments.load_under(terms, "sentences", model, "sentences"),
    )
    texts = (
        InputFile(path, "".join(read_text(path, encoding))) for path in files or [STANDARD_INPUT]
    )
    write_mapped(functools.partial(_render, cut, format), texts, output, jobs)


def _render(
    cut: Callable[[str], list[chunking.Passage]], format: str, file: InputFile
) -> Iterator[str]:
    try:
        return FORMATS[format](file, cut(file.text))
    except OptionError as error:
        raise OptionError(f"{name_of(file.name)}: {error}") from None


def _as_text(file: InputFile, passages: list[chunking.Passage]) -> Iterator[str]:
    return (f"{passage.text}\n\f\n" for passage in passages)


def _as_jsonl(file: InputFile, passages: list[chunking.Passage]) -> Iterator[str]:
    line, counted = 1, 0
    for each in passages:
        skipped, counted = file.text[counted : each.start], each.start
        line += skipped.count("\n") + skipped.count("\r") - skipped.count("\r\n")
        place = {"file": arguments.as_typed(file.name), "start": each.start, "end": each.end}
        yield json_of(place | {"line": line, "headings": each.headings, "text": each.text}) + "\n"


FORMATS = {"jsonl": _as_jsonl, "text": _as_text}


def _tokenizer(path: str) -> Any:
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise MissingExtraError.of("tokenizers", "transformer") from error
    content = "".join(read_text(path, "utf-8"))
    try:
        tokenizer = Tokenizer.from_str(content)
    except Exception as error:  # it raises nothing narrower
        raise InputError(f"{path}: {error}. Expected a Hugging Face tokenizer.json.") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _count_tokens(tokenizer: Any, text: str) -> int:
    """Count with the special tokens, which a model's limit includes."""
    return len(tokenizer.encode(text))
