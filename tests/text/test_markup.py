import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from seqlabel.text import gaps, markup
from seqlabel.text.markup import Marker, sketch_of
from seqlabel.text.units import code_points


def blocks(text, split_lines=False):
    found = markup.blocks(sketch_of(text), split_lines)
    return [("code " if is_code else "") + text[start:end] for start, end, is_code in found]


@pytest.mark.parametrize(
    ("text", "split_lines", "expected"),
    [
        (" a\nb\r\nc\rd \n\t\n e\r\n\r\nf\r\rg\n", False, ["a\nb\r\nc\rd", "e", "f", "g"]),
        (" a\nb \r\n\r\nc", True, ["a", "b", "c"]),
        (" \n\n ", False, []),
        ("a\u2029b\u2028c\u2028\u2028d", False, ["a", "b\u2028c", "d"]),
        (
            "Run:\n  ```sh\n  a\n\n  b\n  ```\nDone",
            False,
            ["Run:", "code ```sh\n  a\n\n  b\n  ```", "Done"],
        ),
        ("````\n```\na\n```\n````", False, ["code ````\n```\na\n```\n````"]),
        ("```\nnever closed\n\na", False, ["```\nnever closed", "a"]),
        ("Foo\n~~~\na\n\nBar\n~~~\nb", False, ["Foo\n~~~\na", "Bar\n~~~\nb"]),
        ("```\na\n```", True, ["```", "a", "```"]),
    ],
)
def test_blocks(text, split_lines, expected):
    assert blocks(text, split_lines) == expected


def test_the_classes_of_older_models_show_no_fence_or_separator():
    classes = gaps.classes_of(code_points("```\na\n\nb\u2029c\n```"))
    assert list(markup.blocks(classes)) == [(0, 5, False), (7, 14, False)]


@given(
    st.lists(st.sampled_from(["text", "", "```py\na\n\nb\n```", "````\n```\n````", "~~~c\n\n~~~"]))
)
def test_fences_are_those_of_commonmark(parts):
    text = "\n".join(parts)
    lines = text.split("\n")
    fences = (token.map for token in MarkdownIt().parse(text) if token.type == "fence")
    expected = ["code " + "\n".join(lines[first:last]) for first, last in fences]
    assert [each for each in blocks(text) if each.startswith("code ")] == expected


_FENCES = ["```py", "```", " ````", "~~~", "~~~c", "``` `", "> ```", ">> ~~~c", "> ~~~"]


@given(st.lists(st.sampled_from(["text", "", "> text", ">", *_FENCES])))
def test_a_finished_block_stays_as_it_is(lines):
    sketch = sketch_of("\n".join(lines))
    whole = list(markup.blocks(sketch))
    for end in range(len(sketch) + 1):
        finished, _ = markup.finished_blocks(sketch[:end], False, is_whole=False)
        assert finished == whole[: len(finished)]


def test_a_fence_that_stays_open_too_long_is_text():
    text = "```\n" + "a\n\n" * markup.MAX_CODE + "```"
    assert not any(block.is_code for block in markup.blocks(sketch_of(text)))


@pytest.mark.parametrize(
    ("marker", "lines"),
    [
        (Marker.HEADING, ["##| Scope", "## 2.1.| Scope", "#|标题"]),
        (Marker.BULLET, ["-| a", "  *| a", "> +| a", "•|a", "- 🎉| a"]),
        (
            Marker.NUMBER,
            ["14.| A", "2.3.| A", "7.)| A", "(3)| A", "三.| 好", "十二、|好", "１．|好"],
        ),
        (Marker.LETTER, ["b)| A", "(c)| A", "D.| A"]),
        (Marker.EMOJI, ["👍🏽| A", "❤️❤️| A"]),
        (Marker.DIRECTIVE, ["..| note:: A"]),
        (Marker.LABEL, ["|Ann Lee: hi", "|小王：你好", "|[ref]: a"]),
        (Marker.RULE, ["|=====", "|--"]),
        (Marker.TABLE, ["|+--+--+"]),
        (Marker.NONE, ["|3.14 is", "|1999. Then", "|-5 is", "|#tag", "|U.S. law", "|http://a"]),
    ],
)
def test_markers(marker, lines):
    for marked in lines:
        sketch = sketch_of(marked.replace("|", ""))
        line = markup.line_of(sketch, 0, len(sketch))
        assert (line.marker, line.body) == (marker, marked.index("|")), marked
