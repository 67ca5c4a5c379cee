import pytest

from seqlabel.text import gaps
from seqlabel.text.units import code_points


def read(text):
    codes = code_points(text)
    return codes, gaps.classes_of(codes)


@pytest.mark.parametrize(
    "marked",
    [
        "Dr.| Who?!| Yes...| no…| End.",
        'He said "Go."| (Now.)| Then',
        "It costs 2.75 at example.org, e.g., Inc.'s",
        "Done.[3][citation needed]| Next",
        "Done.| [3]| [4]| Next",
        "It erred.12,13| Next",
        "Yes! 🎉👍🏽| Next 🎉| thing :)| too",
        "Wait . . .| for .NET",
        "**Go.**| \\textbf{Now.}| so.\u200b| 见附件.pdf。|$x$是",
        "He left. ”| Then.| ’Tis",
        "好。|他说：“走！”|走了？！|（真的。）|是",
        "好。”，是7．6吨.|对?|Yes",
        '他说："好。"|她说。|"走。"|是',
    ],
)
def test_where_a_sentence_may_end(marked):
    pieces = marked.split("|")
    expected = [len("".join(pieces[: count + 1])) for count in range(len(pieces) - 1)]
    assert list(gaps.possible_ends(*read("".join(pieces)))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("他说：“是‘好’！”", 3), ('a "b" c "d!"', 8), ("a (b.", 0), ("a (" + "b" * 300 + ".)", 0)],
)
def test_the_opener_of_what_closes(text, expected):
    assert gaps.opener(*read(text), len(text)) == expected


def test_white_space_is_pythons():
    every = "".join(map(chr, range(0x110000)))
    assert [kind in b" rn" for kind in read(every)[1]] == list(map(str.isspace, every))
