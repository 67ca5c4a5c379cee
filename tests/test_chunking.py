import itertools
import json
import pickle

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import seqlabel
from seqlabel import OptionError, kernel, passages
from seqlabel.text.outline import Kind, outline
from tests import toy
from tests.cli.running import run
from tests.strategies import documents

CODE = "```py\nx = 1\n\ny = 2. Z\n```"
TABLE = "| a | b |\n|---|---|\n| It is. | We do. |"
CLAUSE_PIECES = [
    *",;:|—–_1é”)，好\n\xa0",
    *["a ", "word ", "longer", ", ", " ", " " * 20] * 4,
    *["\n# ", "\n### ", "\n##  ", " #\n", "\n===\n"],
]
GUIDE = f"""# Guide

## Install

Get the package. It is small.

Then run it. Wait a little.
{CODE}

## Use ##
{TABLE}

Notes
=====

That is all.
"""


def texts(*arguments, **options):
    return [each.text for each in passages(*arguments, **options)]


def words(text):
    return len(text.split())


def erratic(text):
    """Neither additive nor monotone, as a tokenizer's count is not."""
    return 2 + len(text) // 3 + sum(map(ord, text)) % 3


@pytest.fixture(params=[len, lambda text: len(text)], ids=["kernel", "python"])
def length(request):
    return request.param


@settings(max_examples=150)
@given(documents, st.integers(12, 90), st.floats(0, 0.95), st.sampled_from([len, words, erratic]))
def test_passages_fit_and_cover_the_text(text, size, share, length):
    overlap = int(size * share)
    found = passages(text, size, overlap=overlap, length=length)
    start, end = -1, 0
    for each in found:
        assert text[each.start : each.end] == each.text == each.text.strip() != ""
        assert length(each.text) <= size
        assert start < each.start
        assert end < each.end
        assert not text[end : each.start].strip()
        assert each.start >= end or length(text[each.start : end]) <= overlap
        start, end = each.start, each.end
    assert not text[end:].strip()


@settings(max_examples=150)
@given(documents, st.integers(12, 90), st.floats(0, 0.95))
def test_the_kernel_packs_as_python_does(native, monkeypatch, text, size, share):
    options = {"overlap": int(size * share)}
    assert passages(text, size, **options) == passages(
        text, size, **options, length=lambda each: len(each)
    )
    expected = outline(text)
    with monkeypatch.context() as patch:
        patch.setattr(kernel, "native", None)
        assert outline(text) == expected


@settings(max_examples=300)
@given(st.lists(st.sampled_from(CLAUSE_PIECES), max_size=60).map("".join), st.integers(1, 40))
def test_the_kernel_cuts_long_sentences_and_reads_headings_as_python_does(native, text, size):
    assert passages(text, size) == passages(text, size, length=lambda each: len(each))


def test_a_word_before_a_long_run_of_spaces_is_whole(length):
    assert [each.text for each in passages("ab" + " " * 40 + "c", 2, length=length)] == ["ab", "c"]


@given(
    st.lists(st.sampled_from(["text", "# A", "B\n---", CODE, TABLE, "a | b\n--|--\n1 | 2", "- c"]))
)
def test_the_outline_is_that_of_markdown_it(parts):
    text = "\n\n".join(parts)
    kinds = {"heading_open": Kind.HEADING, "fence": Kind.CODE, "table_open": Kind.TABLE}
    lines, tokens = text.split("\n"), MarkdownIt().enable("table").parse(text)
    expected = [("\n".join(lines[slice(*t.map)]), kinds[t.type]) for t in tokens if t.type in kinds]
    assert [(text[a:b], kind) for a, b, kind in outline(text) if kind] == expected


def test_cuts_fall_at_headings_and_each_passage_knows_its_own(length):
    assert [(each.text, each.headings) for each in passages(GUIDE, 70, length=length)] == [
        ("# Guide\n\n## Install\n\nGet the package. It is small.", ("Guide", "Install")),
        (f"Then run it. Wait a little.\n{CODE}", ("Guide", "Install")),
        (f"## Use ##\n{TABLE}", ("Guide", "Use")),
        ("Notes\n=====\n\nThat is all.", ("Notes",)),
    ]


def test_rest_headings_nest_in_the_order_of_their_styles():
    text = "---\ntitle: A page\n---\n\n"
    text += "****\nBook\n****\n\nOne\n===\n\nDeep\n^^^^\n\nx\n\nTwo\n===\n\ny"
    found = passages(text.replace("\n", "\r\n"), 54)
    assert [each.headings for each in found] == [(), ("Book", "One", "Deep"), ("Book", "Two")]


@pytest.mark.parametrize("block", [CODE, TABLE])
@pytest.mark.parametrize("before", ["# Title\n", "See this.\n", "# Title\n\nSee this.\n\n"])
@pytest.mark.parametrize("overlap", [0, 20])
def test_code_and_tables_stay_whole_if_they_fit(length, block, before, overlap):
    assert block in texts(f"{before}{block}\nDone.", len(block), overlap=overlap, length=length)


