"""The raw text that the teachers label. As a command, it has LAC read all of that text."""

import random
import re
from collections.abc import Iterable, Iterator

from benchmarks import corpora
from benchmarks.segmenters.lac import Lac
from seqlabel.corpus.lines import read_lines

# The most characters to take of a file. Law and technology would otherwise be half of the text.
_LIMITS = {"zh-raw-open/law": 1_500_000, "zh-raw-open/tech-blogs": 2_200_000}
_RESEARCH = ("zh-raw/news", "zh-raw/general")
_SENTENCE = re.compile(r"[^。！？；]+[。！？；]*[”’」』）]*|.")
_CLAUSE = re.compile(r".{1,100}(?:$|[，、,.;：])|.{1,100}")


def open_domains() -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the sentences of each file that allows commercial use."""
    for folder in ("zh-raw-open", "zh-raw"):
        for path in corpora.raw_files(folder):
            if (name := f"{folder}/{path.name.partition('.')[0]}") not in _RESEARCH:
                yield name, _sentences(name, read_lines(path))
    pairs = read_lines(corpora.tables("tatoeba-zh-en")[0])
    yield "tatoeba", _sentences("tatoeba", (pair.partition("\t")[0] for pair in pairs))


def research_domains() -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the sentences of each file that is for research only."""
    for name in _RESEARCH:
        yield name, _sentences(name, corpora.raw_lines(*name.split("/")))


def _sentences(name: str, lines: Iterable[str]) -> list[str]:
    """Return the distinct sentences, in their order, without white space and not too long."""
    paragraphs = list(lines)
    share = _LIMITS.get(name, float("inf")) / sum(map(len, paragraphs))
    chance = random.Random(0)
    runs = (run for line in paragraphs if chance.random() < share for run in line.split())
    sentences = (each for run in runs for each in _SENTENCE.findall(run))
    pieces = (piece for each in sentences for piece in _CLAUSE.findall(each))
    return [piece for piece in dict.fromkeys(pieces) if re.search("[一-鿿]", piece)]


if __name__ == "__main__":
    lac = Lac()
    for domain, texts in (*open_domains(), *research_domains()):
        print(f"{domain}: {len(lac.cached_states(texts)):,} characters", flush=True)
