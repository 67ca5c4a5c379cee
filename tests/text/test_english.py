import pytest
from hypothesis import given

from seqlabel.corpus.formats import conllu
from seqlabel.corpus.lines import read_lines
from seqlabel.metrics.segmentation import score_words
from seqlabel.text.english import tokens
from tests.strategies import texts


@pytest.mark.parametrize(
    "expected",
    [
        "I| ca|n't|,| and| they|’ll| know| it|'s| Ann|'s|.",
        "Dr.| Hill| left| the| U.S.| at| 5:30|pm| on| 3/4/2020|.",
        "A| well|-|known| e-mail| from| a.b@example.com| (|see| http://example.com/a?b=1|)|!!",
        "We| can|not| pay| $|1,200.50|--|or| 5|%|...| :)",
        '"|O\'Neil| works| at| AT&T|,| etc|.|"',
        "nai\u0308ve| 👩‍🔬|🇳🇴|🇸🇪| 北京| #tag| @you",
    ],
)
def test_tokens_follow_ud(expected):
    assert tokens(expected.replace("|", "")) == [each.strip() for each in expected.split("|")]


@given(texts)
def test_tokens_cover_all_but_white_space(text):
    found = tokens(text)
    assert "".join(found) == "".join(text.split())
    assert all(found)


def test_tokens_agree_with_ewt(corpora):
    lines = enumerate(read_lines(corpora / "ud-en-ewt/dev.conllu.xz"), 1)
    pairs = [
        ([row.fields[1] for row in conllu.words(rows)], tokens(conllu.comment(comments, "text")))
        for rows, comments in conllu.blocks(lines)
    ]
    assert score_words(pairs, ())["f1"] > 98.5
