"""Reads corpora of entities, chunks and parts of speech."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from seqlabel.corpus import columns, conllu, records, slashed
from seqlabel.corpus.formats import BadLine, Corpus, Lines, read_corpus
from seqlabel.corpus.labelled import Labelled, Tagged, spelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt
from seqlabel.text import scheme
from seqlabel.text.tags import Segment

_EXPECTED = "CoNLL columns, CoNLL-U, word/tag text or JSON lines"
_NAMES = {"nr": "PER", "ns": "LOC", "nt": "ORG"}  # of the MSRA corpus
_UPOS, _MISC = 4, 10


def read_spans(
    path: AnyPath, task: str, column: int, format: str | None, encoding: str | None
) -> Corpus[Labelled]:
    """`column` is that of the tags, from 1, or 0 to tell it from the content."""
    reader = _Reader(task, column)
    formats = {
        "columns": reader.columns,
        "conllu": reader.conllu,
        "tagged": reader.tagged,
        "jsonl": reader.jsonl,
    }
    return read_corpus(path, formats, _recognise, _EXPECTED, format, encoding)


def _recognise(sample: list[tuple[int, str]]) -> str:
    if records.is_likely(sample):
        return "jsonl"
    if conllu.is_likely(sample) and any(len(line.split()) >= _MISC for _, line in sample):
        return "conllu"
    if slashed.is_likely(sample):
        return "tagged"
    if not sample or columns.is_likely(sample):
        return "columns"
    raise BadLine(
        sample[0][0],
        f"found {excerpt(sample[0][1])}, with no labels. Expected {_EXPECTED}. To label raw text, "
        "use `seqlabel tag`.",
    )


@dataclass(frozen=True)
class _Reader:
    task: str
    column: int

    def columns(self, lines: Lines) -> Iterator[Labelled]:
        if (table := columns.Table.read(lines)).sentences:
            yield from self._read(table.tagged(table.tag_column(self.column, self.task != "pos")))

    def conllu(self, lines: Lines) -> Iterator[Labelled]:
        table = columns.Table([conllu.words(rows) for rows, _ in conllu.blocks(lines)], token=1)
        number = self.column or (_UPOS if self.task == "pos" else _MISC)
        every = table.tagged(columns.index_of(number, _MISC, 1))
        if number == _MISC:
            every = (each._replace(tags=list(map(_entity_in, each.tags))) for each in every)
        return self._read(every)

    def tagged(self, lines: Lines) -> Iterator[Labelled]:
        every = [
            Tagged(Labelled.of_tokens(words, number), tags, [number] * len(tags))
            for number, words, tags in slashed.read(lines)
        ]
        names = {tag for each in every for tag in each.tags}
        if self.task != "pos" and names & {"o", "O"} and not any("-" in tag for tag in names):
            return map(_of_whole_spans, every)
        return self._read(every)

    def jsonl(self, lines: Lines) -> Iterator[Labelled]:
        every = list(records.read(lines, self.task))
        yield from (each for each in every if isinstance(each, Labelled))
        yield from self._read(each for each in every if isinstance(each, Tagged))

    def _read(self, tagged: Iterable[Tagged]) -> Iterator[Labelled]:
        """Parts of speech too may be spelled in a scheme, over characters."""
        every = list(tagged)
        names = {tag for each in every for tag in each.tags}
        if self.task != "pos" or all(scheme.parse(tag) and len(tag) > 1 for tag in names - {"O"}):
            return spelled(every)
        for each in every:
            if "_" in each.tags:
                raise BadLine(
                    each.lines[each.tags.index("_")],
                    "found _ for a tag. Add the tag, or name another column.",
                )
        return (sentence.with_labels(tags) for sentence, tags, _ in every)


def _entity_in(misc: str) -> str:
    match = re.search(r"(?:^|\|)(?:NER|NE|ner|name)=([^|]+)", misc)
    return match[1] if match else "O"


def _of_whole_spans(tagged: Tagged) -> Labelled:
    """Each span is one token, so the tokens would give the answer away."""
    sentence = tagged.sentence
    is_spaced = sentence.text.isascii()
    segments, start = [], 0
    for token, tag in zip(sentence.tokens, tagged.tags, strict=True):
        if tag not in ("o", "O"):
            segments.append(Segment(start, start + len(token), _NAMES.get(tag, tag)))
        start += len(token) + is_spaced
    return Labelled((" " * is_spaced).join(sentence.tokens), sentence.line, segments)