def test_longer_code_and_tables_are_cut_at_lines(length):
    assert texts(CODE, 20, length=length) == ["```py\nx = 1", "y = 2. Z\n```"]
    assert texts(TABLE, 30, length=length) == ["| a | b |\n|---|---|", "| It is. | We do. |"]


def test_a_paragraph_is_cut_only_if_it_is_too_long_or_would_leave_a_heading_alone(length):
    two = "It rained all day. We left the house."
    assert texts(f"Hello.\n\n{two}", 40, length=length) == ["Hello.", two]
    for first in ("# Title", "Hello."):
        size = 40 if first == "# Title" else 30
        assert texts(f"{first}\n\n{two}", size, length=length) == [
            f"{first}\n\nIt rained all day.",
            "We left the house.",
        ]


def test_overlap_is_of_whole_sentences_and_stops_at_a_heading(length):
    text = "We met Tom. We met Ann. We met Bob. We met Sue.\n\n# Next\n\nWe left."
    assert texts(text, 36, overlap=15, length=length) == [
        "We met Tom. We met Ann. We met Bob.",
        "We met Bob. We met Sue.",
        "# Next\n\nWe left.",
    ]
    assert texts("a b c d e f g", 7, overlap=3, length=length) == ["a b c d", "c d e f", "e f g"]


def test_a_long_sentence_is_cut_at_a_clause_and_then_at_a_word(length):
    text = "When it rains, we stay in and read 1,000 very long old books"
    assert texts(text, 26, length=length) == [
        "When it rains,",
        "we stay in and read 1,000",
        "very long old books",
    ]
    assert texts("下雨的时候，我们在图书馆研究生命的起源", 7, length=length) == [
        "下雨的时候，",
        "我们在图书馆",
        "研究生命的起源",
    ]


@given(
    st.lists(
        st.sampled_from(["👩\u200d💻", "🇧🇷", "e\u0301", "한", "\u1100\u1161", "好\ufe0f", "，"])
    ),
    st.integers(3, 9),
)
def test_no_grapheme_is_cut(graphemes, size):
    text = "".join(graphemes)
    pieces = (regex.findall(r"\X", each) for each in texts(text, size))
    assert list(itertools.chain(*pieces)) == regex.findall(r"\X", text)


@pytest.mark.parametrize("unit", ["We met the baker. ", "word ", "a", "# Title\n\nText.\n\n"])
def test_length_is_called_sparingly(unit):
    text, measured = unit * (30_000 // len(unit)), []
    found = passages(text, 50, length=lambda each: measured.append(len(each)) or len(each) // 4)
    assert len(measured) < 10 * len(found)
    assert sum(measured) < 12 * len(text)


def test_no_sentence_that_fits_is_cut():
    text = "\n\n".join(map(" ".join, toy.paragraphs(50, seed=0)))
    ends = {span.end for span in seqlabel.load("sentences").spans(text)}
    for size, length in [(90, len), (300, len), (18, words)]:
        assert {each.end for each in passages(text, size, length=length)} <= ends


@pytest.mark.parametrize(
    ("text", "size", "options", "message"),
    [
        ("a", 0, {}, "size is 0"),
        ("a", 5, {"overlap": 5}, "less than size"),
        ("a", 5, {"overlap": -1}, "overlap is -1"),
        ("ab 👩\u200d💻", 2, {}, "at offset 3, cannot be cut and has the length 3"),
        ("abc", 2, {"length": lambda text: len(text) + 2}, "'a', at offset 0"),
        ("a", 5, {"model": "en-pos"}, "expected a model of sentences"),
    ],
)
def test_errors(text, size, options, message):
    with pytest.raises(OptionError, match=message):
        passages(text, size, **options)


def test_a_passage_is_a_span():
    (found,) = passages(" # A\nb ", 10**30)
    assert isinstance(found, seqlabel.Span)
    assert pickle.loads(pickle.dumps(found)) == found
    assert passages(" \n", 1) == passages("", 1) == []


def test_the_command_cites_each_file(write):
    contents = [GUIDE.replace("\n", "\r\n"), "# 天气\n\n下雨了。" * 9]
    paths = [write(contents[0], "a.md"), write(contents[1].encode("utf-16"), "b.md")]
    output = run("passages", *paths, "--size", 70, "--overlap", 20)
    assert list(map(json.loads, output.splitlines())) == [
        {
            "file": str(path),
            "start": each.start,
            "end": each.end,
            "line": text[: each.start].count("\n") + 1,
            "headings": list(each.headings),
            "text": text[each.start : each.end],
        }
        for path, text in zip(paths, contents, strict=True)
        for each in passages(text, 70, overlap=20)
    ]


def test_the_command_counts_tokens(write):
    tokenizers = pytest.importorskip("tokenizers")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, "?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_truncation(2)
    options = ("--size", 3, "--format", "text", "--tokenizer")
    output = run("passages", *options, write(tokenizer.to_str()), stdin=b"one two three four")
    assert output == "one two three\n\f\nfour\n\f\n"
    assert "Expected a Hugging Face" in run("passages", *options, write("{}"), status=1)
