"""The open lists of given names, surnames, companies and cities."""

import random
import re

from benchmarks import corpora
from seqlabel.corpus.lines import read_lines

_LEGAL_FORM = re.compile(
    r"(?:,? (?:Inc|Incorporated|Corp|Corporation|Company|Co|Ltd|Limited|plc|PLC|L\.?P|N\.?V|S\.?A"
    r"|AG|SE|LLC|Holdings?|Group|\(The\))\.?)+$"
)


def _column(name: str) -> list[str]:
    lines = read_lines(corpora.folder() / f"names-open/{name}.tsv.xz")
    return [line.partition("\t")[0] for line in lines if line]


def companies() -> list[str]:
    """Return the names as people write them: a fifth keep their legal form."""
    full = [name for name in _column("companies") if len(name.split()) < 5]
    return [name if at % 5 == 0 else _LEGAL_FORM.sub("", name) for at, name in enumerate(full)]


def by_label() -> dict[str, list[str]]:
    """Return names to swap into sentences. People have a given name, a surname, or both."""
    draw, given, surnames = random.Random(0).choice, _column("given"), _column("surnames")
    forms = ("{0} {1}", "{0} {1}", "{0}", "{1}")
    people = [draw(forms).format(draw(given), draw(surnames)) for _ in range(8000)]
    lists = {"PER": people, "ORG": companies(), "LOC": _column("cities")[::5]}
    return {label: [x for x in own if not re.search(r"[\d,(]", x)] for label, own in lists.items()}


def listed_words() -> list[set[str]]:
    """Return the given names, surnames, cities and first words of companies, in lower case."""
    lists = [*map(_column, ("given", "surnames", "cities")), [x.split()[0] for x in companies()]]
    return [{name.lower() for name in each} for each in lists]
