"""What users expect of the bundled Chinese taggers."""

import itertools
import json
from pathlib import Path

import pytest

import seqlabel

FILE = Path(__file__).parents[1] / "data" / "entities-zh.jsonl"
CASES = [*map(json.loads, FILE.read_text(encoding="utf-8").splitlines())]


@pytest.fixture(scope="module")
def entities():
    return seqlabel.load("zh-entities-open")


@pytest.fixture(scope="module")
def pos():
    return seqlabel.load("zh-pos-open")


def labelled(model, text):
    return [[span.text, span.label] for span in model.spans(text)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_entities(entities, case, request):
    if case.get("missed"):
        request.applymarker(pytest.mark.xfail(reason="a known miss", strict=True))
    assert labelled(entities, case["text"]) == case["entities"]


def test_most_people_in_latin_letters_are_found_with_or_without_spaces(entities):
    people = ["Elon Musk", "Sam Altman", "Jensen Huang", "Lisa Su", "Emma Watson", "Jeff Bezos"]
    frames = ["{}昨天到访北京。", "{}对此没有回应。", "我很欣赏{}的做法。", "据说{}要来上海。"]
    right = 0
    for name, frame in itertools.product(people, frames):
        found = labelled(entities, frame.format(name))
        assert labelled(entities, frame.format(f" {name} ")) == found
        right += [name, "PER"] in found
    assert right >= 0.85 * len(people) * len(frames)


def test_software_is_no_company(entities):
    assert labelled(entities, "我用Notion记笔记，用Python写脚本。") == []


@pytest.mark.parametrize(
    "text", ["运行时报错 Cannot find module in the current directory。", "The station was sold."]
)
def test_plain_english_is_no_name(entities, text):
    assert labelled(entities, text) == []


def test_context_tells_a_company_from_a_fruit(entities):
    assert labelled(entities, "苹果昨晚发布了新手机。") == [["苹果", "ORG"]]
    assert labelled(entities, "我今天买了两斤苹果。") == []


def test_jieba_s_tags_keep_names_whole(pos):
    found = dict(
        labelled(pos.with_options(tagset="jieba"), "周恩来在清华大学用Excel，后来去了延安")
    )
    expected = {"周恩来": "nr", "清华大学": "nt", "Excel": "eng", "，": "x", "延安": "ns"}
    assert expected.items() <= found.items()


def test_upos_has_what_no_map_of_tags_can_give(pos):
    assert pos.tag(["他", "可以", "去"]) == ["PRON", "AUX", "VERB"]
    conllu = seqlabel.analyze("他可以去。", terms="open", roles=False).to_conllu()
    assert "\t可以\t_\tAUX\t" in conllu


def test_the_models_of_old_newspapers_know_newer_words():
    words = ["比亚迪", "请", "马克龙", "喝", "拿铁"]
    assert seqlabel.load("zh-pos").tag(words) == ["nz", "v", "nr", "v", "n"]
    found = labelled(seqlabel.load("zh-entities"), "英伟达和软银参与了投资。")
    assert found == [["英伟达", "ORG"], ["软银", "ORG"]]
