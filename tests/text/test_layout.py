import numpy as np
import pytest
from hypothesis import given
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from seqlabel.features.layout import Layout
from seqlabel.text import layout, markup
from seqlabel.text.normalise import Normaliser
from seqlabel.text.quotations import quotations
from seqlabel.text.screen import Screen
from seqlabel.text.windows import WindowOptions, Windows
from tests import toy
from tests.strategies import structured


@pytest.mark.parametrize(
    "marked",
    [
        "a line| \r\n  and the next|\n好|\n是",
        "met| Ann at| 5 or| (so) , too",
        "at night.|They and os.|Path and| OK!|Then but| ASP.NET,| U.S.A. or a.b",
        "<p>a.</p>|<p>b</p></li>",
    ],
)
def test_unmarked_gaps(marked):
    ends = np.cumsum([len(each) for each in marked.split("|")])[:-1].tolist()
    assert layout.unmarked_gaps(markup.sketch_of(marked.replace("|", ""))) == ends


@given(structured)
def test_facts_have_rows_and_look_no_further_than_a_line(text):
    whole = markup.sketch_of(text)
    for start, end, _ in markup.blocks(whole):
        sketch = whole[start:end] + b" aa" * 100
        for gap in layout.unmarked_gaps(sketch):
            facts = layout.facts_of(sketch, gap)
            assert len(facts) == layout.FACTS
            assert 0 <= min(facts) <= max(facts) < Layout.size
            reach = len(sketch) - len(sketch[gap:].lstrip(b" rn")) + markup.MAX_LINE
            assert layout.facts_of(sketch[:reach] + b"]n|.", gap) == facts


def test_the_screen_is_a_logistic_regression():
    paragraphs = toy.paragraphs(60, seed=0)
    texts = [" ".join(each) for each in paragraphs]
    windows = Windows.of(texts, WindowOptions(at="structure"), Normaliser.keeping_case())
    keys = windows.screen_keys()
    is_end = np.random.default_rng(0).random(len(windows.gaps)) < 0.1 + 0.7 * windows.is_marked
    columns = np.unique(keys)
    table = (keys[:, :, None] == columns).sum(axis=0)
    reference = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(table, is_end)
    ours = expit(Screen.fit(keys, is_end).odds(keys))
    assert ours == pytest.approx(reference.predict_proba(table)[:, 1], abs=0.06)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He said "Go. Now." and (left [at 5])', ['"Go. Now."', "[at 5]", "(left [at 5])"]),
        ("It's the boys' ‘don’t’ and 'no'", ["‘don’t’", "'no'"]),
        ('他说"好。走。"看《是！否》', ['"好。走。"', "《是！否》"]),
        ('1) a 5" nail (stray "b"', ['"b"']),
        ("(" + "a" * 3000 + ")", []),
    ],
)
def test_quotations(text, expected):
    assert [text[a : b + 1] for a, b in quotations(text, 0, len(text))] == expected
