"""Indexes a folder of Chinese and English Markdown in SQLite FTS5, and answers with cited passages.

    python examples/search_markdown.py "糖尿病 diet" notes/ --index notes.db

FTS5 cannot find the words of Chinese, so it is given text with spaces between them. With `--index`,
a later run reads only the files that have changed. Both models allow commercial use.
"""

import argparse
import contextlib
import sqlite3
import sys
from pathlib import Path

import seqlabel
from seqlabel.corpus.lines import read_text

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    heading_words, words, tokenize = 'porter unicode61',
    name UNINDEXED, line UNINDEXED, start UNINDEXED, stop UNINDEXED,
    headings UNINDEXED, text UNINDEXED
);
"""
SEARCH = """
SELECT name, line, start, stop, headings, text FROM passages
WHERE passages MATCH ? ORDER BY bm25(passages, 2) LIMIT ?
"""
SIZE = 500  # characters

sentences = seqlabel.load("sentences-open")
# This grain gives overlapping words, so 糖尿病史 is found by 糖尿病 and by 病史.
words = seqlabel.load("zh-words-open").with_options(grain="search").split


def rows_of(name: str, text: str) -> list[tuple[str | int, ...]]:
    rows, line, counted = [], 1, 0
    for passage in seqlabel.passages(text, SIZE, model=sentences):
        line += len(f"{text[counted : passage.start]}.".encode().splitlines()) - 1
        counted, headings = passage.start, " > ".join(passage.headings)
        indexed = " ".join(words(headings)), " ".join(words(passage.text))
        rows.append((*indexed, name, line, passage.start, passage.end, headings, passage.text))
    return rows


def update(index: sqlite3.Connection, folder: Path) -> None:
    """Index the files that are new or have changed, and forget those that are gone."""
    stamps = {
        path.relative_to(folder).as_posix(): f"{path.stat().st_mtime_ns} {path.stat().st_size}"
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".md", ".markdown") and path.is_file()
    }
    known = set(index.execute("SELECT name, stamp FROM files"))
    for name, _ in known - stamps.items():
        index.execute("DELETE FROM passages WHERE name = ?", [name])
        index.execute("DELETE FROM files WHERE name = ?", [name])
    for name, stamp in sorted(stamps.items() - known):
        try:
            rows = rows_of(name, "".join(read_text(folder / name)))  # in any common encoding
        except seqlabel.InputError as error:
            print(f"skipped {error}", file=sys.stderr)
            continue
        index.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        index.execute("INSERT INTO files VALUES (?, ?)", [name, stamp])
    index.commit()


def search(index: sqlite3.Connection, query: str, count: int) -> list[tuple[str | int, ...]]:
    """Return the passages that have any word of the query, the best by BM25 first."""
    # In quotes, no word can be taken for FTS5's syntax.
    terms = ['"{}"'.format(word.replace('"', '""')) for word in dict.fromkeys(words(query))]
    return index.execute(SEARCH, [" OR ".join(terms), count]).fetchall() if terms else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("query", nargs="?", default="How do I add the word 云计算?")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "docs")
    parser.add_argument("--index", default=":memory:", help="a file to keep the index in")
    parser.add_argument("--count", type=int, default=3, help="how many passages to show")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    with contextlib.closing(sqlite3.connect(options.index)) as index:
        index.executescript(SCHEMA)
        update(index, options.folder)
        found = search(index, options.query, options.count)
    for number, (name, line, start, stop, headings, text) in enumerate(found, 1):
        print(f"[{number}] {name}:{line} (characters {start} to {stop}) {headings}\n{text}\n")
    if not found:
        print("No passage has any word of the query.")


if __name__ == "__main__":
    main()
