import contextlib
import csv
import io
import subprocess
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel import InputError, InputWarning
from seqlabel.compat import jieba
from seqlabel.compat.jieba import files
from seqlabel.corpus.wordlist import Entry, read_entries
from tests.cli.running import COMMAND

pytestmark = pytest.mark.filterwarnings("error::seqlabel.InputWarning")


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
        ("和服,10,n", Entry("和服", 10, "n")),
        ("和服, 10, n", Entry("和服", 10, "n")),
        ("和服，10，n", Entry("和服", 10, "n")),
        ("和服;10;n", Entry("和服", 10, "n")),
        ("和服,", Entry("和服")),
        ('"和服"', Entry("和服")),
        ('"和服"\t10', Entry("和服", 10)),
        ('"pixel 8"', Entry("pixel 8")),
        ("pixel 8\t", Entry("pixel 8")),
        ("iPhone 15 1", Entry("iPhone 15", 1)),
        ("和服 # kimono, a robe", Entry("和服")),
        ("Hbf. # station", Entry("Hbf.")),
        ("和服 0.5", Entry("和服")),
        ("和服 0,5", Entry("和服")),
        ("和服\t1,000", Entry("和服", 1000)),
        ("和服\t1 000\tn", Entry("和服", 1000, "n")),
        ("和服\t5\t100", Entry("和服", 5)),
        ("和服,2.50E+03,n", Entry("和服", 2500, "n")),
        ("和服,１０", Entry("和服", 10)),
        ("和服 NN", Entry("和服", None, "NN")),
        ("和服 n 10", Entry("和服", 10, "n")),
        ("和服 n 10 v 3", Entry("和服", 10, "n")),
        ("和服/n", Entry("和服", None, "n")),
        ("# 3 x", Entry("#", 3, "x")),
        *[(word, Entry(word)) for word in ("1,000", "C#", "km/h", "AC/DC", "2,4-D", "Web 2.0")],
        *[(word, Entry(word)) for word in ("Windows NT", "et al.", "#话题#", "#", ",", '"')],
        ("和服,10,word", Entry("和服", 10, "word")),
    ],
)
def test_a_line_of_a_file(write, line, expected):
    assert list(read_entries(write(f"\n{line}\r\n"))) == [expected]
    among_others = list(read_entries(write(f"甲乙\n{line}\n丙丁\n")))
    assert among_others == [Entry("甲乙"), expected, Entry("丙丁")]


@pytest.mark.parametrize(
    ("line", "expected", "reading"),
    [
        ("pixel 8", Entry("pixel", 8), "the word 'pixel' with the frequency 8"),
        ("Hbf.,station", Entry("Hbf."), "the word 'Hbf.'"),
        ("Hbf. = station", Entry("Hbf."), "the word 'Hbf.'"),
        *[
            (word, Entry(word), "one word")
            for word in ("工业 4.0", "iPhone 15 Pro", "维生素 C", "元/kg", "Washington, D.C.")
        ],
    ],
)
def test_an_ambiguous_line_is_named(write, line, expected, reading):
    for before in ("", "甲乙\n丙丁\n"):
        with pytest.warns(InputWarning) as caught:
            *_, entry = read_entries(write(f"{before}{line}\n"))
        assert entry[:2] == expected[:2]
        (warning,) = caught
        assert f"line {3 if before else 1}: {line!r} was read as {reading}." in str(warning.message)


def test_many_ambiguous_lines_share_a_warning(write):
    with pytest.warns(InputWarning, match="line 1: .* lines 2, 3, 4 and 1,996 more") as caught:
        list(read_entries(write("pixel 8\n" * 2000)))
    assert len(caught) == 1


@pytest.mark.parametrize(
    "text",
    [
        "和服,10,n\npixel 8,5,nz\n",
        ",word,freq,tag\n0,和服,10,n\n1,pixel 8,5,nz\n",
        ",0,1,2\n0,和服,10.0,n\n1,pixel 8,5.0,nz\n",
        "0\t和服\t10\tn\n1\tpixel 8\t5\tnz\n",
        'My words\n\n词性;词语;备注;词频\nn;和服;"a\nrobe";10\n;;;\nnz;pixel 8;;5\n',
        "sep=|\n# made in 2024, by us\n和服|10|n||\npixel 8|5|nz||\n",
        "1. 和服 10 n\n2. pixel 8 5 nz\n",
        "和服 10 n，\npixel 8 5 nz，\n",
    ],
    ids=range(8),
)
def test_a_list_as_a_program_saves_it(write, text):
    assert list(read_entries(write(text))) == [("和服", 10, "n"), ("pixel 8", 5, "nz")]


def test_a_column_that_says_word_is_no_header(write):
    entries = read_entries(write("词性\t\tword\n和服\t\tword\n"))
    assert [entry.word for entry in entries] == ["词性", "和服"]


def test_a_row_without_a_word_is_named(write):
    with pytest.warns(InputWarning, match="line 3: ',5' has no word"):
        assert list(read_entries(write("word,freq\n和服,1\n,5\n"))) == [Entry("和服", 1)]


@given(
    st.lists(st.text('a8 ,;"/和.', min_size=1).map(str.strip).filter(bool)), st.sampled_from(",;\t")
)
def test_any_word_survives_the_csv_module(write, words, delimiter):
    stream = io.StringIO()
    rows = [("word", "freq"), *((word, 5) for word in words if "//" not in word)]
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    assert [entry[:2] for entry in read_entries(write(stream.getvalue()))] == rows[1:]


def test_every_kind_of_list_is_read_alike(write):
    path = write(",word\n0,和服\n1,Hbf.\n")
    assert "和服" in seqlabel.load("zh-words", user_words=path).split("产品和服务")
    splitter = seqlabel.load("sentences").with_options(abbreviations=path)
    assert len(splitter.split("We met at the Hbf. It was late.")) == 1
    assert files.read_stop_words(path) == {"和服", "Hbf."}
    tokenizer = jieba.Tokenizer()
    assert "Hbf." not in tokenizer.lcut("我在Hbf.等你")
    with open(path, encoding="utf-8") as file:
        tokenizer.load_userdict(file)
    assert "Hbf." in tokenizer.lcut("我在Hbf.等你")


def test_the_command_prints_a_warning_as_one_line(write, toy_model):
    words, text = write("pixel 8\n", "words.txt"), write("", "text.txt")
    command = [*COMMAND, "words", text, "--model", toy_model, "--user-words", words]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert said.startswith(f"seqlabel: warning: {words}, line 1: 'pixel 8' was read as")
    assert said.count("\n") == 1


def test_a_string_of_a_list_is_the_word():
    assert list(read_entries(["iPhone 15", " ", " 好 "])) == [Entry("iPhone 15"), Entry("好")]


@pytest.mark.parametrize(("word", "message"), [(3, "expected a string"), ("长" * 1001, "1,001")])
def test_what_cannot_be_a_word_is_refused(word, message):
    with pytest.raises(InputError, match=f"entry 2: .*{message}"):
        list(read_entries(["好", word]))


@given(st.lists(st.sampled_from([*'和n1 \t\n\n,，;"#/.-', "word", "1. ", "和，\n"])).map("".join))
def test_any_file_gives_words_that_a_model_can_use(write, text):
    with contextlib.suppress(InputError), warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        assert all(word == word.strip() != "" for word, *_ in read_entries(write(text)))
