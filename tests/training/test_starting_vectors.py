"""Embedders that start from a file of vectors."""

import numpy as np
import pytest

import seqlabel
from seqlabel import OptionError, Vectors
from tests import toy

SEEN, UNSEEN = "北京大学", "鹦鹉"


@pytest.fixture
def file(tmp_path):
    """The unseen characters have the vectors of 北 and 京."""
    names = [*dict.fromkeys("".join(toy.WORDS).replace("书", "")), *UNSEEN, "两个"]
    matrix = np.random.default_rng(0).normal(size=(len(names), 8)).astype(np.float16)
    matrix[-3:-1] = matrix[[names.index("北"), names.index("京")]]
    Vectors(names, matrix).save(tmp_path / "vectors.bin")
    return tmp_path / "vectors.bin"


def train(path, file, name="char", settings=(), **arguments):
    embedders = {name: {"width": 8, "vectors": str(file)}}
    return toy.train(path, {"embedders": embedders, **dict(settings)}, **arguments)


@pytest.mark.parametrize("frozen", [True, False])
def test_only_what_is_seen_and_not_frozen_moves(toy_train, file, frozen):
    given = seqlabel.load_vectors(file)
    model = train(toy_train, file, settings={"embedders.char.frozen": frozen, "training.epochs": 6})
    found = model.vectors()
    assert [np.array_equal(found[each], given[each]) for each in SEEN] == [frozen] * 4
    assert all(np.array_equal(found[each], given[each]) for each in UNSEEN)
    assert found["书"].any()  # which the file lacks
    assert model.split("我们在鹦鹉研究") == ["我们", "在", "鹦鹉", "研究"]


def test_the_coverage_is_reported(toy_train, file, capsys):
    report = train(toy_train, file, settings={"training.holdout": 0}, progress=True).card["vectors"]
    text = "".join(toy_train.read_text(encoding="utf-8").split())
    coverage = 100 - 100 * (text.count("书") + text.count("。")) / len(text)
    assert report["char"]["unseen"] == 2
    assert report["char"]["coverage"] == pytest.approx(coverage, abs=1)  # some marks are swapped
    assert f"cover {report['char']['coverage']:.2f}%" in capsys.readouterr().err


def test_a_model_goes_on_without_the_file(toy_train, file):
    settings = {"embedders.char.frozen": True}
    first = train(toy_train, file, settings=settings)
    file.unlink()
    second = train(toy_train, file, settings=settings, init=first)
    assert np.array_equal(first.vectors().matrix, second.vectors().matrix)


@pytest.mark.parametrize("name", ["token", "word"])
def test_a_splitter_knows_the_words_that_only_its_vectors_do(write, tmp_path, name):
    names = ["Prof", "dr", "we", "they", "she", "the", "baker", "bakers", "today", "hill", "ames"]
    matrix = np.random.default_rng(0).normal(size=(len(names), 8))
    matrix[0] = matrix[1]
    Vectors(names, matrix).save(tmp_path / "words.txt")
    corpus = write("\n\n".join(map("\n".join, toy.paragraphs(100, 0))))
    settings = {f"embedders.{name}.frozen": True, "training.epoch_examples": 0}
    model = train(corpus, tmp_path / "words.txt", name, settings, recipe="sentences-fast")
    known, new, unknown = (
        model.predictor.classifier.boundary_logits(f"We met {x}. Hill.")[1][0]
        for x in ("Dr", "Prof", "Xyz")
    )
    assert known == new != unknown


def test_subwords_keep_the_pieces_that_they_were_learnt_with(toy_train, write, tmp_path):
    text = write("walking talking walked talked 北京 大学\n" * 20)
    settings = {"width": 8, "pieces": 30, "segmenter": "spaces"}
    vectors = seqlabel.pretrain(
        "cbow", unit="subword", train=text, output=tmp_path / "v", settings=settings
    )
    model = train(toy_train, tmp_path / "v", "subword", {"segmenter": "jieba"})
    np.testing.assert_allclose(model.vectors()["stalking"], vectors["stalking"], atol=0.2)
    assert model.data.features["subword"].source == vectors.feature.source


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        (
            "char",
            {"embedders.char.width": 9},
            r"8 wide, but embedders\.char\.width is 9\. Set that to 8",
        ),
        ("ngram", {}, "no vector for anything in the training text"),
        ("lexicon", {}, "have no names"),
        ("char", {"embedders.bigram.frozen": True}, "Name its vectors too"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(toy_train, file, name, settings, message):
    with pytest.raises(OptionError, match=message):
        train(toy_train, file, name, settings)


def test_vectors_of_parts_give_an_embedder_of_wholes_their_means(toy_train, tmp_path):
    settings = {"width": 8, "epochs": 1}
    parts = seqlabel.pretrain(
        "cbow", unit="radical", train=toy_train, output=tmp_path / "v", settings=settings
    )
    model = train(toy_train, tmp_path / "v", settings={"embedders.char.frozen": True})
    np.testing.assert_allclose(model.vectors()["好"], parts["好"], atol=0.01)
    with pytest.raises(OptionError, match="vectors for a radical embedder"):
        train(toy_train, tmp_path / "v", "word")


def test_vectors_that_would_go_unused_are_refused(toy_train, toy_model, file):
    with pytest.raises(OptionError, match="has its own vectors"):
        toy.train(toy_train, {"embedders.char.vectors": file}, init=toy_model)
    settings = {"width": 8, "depth": 2, "epochs": 1}
    seqlabel.pretrain(
        "cbow", unit="radical", train=toy_train, output=file.with_suffix(""), settings=settings
    )
    with pytest.raises(OptionError, match=r"the depth 2\. Set embedders\.radical\.depth"):
        train(toy_train, file.with_suffix(""), "radical")
