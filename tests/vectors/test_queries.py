"""Neighbours and scores, against gensim's."""

import itertools

import numpy as np
import pytest
from gensim.models import KeyedVectors

import seqlabel
from seqlabel import InputError, InputWarning, OptionError, OutputError, Vectors
from seqlabel.vectors import plot

NAMES = [*"abcdefghij", "A", "B", "北京"]


@pytest.fixture
def pair():
    ours = Vectors(NAMES, np.random.default_rng(1).normal(size=(len(NAMES), 3)))
    theirs = KeyedVectors(3)
    theirs.add_vectors(NAMES, ours.matrix.copy())
    return ours, theirs


def test_neighbours_and_analogies(pair):
    ours, theirs = pair
    for found, expected in (
        (ours.neighbours("北京", 4), theirs.most_similar("北京", topn=4)),
        (ours.analogy("a", "b", "c", 3), theirs.most_similar(["b", "c"], ["a"], topn=3)),
    ):
        assert dict(found) == pytest.approx(dict(expected), abs=1e-6)
        assert list(dict(found)) == list(dict(expected))
    assert (ours["C"].tolist(), "z" in ours) == (ours["c"].tolist(), False)
    with pytest.raises(OptionError, match=r"^there is no vector for 'z'"):
        ours.neighbours("z")


def test_analogy_accuracy(pair, write):
    ours, theirs = pair
    lines = [" ".join(words) for words in itertools.permutations("abCdefz", 4)]
    path = write("\n".join([": family", *lines[:500], ": gram1-plural", *lines[500:]]))
    accuracy, sections = theirs.evaluate_word_analogies(str(path))
    shares = [len(each["correct"]) / len(each["correct"] + each["incorrect"]) for each in sections]
    expected = {
        "accuracy": accuracy,
        "semantic": shares[0],
        "syntactic": shares[1],
        "coverage": 3 / 7,
    }
    assert accuracy > 0
    assert ours.score_analogies(path) == pytest.approx({k: 100 * v for k, v in expected.items()})


def test_similarity_with_ties(pair, write):
    ours, theirs = pair
    pairs = itertools.combinations("cdefgz", 2)
    text = "".join(f"{a}\t{b}\t{index % 4}\n" for index, (a, b) in enumerate(pairs))
    pearson, spearman, unknown = theirs.evaluate_word_pairs(str(write(text)))
    expected = {"spearman": spearman[0], "pearson": pearson[0], "coverage": 100 - unknown}
    for variant in (
        text,
        "Word 1,Word 2,Human (mean)\n" + text.replace("\t", ","),
        text.replace("\t", " "),
        "".join('"{}";"{}";"{}"\n'.format(*line.split()) for line in text.splitlines()),
    ):
        assert ours.score_similarity(write(variant)) == pytest.approx(expected, abs=1e-5)


def test_bad_lines_are_named(pair, write):
    with pytest.raises(InputError, match="line 2: found 'a b c'; expected four"):
        pair[0].score_analogies(write(": x\na b c"))
    with pytest.raises(InputError, match="line 2: found 'a b c'; expected two words and a score"):
        pair[0].score_similarity(write("a b 1\na b c"))


@pytest.mark.filterwarnings("error::seqlabel.InputWarning")
@pytest.mark.parametrize(
    "text",
    [
        "sep=,\na,b,8.5\na,c,1\nb,d,3\n",
        "a,b,8.5,\n,,,\na,c,1,\nb,d,3,\n",
        "a;b;8,5\na;c;1\nb;d;3\n",
        "a\tb\t8,5\na\tc\t1\nb\td\t3\n",
        "a b 8,5\na c 1\nb d 3\n",
        'a,b,"8,5"\na,c,1\nb,d,3\n',
        "a,b,8.5,sure\na,c,1,\nb,d,3,unsure\n",
        "a\tb\tN\t8.5\na\tc\tV\t1\nb\td\tN\t3\n",
        "Our pairs\n\nscore,sd,word2,word1\n8.5,1,b,a\n1,1,c,a\n3,2,d,b\n",
        ",0,1,2\n0,a,b,8.5\n1,a,c,1\n2,b,d,3\n",
        "# 3 pairs of 2024\na b 8.5\na c 1\n# b c 2\nb d 3\n",
    ],
    ids=range(11),
)
def test_pairs_as_a_spreadsheet_saves_them(pair, write, text):
    expected = pair[0].score_similarity(write("a b 8.5\na c 1\nb d 3\n"))
    assert pair[0].score_similarity(write(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,8,5\na,c,1\nb,d,3\n", "line 1: 8,5 was read as one number"),
        ("a,b,8.5,2\na,c,1,9\nb,d,3,1\n", "line 1: the first of several numbers, 8.5,"),
        ("links,rechts,Wert\na,b,8.5\na,c,1\nb,d,3\n", "line 1: .* as a title or header"),
    ],
)
def test_ambiguous_pairs_are_named(pair, write, text, message):
    expected = pair[0].score_similarity(write("a b 8.5\na c 1\nb d 3\n"))
    with pytest.warns(InputWarning, match=message):
        assert pair[0].score_similarity(write(text)) == expected


def test_analogies_as_a_spreadsheet_saves_them(pair, write):
    expected = pair[0].score_analogies(write(": gram\na b c d\nb a d e\n"))
    text = "Ours,,,\nword1,word2,word3,word4\n: gram,,,\na,b,c,d\n,,,\nb,a,d,e,\n"
    assert pair[0].score_analogies(write(text)) == expected


def test_a_plot_never_shows_boxes_for_characters(pair, tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    pair[0].plot(tmp_path / "latin.png", ["a", "b", "c"])
    pair[0].plot(tmp_path / "all.svg")
    assert (tmp_path / "latin.png").read_bytes().startswith(b"\x89PNG")
    assert ">北京</text>" in (tmp_path / "all.svg").read_text(encoding="utf-8")
    with pytest.raises(OutputError, match="no font has '京北'"):
        pair[0].plot(tmp_path / "all.png")


@pytest.mark.filterwarnings("error")  # as of a missing glyph
def test_a_plot_finds_an_installed_chinese_font(pair, tmp_path):
    if plot._best_font({"北"}, None)[1]:
        pytest.skip("no Chinese font is installed")
    pair[0].plot(tmp_path / "all.svg")
    assert "</text>" not in (tmp_path / "all.svg").read_text(encoding="utf-8")


def test_the_bundled_vectors_go_by_their_name():
    vectors = seqlabel.load_vectors("zh-chars")
    assert vectors.similarity("三", "四") > vectors.similarity("三", "河") + 0.3


def test_the_english_vectors_tell_kinds_of_words_and_names_apart():
    vectors = seqlabel.load_vectors("en-words")
    kinds = [("Nairobi", "Lisbon"), ("Huawei", "Siemens"), ("Emma", "Priya"), ("ran", "flew")]
    for first, second in kinds:
        others = [word for kind in kinds if first not in kind for word in kind]
        usual = sum(vectors.similarity(first, word) for word in others) / len(others)
        assert vectors.similarity(first, second) > usual + 0.15
