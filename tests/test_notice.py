"""NOTICE, the table of sources and each bundled model's card tell one story."""

from pathlib import Path

import pytest

from benchmarks.model_sources import SOURCES, stamped
from seqlabel import bundled
from seqlabel.store.archive import Archive, read_card
from seqlabel.terms import sources_of, strictest, terms_of

NOTICE = (Path(__file__).parents[1] / "resources" / "NOTICE.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", sorted(bundled.models()))
def test_a_bundled_model_has_the_terms_that_are_published(name):
    card = read_card(bundled.models()[name])
    (row,) = [line for line in NOTICE.splitlines() if f"`models/{name}`" in line.split(" | ")[0]]
    published = "research" if "**research use only**" in row else "open"
    assert terms_of(card) == strictest(SOURCES[name]) == published
    if "sources" in card:
        assert sources_of(card) == SOURCES[name]


def test_a_research_model_cannot_be_stamped_open():
    with pytest.raises(ValueError, match="lacks a research-only source"):
        stamped(Archive.read(bundled.models()["zh-words"], "model"), SOURCES["zh-words-open"])
