"""The plain formats of sentences: `sentences` has a gold sentence a line, `paragraphs` an
unlabelled paragraph a line, and `wrapped` unlabelled paragraphs between blank lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from seqlabel.corpus.formats import conllu
from seqlabel.corpus.labelled import Snippet
from seqlabel.corpus.source import Sample, Source, paragraphs

_SAMPLE = 200_000  # characters in which words are counted
_INNER_END = re.compile(
    r"[.?!。！？](?: (?<=[a-z]{3}[.?!]) \ +[A-Z][a-z]*\b[^.] | (?<=[。！？]) [^。！？”’」』）\"]"
    r"| (?<=[一-鿿][.?!]) [一-鿿] )",
    re.VERBOSE,
)


def matches(sample: Sample) -> bool:
    return not conllu.has_numbered_rows(sample)


def looks_raw(sample: Sample) -> bool:
    """Tell from its first lines whether a file has paragraphs rather than a sentence a line."""
    snippets = [Snippet(line.strip(), number, True) for number, line in sample]
    return 4 * len(crowded_lines(snippets)) > len(snippets)


def crowded_lines(snippets: Sequence[Snippet]) -> list[int]:
    """Return the lines that seem to hold several sentences. A full stop is no sign of that after a
    common word that always has one and seldom ends a line, since that is an abbreviation."""
    stops = [
        [_word_before(each.text, end.start()) for end in _INNER_END.finditer(each.text)]
        for each in snippets
    ]
    inner = Counter(word for words in stops for word in words if word)
    sample = snippets[:: 1 + sum(len(each.text) for each in snippets) // _SAMPLE]
    plain = Counter(word for each in sample for word in re.findall(r"\w+\b(?!\. )", each.text))
    abbreviations = {word for word, count in inner.items() if count >= 3 + 10 * plain[word]}
    pairs = zip(snippets, stops, strict=True)
    return [each.line for each, words in pairs if not abbreviations.issuperset(words)]


def _word_before(text: str, mark: int) -> str:
    """Return the Latin word before a full stop, or else an empty string."""
    word = text[max(mark - 20, 0) : mark].split(" ")[-1].lstrip("(")
    return word if text[mark] == "." and word.isascii() else ""


def read(source: Source) -> Iterator[Snippet]:
    opens = True
    for number, line in source.lines:
        if text := line.strip():
            yield Snippet(text, number, opens)
        opens = not text


def read_paragraphs(source: Source) -> Iterator[Snippet]:
    return (
        Snippet(line.strip(), number, True, True) for number, line in source.lines if line.strip()
    )


def read_wrapped(source: Source) -> Iterator[Snippet]:
    for group in paragraphs(source.lines):
        yield Snippet("\n".join(line for _, line in group).strip(), group[0][0], True, True)
