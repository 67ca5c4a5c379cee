import re

import pytest

import seqlabel
from seqlabel import Span
from seqlabel.evaluation import assess
from seqlabel.tasks.base.differences import differences
from seqlabel.tasks.base.evaluate import SpanPair
from seqlabel.view import errors
from tests import toy
from tests.view.documents import MARKUP

GOLD = {
    "zh-words": "我 们 在 北京学习 。\n\n天气 很 好\n",
    "sentences": "We met Dr.\nHill. He left.\nSo did we.\nIt rained.\n",
    "sentences-regex": "We met Dr. Hill.\nhe left.\nSo did we.\n",
    "en-pos": "She\tPRON\nleft\tADJ\n.\tPUNCT\n",
    "zh-pos": "我们/r 在/p 北/ns 京/ns 学习/a 。/w\n",
    "en-entities": "I O\nlove B-ORG\nLondon B-LOC\nand O\nParis O\n",
}


def spans(written):
    """From such as `0-2A`."""
    found = re.findall(r"(\d+)-(\d+)(\w)", written)
    return [Span(int(start), int(end), "", label, None) for start, end, label in found]


def scores_on(html):
    return dict(re.findall(r"<dt>(\w+)</dt><dd>([\d.]+)</dd>", html))


def scores_of(model, gold):
    scores = seqlabel.evaluate(model, gold)
    return {name: f"{scores[name]:.2f}" for name in ("precision", "recall", "f1")}


@pytest.mark.parametrize(
    ("gold", "found", "expected"),
    [
        ("0-2A", "0-2A", []),
        ("0-2A", "2-3A", [("missed", 0, 2), ("false", 2, 3)]),
        ("0-2A 2-4A", "0-2B 2-4B", [("label", 0, 2), ("label", 2, 4)]),
        ("0-4A", "0-1A 1-4A", [("split", 0, 4)]),
        ("0-1A 2-4B", "0-4A", [("joined", 0, 4)]),
        ("0-4A", "1-4A", [("boundary", 0, 4)]),
        ("0-2A 2-3A 3-4A", "0-1A 1-3A 3-4A", [("boundary", 0, 3)]),
        ("0-4A 1-2B", "0-4A", [("missed", 1, 2)]),
    ],
)
def test_overlapping_differences_are_one_error_of_one_kind(gold, found, expected):
    groups = differences(SpanPair("text", 1, spans(gold), spans(found)))
    assert [(each.kind, each.start, each.end) for each in groups] == expected


@pytest.mark.parametrize("model", GOLD)
def test_the_page_has_the_scores_of_evaluate(model, write):
    gold = write(GOLD[model])
    scores = scores_on(seqlabel.errors_to_html(model, gold))
    assert scores == scores_of(model, gold)
    assert 0 < float(scores["f1"]) < 100


def test_roles_are_compared_for_each_gold_predicate(tmp_path):
    pytest.importorskip("torch")
    gold = toy.write_clauses(tmp_path / "gold", toy.clauses(5, 0, toy.CHINESE_NAMES), "roles")
    model = seqlabel.load("zh-roles")
    assert scores_on(seqlabel.errors_to_html(model, gold)) == scores_of(model, gold)
    pairs = assess(model, gold).all_pairs
    predicates = [each.predicate.text for each in pairs]
    assert predicates == re.findall(r"(\w+)\tVERB", gold.read_text(encoding="utf-8"))


def test_boundaries_have_the_kinds_and_lines_of_mistakes(write):
    gold = write(GOLD["sentences"])
    rows = re.findall(r"<td>(\d+)</td><td>(\w+)</td>", seqlabel.errors_to_html("sentences", gold))
    assert rows == [("1", "missed"), ("2", "false")]
    assert rows == [(str(each.line), each.kind) for each in seqlabel.mistakes("sentences", gold)]


def test_the_page_says_when_it_lists_none_or_not_all(zh_words, write, monkeypatch):
    assert "No errors." in seqlabel.errors_to_html(zh_words, write("我们 在 北京\n"))
    monkeypatch.setattr(errors, "MAX_ERRORS", 1)
    html = seqlabel.errors_to_html(zh_words, write(GOLD["zh-words"]))
    assert "The first 1 of 2 errors." in html
    assert html.count("<tr data-kind") == 1


def test_a_column_is_refused_for_words(zh_words, write):
    with pytest.raises(seqlabel.OptionError, match="column is for a model of labelled spans"):
        seqlabel.errors_to_html(zh_words, write(GOLD["zh-words"]), column=2)


def test_gold_and_model_stand_side_by_side(show, zh_words, write):
    tab = show(seqlabel.errors_to_html(zh_words, write(GOLD["zh-words"])))
    words = "[...element.querySelectorAll('span')].map(cell => cell.textContent).join(' ')"
    assert tab.each("mark", words) == ["我 们", "我们", "北京学习", "北京 学习"]
    gold, model = tab.each("tbody tr:first-child [lang]", "[element.offsetLeft, element.offsetTop]")
    assert (gold[0] < model[0], gold[1]) == (True, model[1])


def test_errors_are_filtered_by_kind_and_label(show):
    odd = [Span(4, 5, "", MARKUP, None)]
    pairs = [
        SpanPair(MARKUP, 1, spans("0-2A") + odd, spans("0-2B")),
        SpanPair("other", 2, spans("0-2B"), []),
    ]
    tab = show(errors._page(MARKUP, "entities", pairs))

    def shown(kind, label):
        tab.each(f"[name=kind][value='{kind}']", "element.click()")
        index = [text.rpartition(" ")[0] for text in tab.each("option", "element.text")].index(
            label
        )
        choose = "element.dispatchEvent(new Event('input', {bubbles: true}))"
        tab.each("select", f"(element.selectedIndex = {index}, {choose})")
        cells = "element.cells[0].textContent + element.cells[1].textContent"
        return [each for each in tab.each("tbody tr", f"element.offsetHeight && {cells}") if each]

    assert shown("missed", "all") == ["1missed", "2missed"]
    assert shown("missed", "B") == ["2missed"]
    assert shown("", "B") == ["1label", "2missed"]
    assert shown("", MARKUP) == ["1missed"]
    assert tab.each("h1, output", "element.textContent") == [MARKUP, "1 shown"]
