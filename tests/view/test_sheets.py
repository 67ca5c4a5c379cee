import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlabel import Document, Frame, Span
from seqlabel.view import sheets
from seqlabel.view.lanes import pack
from tests.view.documents import AWKWARD, MARKUP, overlapping, span, tokens


class Reading(HTMLParser):
    """The text of a page's rows, and the part of it that lies over the bars of each title."""

    def __init__(self, html):
        super().__init__()
        self.text, self.over = "", {}
        self.feed("".join(re.findall("<ol>.*</ol>", html, re.DOTALL)))

    def handle_data(self, data):
        self.text, self._last = self.text + data, data

    def handle_starttag(self, tag, attributes):
        if tag == "i" and (title := dict(attributes).get("title")):
            self.over[title] = self.over.get(title, "") + self._last


@st.composite
def documents(draw):
    text = draw(st.text("ab好😀<&\"' \n\r\t", min_size=1).filter(str.strip))
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    drawn = draw(st.lists(bounds, max_size=8))
    spans = [Span(a, b, text[a:b], f"L{number}", None) for number, (a, b) in enumerate(drawn)]
    sentences = draw(st.sampled_from([[], tokens(text, "SENTENCE", 0.5)]))
    return Document(text, sentences, spans[:2], [], spans[2:6], [Frame(s, ()) for s in spans[6:]])


@settings(max_examples=60)
@given(documents())
def test_the_text_is_whole_and_each_bar_lies_under_its_span(document):
    reading = Reading(document.to_html())
    spans = [*document.words, *document.entities, *(each.predicate for each in document.roles)]
    assert reading.text == document.text
    assert reading.over == {s.label: "".join(s.text.split()) for s in spans if s.text.strip()}


def test_only_what_overlaps_takes_another_lane():
    a, b, c = (Span(start, end, "", "X", None) for start, end in [(0, 2), (1, 3), (2, 4)])
    assert [lane.items for lane in pack("entities", [c, b, a])] == [[a, c], [b]]


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_document_says_so(text):
    assert "No text." in Document(text, [], [], [], [], []).to_html()


def test_what_html_cannot_hold_becomes_the_replacement_character():
    html = Document("a\0b\ud800", [], [], [], [], []).to_html("\udcff")
    assert Reading(html.encode().decode()).text == "a\ufffdb\ufffd"


def test_a_notebook_gets_the_first_rows_and_is_told_so():
    text = "ok\n" * (sheets.NOTEBOOK_ROWS + 1)
    html = Document(text, [], [], [], [], [])._repr_html_()
    assert html.count("<li ") == sheets.NOTEBOOK_ROWS
    assert f"The first {sheets.NOTEBOOK_ROWS} sentences" in html
    assert "The first" not in overlapping()._repr_html_()


def test_text_and_labels_stay_text_in_a_browser(show):
    words, entities = tokens(AWKWARD, "WORD"), [span(AWKWARD, "𠮷 e", MARKUP)]
    tab = show(Document(AWKWARD, [], words, [], entities, []).to_html(MARKUP))
    assert "".join(tab.each("li", "element.textContent")) == AWKWARD
    assert tab.each(".entities[data-label]", "element.dataset.label") == [MARKUP]
    assert tab.evaluate("[document.title, document.scripts.length, 'ran' in window]") == [
        MARKUP,
        1,
        False,
    ]


def test_a_copy_has_the_spaces_and_none_of_the_labels(show):
    text = "two  spaces\tand\na line"
    tab = show(Document(text, [span(text, text, "S")], [], tokens(text, "X"), [], []).to_html())
    copy = "(getSelection().selectAllChildren(element), getSelection().toString())"
    assert tab.each("li p", copy) == [text]


def test_bars_keep_to_their_lanes(show):
    tab = show(overlapping().to_html())
    tops = {}
    for title, top in tab.each("li:first-child .bar", "[element.title, element.offsetTop]"):
        tops.setdefault(title.split()[0], set()).add(top)
    levels = sorted(set().union(*tops.values()))
    assert {label: sorted(map(levels.index, own)) for label, own in tops.items()} == {
        "WORD": [0],
        "X": [1],
        "PER": [2],
        "LOC": [2],
        "ARG2": [3],
        "ARG0": [3, 4],
        "V": [3, 4],
    }


def test_a_long_word_wraps_on_a_narrow_screen(show):
    text = f"see {'w' * 300} {'好' * 100}"
    tab = show(Document(text, [], tokens(text, "WORD"), [], [], []).to_html(), width=320)
    assert tab.each("html, li p", "element.scrollWidth <= element.clientWidth") == [True, True]


def test_a_surer_span_is_darker(show):
    text = "a b c"
    spans = [span(text, word, "PER", p) for word, p in zip("abc", [0.1, 0.6, 1], strict=True)]
    tab = show(Document(text, [], [], [], spans, []).to_html())
    colours = tab.each(".bar", "getComputedStyle(element).backgroundColor")
    unsure, fair, sure = (float(re.match(r"oklab\((\S+)", each)[1]) for each in colours)
    assert unsure > fair > sure


def test_the_controls_hide_a_layer_and_mark_doubts(show):
    tab = show(overlapping().to_html())
    tab.each("[value=roles]", "element.click()")
    shown = tab.each("li:first-child i", "element.offsetHeight && element.classList[0]")
    assert set(filter(None, shown)) == {"words", "pos", "entities"}
    slide = "(element.value = 0.5, element.dispatchEvent(new Event('input', {bubbles: true})))"
    tab.each("[name=doubt]", slide)
    assert set(tab.each(".doubtful", "element.title")) == {"LOC 0.300"}


def test_a_notebooks_own_page_keeps_its_style(show):
    host = "<!DOCTYPE html><meta charset=utf-8><p id=host><i class='bar pos'>host</i></p>"
    style = "JSON.stringify({...getComputedStyle(element)})"
    before = show(host).each("#host, #host i", style)
    tab = show(host + overlapping()._repr_html_())
    assert tab.each("#host, #host i", style) == before
    assert tab.evaluate("document.scripts.length") == 0
    assert tab.each("li:first-child .entities.first", "element.offsetHeight") == [16, 16]
