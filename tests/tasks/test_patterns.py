import pickle
import re

import pytest

import seqlabel


@pytest.fixture(scope="module")
def model(toy_model):
    return seqlabel.load(toy_model)


@pytest.mark.parametrize(
    ("patterns", "text", "whole"),
    [
        (["#[^#]+#"], "我们#北京 天气#很好", ["#北京 天气#"]),
        ("《.+?》", "看见《研究生命》和《书》", ["《研究生命》", "《书》"]),
        ([re.compile(r"no\. \d+", re.IGNORECASE)], "书No. 12很好", ["No. 12"]),
        ([r"\s*们在\s*"], "我 们在 北京", ["们在"]),
        (["们在北", "北京大"], "我们在北京大学", ["们在北"]),
    ],
)
def test_a_match_is_one_word(model, patterns, text, whole):
    found = pickle.loads(pickle.dumps(model.with_options(patterns=patterns))).split(text)
    assert set(whole) <= set(found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_a_match_splits_no_protected_run_and_an_empty_one_changes_nothing(model):
    text = "我们在GPU和1234"
    assert model.with_options(patterns=["GP", r"\d{3}", "x*"]).split(text) == model.split(text)


def test_no_match_runs_from_one_text_into_the_next(model):
    protecting = model.with_options(patterns=["(?s)#.+#", "^我们在"])
    texts = ["北京#大学", "我们在#书"]
    assert list(protecting.pipe(texts)) == [protecting.spans(text) for text in texts]
    assert protecting.table(texts).end.tolist() == [
        span.end for text in texts for span in protecting.spans(text)
    ]


@pytest.mark.parametrize("pattern", ["C++(", b"a", 3])
def test_a_bad_pattern_is_named(model, pattern):
    with pytest.raises(seqlabel.OptionError, match="not a regular expression"):
        model.with_options(patterns=[pattern])
