"""The terms of a model: those of the strictest source that went into it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from seqlabel.errors import OptionError, suggest
from seqlabel.options import one_of, read_options

OPEN = "open"  # commercial use is allowed, under the licence's conditions
UNKNOWN = "unknown"
RESEARCH = "research"  # commercial use is not allowed
TERMS = (OPEN, UNKNOWN, RESEARCH)  # the strictest last
_OPENINGS = {RESEARCH: "Research use only, because of", UNKNOWN: "Unknown for"}

# Cards of release 0.1.0 have prose alone. It may have been inherited, so it never proves a model
# open: only the cards of its zh-words-open, en-pos and en-roles do, known by their digests.
_OLD_OPEN_CARDS = {"d0bb104fbddf60f4", "aa7b3fbb6a2964d4", "65cff6ed91dd8486"}
_OLD_CLAIM = ", as its training data is, which allows commercial use"
# The last two mark en-entities and sentences-open, whose cards wrongly called them open.
_OLD_RESEARCH = r"research.(use.)?only|non.?commercial|\bBY.NC\b|CoNLL-2003|CRAFT, WeScience"


@dataclass(frozen=True)
class Source:
    """A corpus, text, word list, table, set of vectors or pretrained model, with its terms."""

    name: str = ""
    terms: str = one_of(TERMS, default=UNKNOWN)
    licence: str = ""
    role: str = ""  # how it went into the model: train, dev, teacher, segmenter and so on


def must_be_open(terms: str | None) -> bool:
    """Read a user's choice of terms: `open`, or `research` for any model, which is the default."""
    if terms not in (None, OPEN, RESEARCH):
        raise OptionError(f"unknown terms {terms!r}. {suggest(str(terms), (OPEN, RESEARCH))}")
    return terms == OPEN


def strictest(sources: Iterable[Source]) -> str:
    return max((each.terms for each in sources), key=TERMS.index, default=UNKNOWN)


def sources_of(card: Mapping[str, Any]) -> list[Source]:
    """Return the sources that a card lists. An old card's model is one source, with no name."""
    if "sources" in card:
        return [read_options(Source, each, "card.sources") for each in card["sources"]]
    text = json.dumps(card, sort_keys=True)
    if hashlib.sha256(text.encode()).hexdigest()[:16] in _OLD_OPEN_CARDS:
        return [Source(terms=OPEN, licence="CC BY-SA 4.0")]
    terms = RESEARCH if re.search(_OLD_RESEARCH, text, re.IGNORECASE) else UNKNOWN
    return [Source(terms=terms, licence=str(card.get("terms", "")).replace(_OLD_CLAIM, ""))]


def terms_of(card: Mapping[str, Any]) -> str:
    """Return `open`, `unknown` or `research`."""
    return strictest(sources_of(card))


def card_entries(sources: Sequence[Source], own_words: str = "") -> dict[str, Any]:
    """Return what a card says of its model's terms."""
    return {"terms": statement(sources, own_words), "sources": list(map(asdict, sources))}


def statement(sources: Sequence[Source], own_words: str = "") -> str:
    """Put a model's terms into words. `own_words` are its maker's, and stand alone where they
    are the licence of all that is not open."""
    own_words = "" if own_words in TERMS else own_words
    restricted = {(each.terms, each.licence) for each in sources if each.terms != OPEN}
    if own_words and restricted == {(UNKNOWN, own_words)}:
        return own_words
    if not restricted:
        licences = (each.licence.rstrip(".") for each in sources if each.licence != own_words)
        sentences = [_listing("Open: every source allows commercial use, under", licences)]
    else:
        sentences = [
            _listing(opening, (each.name for each in sources if each.terms == terms))
            for terms, opening in _OPENINGS.items()
        ]
    return " ".join(filter(None, [*sentences, own_words]))


def _listing(opening: str, items: Iterable[str]) -> str:
    joined = "; ".join(dict.fromkeys(filter(None, items)))
    return joined and f"{opening} {joined}."
