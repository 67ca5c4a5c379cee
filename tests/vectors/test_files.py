"""Files of vectors, against gensim."""

import gzip
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel import InputError, ModelError, Vectors

NAMES = ["the", "北京", "3", "1.5", "\u3000", "𠮷", "a\xa0b"]
VECTORS = Vectors(NAMES, np.random.default_rng(0).normal(size=(len(NAMES), 5)))


def assert_same(vectors, names=NAMES, matrix=VECTORS.matrix):
    assert list(vectors.names) == list(names)
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, name):
    VECTORS.save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name == "v.bin")
    assert_same(VECTORS, theirs.index_to_key, theirs.vectors)
    theirs.save_word2vec_format(tmp_path / "theirs.gz", binary=name == "v.bin")
    assert_same(seqlabel.load_vectors(tmp_path / "theirs.gz"))


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.safetensors"])
@given(st.integers(1, 9), st.integers(0, 999), st.sampled_from([0, 1e-3, 1]))
def test_what_is_saved_comes_back(tmp_path, name, width, seed, scale):
    matrix = scale * np.random.default_rng(seed).normal(size=(len(NAMES), width)).astype(np.float32)
    Vectors(NAMES, matrix).save(tmp_path / name)
    assert_same(seqlabel.load_vectors(tmp_path / name), NAMES, matrix)
    assert_same(seqlabel.load_vectors(tmp_path / name, limit=2), NAMES[:2], matrix[:2])


@pytest.mark.parametrize(
    "content",
    [
        "the 1 2\n好 -0.5 1e-1\n",  # GloVe
        "2 2\nthe 1 2 \n好 -0.5 1e-1 \n",  # fastText
        "\ufeff2 2\r\n\r\nthe\t1\t2\r\n好  -0.5  1e-1",
        "2 2\nthe 1 2\n好 -0.5 1e-1\n".encode("utf-16"),
        gzip.compress("2 2\nthe 1 2\n好 -0.5 1e-1\n".encode(), mtime=0),  # xdist needs a steady id
    ],
)
def test_text_as_others_write_it(write, content):
    assert_same(
        seqlabel.load_vectors(write(content)), ["the", "好"], np.float32([[1, 2], [-0.5, 0.1]])
    )


def test_binary_that_begins_like_a_line_of_text(write):
    numbers = b"1\n\x80?" + np.float32([2, 3]).tobytes()
    assert_same(
        seqlabel.load_vectors(write(b"1 3\na " + numbers)), ["a"], [np.frombuffer(numbers, "<f4")]
    )


def test_text_may_be_indented_and_a_limit_may_be_vast(write):
    vectors = seqlabel.load_vectors(write("2 2\n 你 1 2\n 好 3 4\n"), limit=10**30)
    assert_same(vectors, ["你", "好"], [[1, 2], [3, 4]])


def test_a_name_of_gloves_may_have_spaces(write, tmp_path):
    vectors = seqlabel.load_vectors(write("a 1 2\n. . . 3 4\n"))
    vectors.save(tmp_path / "v.txt")
    assert (vectors.names[1], seqlabel.load_vectors(tmp_path / "v.txt").names[1]) == (
        ". . .",
        ".▁.▁.",
    )


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.safetensors"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, write, name):
    VECTORS.save(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    # Text that ends within its last number cannot be told from a whole file.
    for length in range(content.rindex(b" ") if name == "v.txt" else len(content) - 1):
        with pytest.raises((InputError, ModelError), match=r"file\.txt"):
            seqlabel.load_vectors(write(content[:length]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 3\na 1 2\nb 1 2\n", "line 2: .* with 2 fields after the first; expected a name and 3"),
        ("a 1 2\nb 0.5 1 2\n", "line 2: .* with 3 fields"),
        ("2 2\na 12 13 14\nb 15 16 17\n", "line 2: .* with 3 fields"),
        ("3 2\na 1 2\n", "found 1 vectors, but line 1 announces 3. The file was cut short"),
        ("a 1 nan\n", "vector 1: 'a' has a value that is not a finite"),
        ("Some words.\n", "expected word2vec's text or binary format"),
        (b"1 1\na " + bytes(12), "more follows the 1 vectors of width 1"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model. Give its .vec"),
    ],
)
def test_what_is_wrong_is_named(write, content, message):
    with pytest.raises(InputError, match=message):
        seqlabel.load_vectors(write(content))


def test_vectors_of_parts_still_spell_once_saved(write, tmp_path):
    text = write("the cat sat on the mat\n" * 9)
    vectors = seqlabel.pretrain("cbow", unit="trigram", train=text, output=tmp_path / "v")
    expected = vectors.matrix[[vectors.names.index(each) for each in ("#ca", "cat")]].mean(axis=0)
    for each in (seqlabel.load_vectors(tmp_path / "v"), pickle.loads(pickle.dumps(vectors))):
        np.testing.assert_allclose(each["Cats"], expected)
        assert each.neighbours("cats", 1)[0][0] == "cat"
        assert "xyz" not in each


def test_a_taggers_vectors_are_its_weights(zh_words):
    vectors, data = zh_words.vectors("bigram"), zh_words.data
    raw = seqlabel.text.units.code_points("北京")
    id = data.bags(data.normaliser.units(raw, np.array([2])))["bigram"].ids[0]
    np.testing.assert_array_equal(vectors["北京"], data.weights["embedders.1.vectors"][id])
    with pytest.raises(seqlabel.OptionError, match="Expected one of: bigram, char"):
        zh_words.vectors("lexicon")


def test_text_keeps_the_names_that_gensim_writes(tmp_path):
    theirs, names = KeyedVectors(5), ["的", "\ufeff", "\ufeff的", "", "\t", "b", "c"]
    theirs.add_vectors(names, VECTORS.matrix)
    theirs.save_word2vec_format(tmp_path / "v.txt")
    assert_same(seqlabel.load_vectors(tmp_path / "v.txt"), names)


def test_word2vec_may_cut_a_name_within_a_character(write):
    cut = ("中" * 40).encode()[:98]
    assert seqlabel.load_vectors(write(b"1 1\n" + cut + b" 0.5 \n")).names == ("中" * 32,)
    with pytest.raises(InputError, match="line 3: its name is not valid"):
        seqlabel.load_vectors(write(b"2 1\n" + cut + b" 0.5\n\xffa 0.5\n"))


def test_our_own_format_is_not_read_packed(tmp_path, write):
    VECTORS.save(tmp_path / "v")
    with pytest.raises(InputError, match="Unpack"):
        seqlabel.load_vectors(write(gzip.compress((tmp_path / "v").read_bytes())))
