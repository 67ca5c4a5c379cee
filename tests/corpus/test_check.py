import pytest

from seqlabel import InputError
from seqlabel.corpus.report import overlap
from seqlabel.corpus.segmented import check_words, read_segmented

GOOD = "我们 今天 在 图书馆 讨论 问题 。\n"


def test_counts_and_conflicts(write):
    report = check_words(read_segmented(write("涨 了 3 . 5 %\n涨 了 3.5%\n")))
    assert report.counts == {
        "sentences": 2,
        "words": 9,
        "distinct_words": 7,
        "characters": 12,
        "conflicts": 3,
    }
    assert [warning[:24] for warning in report.warnings] == ["line 1: the gold disagre"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("天气很好，我们出去玩", "segmented?"),
        ("我/r 来/v", "formats mixed"),
        ("我 \ufffd", "U+FFFD"),
    ],
)
def test_a_doubtful_line_gets_a_warning(write, line, message):
    (warning,) = check_words(read_segmented(write(GOOD * 4 + line))).warnings
    assert warning.startswith("line 5: ")
    assert message in warning


def test_raw_text_is_refused(write):
    with pytest.raises(InputError, match="does not look segmented"):
        check_words(read_segmented(write(GOOD.replace(" ", "") * 3)))


def test_the_digest_follows_the_content_alone(write):
    def digest(content):
        return check_words(read_segmented(write(content))).sha256

    assert digest(GOOD) == digest(GOOD.replace(" ", "\t").encode("utf-16"))
    assert digest(GOOD) != digest(GOOD.replace("图书馆", "图书 馆"))


def test_overlap_leaves_out_short_lines(write):
    first = read_segmented(write(GOOD + "好 。\n"))
    assert overlap(first, read_segmented(write("好 。\n他 来 了\n" + GOOD))) == [3]
