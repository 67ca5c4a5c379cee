import pytest

from seqlabel import InputError
from seqlabel.corpus.wordlist import Entry, read_entries


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("云计算", Entry("云计算")),
        ("云计算 5", Entry("云计算", 5)),
        ("云计算 5 n", Entry("云计算", 5, "n")),
        ("凯特琳 nz", Entry("凯特琳", None, "nz")),
        ("云计算\t5\tn ", Entry("云计算", 5, "n")),
        ("云计算\u30005", Entry("云计算", 5)),
        ("C++ 3 nz", Entry("C++", 3, "nz")),
        ("Blue Heron", Entry("Blue Heron")),
        ("Blue Heron 20 nt", Entry("Blue Heron", 20, "nt")),
        ("machine learning", Entry("machine learning")),
        ("easy_install eng", Entry("easy_install", None, "eng")),
        ("云计算 5 n1", Entry("云计算", 5, "n1")),
        ("云计算\t名词\t0.8", Entry("云计算")),
        ("Windows 10 x64", Entry("Windows 10 x64")),
        ("iPhone 15\tnz", Entry("iPhone 15", None, "nz")),
        ("iPhone 15 \t 7 nz", Entry("iPhone 15", 7, "nz")),
        ("和服\t1000\tn\t注释", Entry("和服", 1000, "n")),
        ("和服\t0.8", Entry("和服")),
        ("和服\t5.0\tn", Entry("和服", 5, "n")),
        ("2046", Entry("2046")),
    ],
)
def test_a_line_of_a_file(write, line, expected):
    assert list(read_entries(write(f"\n{line}\r\n"))) == [expected]


def test_a_string_of_a_list_is_the_word():
    assert list(read_entries(["iPhone 15", " ", " 好 "])) == [Entry("iPhone 15"), Entry("好")]


@pytest.mark.parametrize(("word", "message"), [(3, "expected a string"), ("长" * 1001, "1,001")])
def test_what_cannot_be_a_word_is_refused(word, message):
    with pytest.raises(InputError, match=f"entry 2: .*{message}"):
        list(read_entries(["好", word]))
