"""Boundary F1 of the bundled splitters and of their peers as shipped."""

import re
from collections.abc import Mapping, Sequence

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data
from benchmarks.sentence_peers import CHINESE_PEERS, PEERS, Splitter, baseline


def compare(names: Sequence[str], peers: Mapping[str, Splitter]) -> None:
    tests = [data.paragraphs(name) for name in names]
    ours = {f"`{name}`": seqlabel.load(name).split for name in ("sentences", "sentences-open")}
    measure.heading("F1", *names)
    for name, split in (ours | dict(peers)).items():
        measure.row(name, *(data.score(split, test)["f1"] for test in tests))


def either_width(text: str) -> list[str]:
    return re.findall(r".*?[。！？!?][。！？!?”’」』）】》〉〕\])]*|.+", text, re.DOTALL)


if __name__ == "__main__":
    english = {"regular expression": baseline} | {name: make() for name, make in PEERS.items()}
    compare(("wsj", *data.ENGLISH, "arxiv"), english)
    chinese = {name: make() for name, make in CHINESE_PEERS.items()}
    compare(("gsdsimp", "dialogue"), chinese | {"the same, with ASCII ! and ?": either_width})
