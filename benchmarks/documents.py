"""Cuts the documents of the corpus `documents` into blocks, by markdown-it-py and docutils.

The parsers' blocks are the labels: a heading, a list item, a table row or a paragraph begins at a
line, and the other line ends within it are wrapped ones. Whole projects are held out.
"""

import itertools
import json
import random
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import docutils.core
from docutils import nodes
from markdown_it import MarkdownIt

from benchmarks import corpora
from seqlabel.corpus.lines import read_lines

FILES = ("markdown-en", "markdown-zh", "rst-en", "plain-en", "messages-en")
HELD_OUT = {
    "dev": ("ethereum/EIPs", "github/opensource.guide"),
    "test": ("apache/apisix", "nodejs/nodejs.org", "KaiserY/trpl-zh-cn", "python3.11-doc"),
}

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_QUIET = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
_ADORNMENT = re.compile(r"\s*([-=~^*#+`\"'])\1+\s*")


class Document(NamedTuple):
    kind: str
    language: str
    text: str


class Block(NamedTuple):
    kind: str  # heading, item, row, paragraph, line (of code or of fields), fence or other
    first: int  # line
    last: int  # the line after it


def read(split: str | None = None) -> Iterator[Document]:
    for name in FILES:
        for line in read_lines(corpora.folder() / "documents" / f"{name}.jsonl.xz", "utf-8"):
            record = json.loads(line)
            project = record["source"].partition(":")[0]
            own = next((key for key, each in HELD_OUT.items() if project in each), "train")
            if split in (None, own):
                yield Document(record["kind"], record["lang"], record["text"])


def blocks(document: Document) -> list[Block]:
    """Return the blocks that the parser is sure of, in order."""
    if document.kind == "rst":
        return sorted(set(_rst_blocks(document.text)), key=lambda block: block.first)
    if document.kind == "markdown":
        return list(_markdown_blocks(document.text))
    # Plain text has lists and underlines as Markdown does, but indents its prose.
    parts = re.split(r"(\n\s*\n)", document.text)
    dedented = "".join(map(textwrap.dedent, parts))
    return [each for each in _markdown_blocks(dedented) if each.kind != "line"]


def _markdown_blocks(text: str) -> Iterator[Block]:
    if front := _FRONT_MATTER.match(text):
        for number, line in enumerate(front[0].splitlines()[1:-1], 1):
            yield Block("line" if re.match(r"\w+:", line) else "other", number, number + 1)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    items, table = set(), -1
    for token in _MARKDOWN.parse(text):
        first, last = token.map or (0, 0)
        if token.type == "list_item_open":
            items.add(first)
        elif token.type == "paragraph_open":
            yield Block("item" if first in items else "paragraph", first, last)
        elif token.type == "heading_open":
            yield Block("heading", first, last)
        elif token.type == "tr_open":
            yield Block("row", first, last)
            if first == table:  # the row of dashes under the header has no token
                yield Block("row", last, last + 1)
        elif token.type == "table_open":
            table = first
        elif token.type == "fence":
            yield Block("fence", first, last)
        elif token.type == "code_block":
            yield from (Block("line", line, line + 1) for line in range(first, last))


def _rst_blocks(text: str) -> Iterator[Block]:
    lines = text.split("\n")

    def placed(kind: str, source: str, line: int | None) -> Iterator[Block]:
        """docutils' numbers of lines are a little off for some nodes, so look for the text."""
        own = source.split("\n")
        for first in (line - 1, line - 2, line) if line and source.strip() else ():
            if 0 <= first < len(lines) and lines[first].rstrip().endswith(own[0].strip()):
                yield Block(kind, first, first + len(own))
                return

    tree = docutils.core.publish_doctree(
        text, settings_overrides=_QUIET | {"doctitle_xform": False}
    )
    for node in tree.findall(nodes.Element):
        if isinstance(node, nodes.title):
            for _, first, last in placed("heading", node.rawsource, node.line):
                has_overline = first and _ADORNMENT.fullmatch(lines[first - 1])
                yield Block("heading", first - bool(has_overline), last + 1)
        elif isinstance(node, nodes.term):
            yield from placed("line", node.rawsource, node.line)
        elif isinstance(node, nodes.paragraph) and not isinstance(node.parent, nodes.entry):
            is_item = isinstance(node.parent, nodes.list_item) and node.parent[0] is node
            for kind, first, last in placed(
                "item" if is_item else "paragraph", node.rawsource, node.line
            ):
                is_under_marker = is_item and re.fullmatch(
                    r"\s*\(?\w{1,2}[.)]\s*", lines[first - 1]
                )
                yield Block(kind, first - bool(is_under_marker), last)
    for number, line in enumerate(lines):
        if re.match(r"\s*(\.\. .*(::|: http)|[+|].*[+|]$)", line):  # directives, links, grid tables
            yield Block("line", number, number + 1)


def paragraphs(document: Document) -> Iterator[list[tuple[str, str]]]:
    """Yield the kind and the text of the blocks of each paragraph that blocks cover exactly."""
    lines = document.text.split("\n")
    run: list[Block] = []
    for block in [*blocks(document), Block("", -1, -1)]:
        is_text = (
            block.kind not in ("fence", "other", "")
            and "".join(lines[block.first : block.last]).strip()
        )
        if run and (not is_text or block.first != run[-1].last):
            around = lines[run[0].first - 1 : run[0].first] + lines[run[-1].last : run[-1].last + 1]
            if all(not line.strip() or line.lstrip().startswith(("```", "---")) for line in around):
                yield [(each.kind, "\n".join(lines[each.first : each.last])) for each in run]
            run = []
        if is_text:
            run.append(block)


def write_corpus(path: Path, split: str, share: float = 1.0) -> Path:
    """Write blocks to train on. Some documents lose their blank lines, or their markup too, as
    text does that a language model writes or that is copied from a page."""
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for document in read(split):
            if document.language == "en" and draw.random() > share:
                continue
            groups = list(paragraphs(document))
            style = draw.choice(["kept", "kept", "tight", "bare"])
            if style != "kept":
                groups = _joined(groups, draw)
            for group in groups:
                texts = [_bare(kind, text) if style == "bare" else text for kind, text in group]
                if all(map(str.strip, texts)):
                    print(json.dumps({"text": "\n".join(texts), "blocks": texts}), file=file)
    return path


def _joined(
    groups: list[list[tuple[str, str]]], draw: random.Random
) -> list[list[tuple[str, str]]]:
    sizes = itertools.accumulate((draw.randint(1, 4) for _ in groups), initial=0)
    runs = (groups[start:end] for start, end in itertools.pairwise(sizes))
    return [[block for group in run for block in group] for run in runs if run]


def _bare(kind: str, text: str) -> str:
    text = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", re.sub(r"`|\*\*", "", text))
    if kind == "heading":
        return "\n".join(
            each.lstrip("# ") for each in text.split("\n") if not _ADORNMENT.fullmatch(each)
        )
    return text
