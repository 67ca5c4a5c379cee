"""Turns the answers of one teacher or several into the lines of a corpus."""

import bisect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from seqlabel.corpus.writing import as_field, json_of
from seqlabel.tasks.cutting import splitter
from seqlabel.text.span import Frame, Span


def majority(answers: Sequence[str]) -> str | None:
    """Return the answer that more than half of the teachers gave, or None."""
    answer, count = Counter(answers).most_common(1)[0]
    return answer if 2 * count > len(answers) else None


def voted_records(
    teachers: Sequence[Any],
    sentences: list[str],
    key: str,
    find: Callable[[Any, str], Iterable[Span | Frame]],
) -> Iterator[str | None]:
    """Yield a JSON record of each sentence's spans or frames, or None without a majority. A teacher
    reads all the sentences in one call, so that they share batches."""
    starts = list(itertools.accumulate((len(each) + 1 for each in sentences[:-1]), initial=0))

    def entries(teacher: Any) -> Iterator[str]:
        found: list[list[Any]] = [[] for _ in sentences]
        for each in find(teacher, "\n".join(sentences)):
            anchor = each.predicate if isinstance(each, Frame) else each
            index = bisect.bisect(starts, anchor.start) - 1
            found[index].append(_offsets(each, starts[index]))
        pairs = zip(sentences, found, strict=True)
        return (json_of({"text": text, key: own}) for text, own in pairs)

    return map(majority, zip(*map(entries, teachers), strict=True))


def _offsets(item: Span | Frame, start: int) -> Any:
    if isinstance(item, Frame):
        arguments = [_offsets(each, start) for each in item.arguments]
        return {"predicate": _offsets(item.predicate, start), "arguments": arguments}
    return [item.start - start, item.end - start, item.label]


def whole_line(line: str) -> list[str]:
    return [as_field(line)]


def in_sentences(line: str) -> list[str]:
    return splitter(False).split(as_field(line))
