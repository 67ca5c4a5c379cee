"""Reads and checks corpora of entities, chunks, parts of speech and roles."""

from collections import Counter
from collections.abc import Iterator, Sequence

from seqlabel.corpus.formats import Corpus, read_corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.report import Report, at_lines, digest
from seqlabel.errors import InputError
from seqlabel.paths import AnyPath
from seqlabel.text.tags import Segment, without_overlaps


def read_spans(
    path: AnyPath, task: str, column: int, format: str | None, encoding: str | None
) -> Corpus[Labelled]:
    """`column` numbers the column of tags from 1, or is 0 to tell it from the content."""
    return read_corpus(path, "spans", format, encoding, task, column)


def read_propositions(path: AnyPath, format: str | None, encoding: str | None) -> Corpus[Labelled]:
    return read_corpus(path, "roles", format, encoding)


def layers_of(sentence: Labelled) -> list[Sequence[Segment]]:
    """Return the groups of segments that are tagged together."""
    frames = [[predicate, *arguments] for predicate, arguments in sentence.propositions]
    return [sentence.segments, *frames]


def check_labels(corpus: Corpus[Labelled]) -> Report:
    sentences = corpus.sentences
    labels = Counter(s.label for each in sentences for layer in layers_of(each) for s in layer)
    if not labels:
        raise InputError(
            f"{corpus.name}: found no label in its {len(sentences):,} sentence(s), read as "
            f"{corpus.format}. Name the task, the format or the column that it is meant for."
        )
    illegal = sorted(line for each in sentences for line in each.illegal.values())
    counts = {
        "sentences": len(sentences),
        "tokens": sum(len(each.tokens) for each in sentences),
        "characters": sum(len("".join(each.text.split())) for each in sentences),
        "predicates": sum(len(each.propositions) for each in sentences),
        "spans": labels.total(),
        "illegal_spans": len(illegal),
    }
    counts = {name: n for name, n in counts.items() if n or name not in ("tokens", "predicates")}
    scheme = max(each.scheme for each in sentences)
    sha256 = digest(f"{each.text}\t{layers_of(each)}{each.columns}" for each in sentences)
    warnings = list(_warnings(sentences, illegal, scheme))
    by_count = dict(labels.most_common())
    return Report(corpus.name, corpus.format, sha256, counts, warnings, scheme, by_count)


def _warnings(sentences: Sequence[Labelled], illegal: list[int], scheme: str) -> Iterator[str]:
    if illegal:
        yield (
            f"{at_lines(illegal)}: the tags are not legal {scheme}. They are read as conlleval "
            "does: a tag that cannot continue a span begins one."
        )
    if lines := [
        each.line
        for each in sentences
        if any(len(without_overlaps(layer)) < len(layer) for layer in layers_of(each))
    ]:
        yield f"{at_lines(lines)}: spans overlap. Training keeps the longer; scores count both."
