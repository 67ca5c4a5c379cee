"""`seqlabel data`"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seqlabel.cli.arguments import AsJson
from seqlabel.errors import OutputError
from seqlabel.options import look_up
from seqlabel.store.atomic import check_writable, replacing

if TYPE_CHECKING:
    from seqlabel.corpus.downloads.entries import Entry

app = typer.Typer(no_args_is_help=True, help="List and download public corpora.")


def corpus_names() -> list[str]:
    from seqlabel.corpus.downloads.catalogue import CATALOGUE

    return list(CATALOGUE)


def entry_of(name: str) -> "Entry":
    from seqlabel.corpus.downloads.catalogue import CATALOGUE

    return look_up(CATALOGUE, name, "corpus")


@app.command("list")
def list_corpora(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Show these in full.", autocompletion=corpus_names),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the corpora, their terms, and which files are here. Nothing is downloaded."""
    entries = [entry_of(name) for name in names or corpus_names()]
    if as_json:
        print(json.dumps(list(map(_facts, entries)), ensure_ascii=False))
    elif names:
        print("\n\n".join("\n".join([*_notice(each), *_files(each)]) for each in entries))
    else:
        print("\n".join(_table(entries)))


@app.command()
def get(
    names: Annotated[list[str], typer.Argument(help="Such as pku.", autocompletion=corpus_names)],
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Get each file from URL/HOST/PATH, and nowhere else."),
    ] = None,
) -> None:
    """Show a corpus's terms, download and verify its files, and print their paths."""
    from seqlabel.corpus.downloads.fetch import Fetcher
    from seqlabel.corpus.downloads.folder import place_of, verified
    from seqlabel.training.progress import Progress

    needed = [name for each in map(entry_of, names) for name in (each.needs, each.name) if name]
    fetcher = Fetcher(mirror, Progress(True))
    for entry in map(entry_of, dict.fromkeys(needed)):
        print("\n".join(_notice(entry)), file=sys.stderr)
        for file in entry.files.values():
            if not (path := verified(entry, file)):
                _prepare(path := place_of(entry, file))
                remedy = f"Try again, name a --mirror, or save a copy as {path}."
                content = fetcher.fetch(file, remedy)
                with replacing(path) as stream:
                    stream.write(content)
            print(path, flush=True)


def _prepare(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)
    except (OSError, OutputError):
        raise OutputError(
            f"cannot write {path}. Set SEQLABEL_DATA to a folder that you may write in."
        ) from None


def _notice(entry: "Entry") -> list[str]:
    return [
        f"{entry.name}: {entry.description}",
        f"  credit: {entry.credit}",
        f"  terms: {entry.full_terms}",
    ]


def _facts(entry: "Entry") -> dict[str, Any]:
    from seqlabel.corpus.downloads.folder import find

    files = dict(entry.files) | ({"stand-in": entry.stand_in.file} if entry.stand_in else {})
    return {
        "name": entry.name,
        "description": entry.description,
        "tasks": entry.tasks,
        "credit": entry.credit,
        "terms": entry.full_terms,
        "use": entry.use,
        "files": {
            role: {
                "name": file.name,
                "path": (path := find(entry, file)) and str(path),
                "checksum": file.checksum._asdict(),
                "sources": [source._asdict() for source in file.addresses],
            }
            for role, file in files.items()
            if file.addresses or find(entry, file)
        },
    }


def _files(entry: "Entry") -> Iterator[str]:
    for role, file in _facts(entry)["files"].items():
        yield f"  {role}: {file['path'] or file['name'] + ' (not here)'}"
        yield "    {kind}: {value}".format_map(file["checksum"])
        for source in file["sources"]:
            yield f"    from: {', '.join(filter(None, source.values()))}"


def _table(entries: list["Entry"]) -> Iterator[str]:
    from seqlabel.corpus.downloads.folder import root

    rows = [("name", "for", "text", "terms", "here")]
    for each in entries:
        here = " ".join(role for role, file in _facts(each)["files"].items() if file["path"])
        rows.append((each.name, " ".join(each.tasks), each.description, each.terms, here or "-"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    yield f"\nfolder: {root()}"
