"""The format `partial`, KyTea's: between each two characters stands `|` for a cut, `-` for none,
and a space or `?` where that is not known."""

import re
from collections.abc import Iterator

from seqlabel.corpus.labelled import Sentence
from seqlabel.corpus.source import BadLine, Sample, Source
from seqlabel.errors import excerpt

_LINE = re.compile(r"\S(?:[-| ?]\S)*")


def matches(sample: Sample) -> bool:
    lines = [line.strip() for _, line in sample if _LINE.fullmatch(line.strip())]
    return 2 * len(lines) > len(sample) and any({"|", "-", "?"} & {*line[1::2]} for line in lines)


def read(source: Source) -> Iterator[Sentence]:
    for number, line in source.lines:
        if not (good := _LINE.match(line := line.strip())):
            continue
        if good.end() < len(line):
            raise BadLine(
                number,
                f"found {excerpt(line[good.end() - 1 :])}; expected |, - or a space between each "
                "two characters, as in 我-们|在 北 京.",
            )
        text, gaps = line[::2], line[1::2]
        pairs = zip("-" + gaps, text, strict=True)
        segmented = "".join(each if gap == "-" else " " + each for gap, each in pairs)
        cuts = enumerate(gaps.replace("-", ""), 1)
        yield Sentence(text, segmented, number, tuple(word for word, gap in cuts if gap != "|"))
