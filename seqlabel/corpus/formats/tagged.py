"""The format `tagged`: a sentence a line, of `word/tag` tokens."""

import re
from collections.abc import Iterator

from seqlabel.corpus.labelled import Labelled, Sentence, Tagged, labelled
from seqlabel.corpus.source import BadLine, Lines, Sample, Source, mostly
from seqlabel.errors import excerpt
from seqlabel.text.tags import Segment

_NAME = r"[A-Za-z][A-Za-z0-9_-]*"
_LIKELY = re.compile(rf".+/{_NAME}(?:\][A-Za-z]*)?")
# Penn's tags include marks, as in ./. and PRP$. People's Daily brackets compounds: [中央/n 台/n]nt
_TOKEN = re.compile(rf"(?P<word>.+)/(?:(?P<tag>{_NAME})\][A-Za-z]*|(?P<any>[!-.0-~]+))")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")  # People's Daily starts each line with one
_ENTITIES = {"nr": "PER", "ns": "LOC", "nt": "ORG"}  # of the MSRA corpus


def matches(sample: Sample) -> bool:
    return mostly(sample, lambda row: 2 * sum(bool(_LIKELY.fullmatch(t)) for t in row) > len(row))


def likely_task(sample: Sample) -> str:
    outside = sum(len(re.findall(r"/[oO](?:\s|$)", line)) for _, line in sample)
    return "entities" if 2 * outside > len(sample) else "words"


def read_words(source: Source) -> Iterator[Sentence]:
    remedy = ", or pass --format spaced if the file has no tags"
    return (Sentence.of(words, number) for number, words, _ in _split(source.lines, remedy))


def read_spans(source: Source, task: str, column: int) -> Iterator[Labelled]:
    every = [
        Tagged(Labelled.of_tokens(words, number), tags, [number] * len(tags))
        for number, words, tags in _split(source.lines)
    ]
    names = {tag for each in every for tag in each.tags}
    if task != "pos" and names & {"o", "O"} and not any("-" in tag for tag in names):
        return map(_of_whole_spans, every)
    return labelled(every, task)


def _split(lines: Lines, remedy: str = "") -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield each line's number, words and tags."""
    for number, line in lines:
        tokens = line.split()
        words, tags = [], []
        for token in tokens[bool(tokens and _LINE_ID.fullmatch(tokens[0])) :]:
            if not (parts := _TOKEN.fullmatch(token)):
                raise BadLine(
                    number, f"found {excerpt(token)}; expected word/tag. Add its tag{remedy}."
                )
            words.append(parts["word"].removeprefix("[") or "[")
            tags.append(parts["tag"] or parts["any"])
        if words:
            yield number, words, tags


def _of_whole_spans(tagged: Tagged) -> Labelled:
    """Read each token as a whole span, and drop the tokens, which would give the answer away."""
    sentence = tagged.sentence
    is_spaced = sentence.text.isascii()
    segments, start = [], 0
    for token, tag in zip(sentence.tokens, tagged.tags, strict=True):
        if tag not in ("o", "O"):
            segments.append(Segment(start, start + len(token), _ENTITIES.get(tag, tag)))
        start += len(token) + is_spaced
    return Labelled((" " * is_spaced).join(sentence.tokens), sentence.line, segments)
