import lzma

import pytest

import seqlabel
from seqlabel.corpus.downloads.catalogue import CATALOGUE
from seqlabel.corpus.downloads.entries import StandIn
from seqlabel.corpus.downloads.folder import splits_of
from tests import toy
from tests.corpus.downloads.corpus import TEST, TRAIN, entry, file

WORDS = "我们\n".encode()
CONTENTS = {"train.txt": TRAIN, "other.txt": TRAIN, "test.txt": TEST, "words.txt": WORDS}
QUICK = [f"--set={key}={value}".lower() for key, value in toy.QUICK.items()]
OURS = ["--set=card.terms=Ours.", "--data-terms=open"]


@pytest.fixture
def keep(data, monkeypatch, tmp_path):
    """Puts files of the corpus in its folder, compressed as the benchmarks' are."""
    train, other, test, words = (file(*each) for each in CONTENTS.items())
    files = {"train": train, "test": test, "vocabulary": words}
    monkeypatch.setitem(
        CATALOGUE, "toy", entry(files, stand_in=StandIn(other, "a near copy"), use="research")
    )
    monkeypatch.chdir(tmp_path)
    (data / "toy").mkdir(parents=True)

    def keep(*names):
        for name in names:
            (data / f"toy/{name}.xz").write_bytes(lzma.compress(CONTENTS[name], preset=0))

    return keep


def test_one_line_trains_names_its_file_and_scores_the_test_set(command, keep, data):
    keep("other.txt", "test.txt", "words.txt")
    out, err = command("train", "words-closed", "--corpus", "toy", *QUICK, *OURS)
    model = seqlabel.load("words-closed-toy.safetensors")
    scores = seqlabel.evaluate(model, data / "toy/test.txt.xz", vocabulary=["我们"])
    assert out.split() == [each for name in scores for each in (name, f"{scores[name]:.2f}")]
    assert "other.txt.xz (not the official one: a near copy)\ntest file: " in err
    assert model.card["terms"] == "Research use only, because of toy. Ours."
    assert model.card["sources"][0]["licence"] == "Tests only. Tell no one."
    assert f"terms: {model.card['terms']}\n" in err


def test_the_official_file_comes_before_its_stand_in(keep):
    keep(*CONTENTS)
    splits = splits_of(CATALOGUE["toy"])
    assert (splits.train.name, splits.is_official) == ("train.txt.xz", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("words-fast --corpus toy", "lacks train.txt, words.txt. Run: seqlabel data get toy"),
        ("words-fast --corpus pk", "Did you mean 'pku'"),
        ("entities-fast --corpus toy", "is for words, and the recipe is for entities"),
        ("entities-fast --corpus uner-en-ewt", "comes without a training file"),
        ("words-fast --corpus toy --train a", "Leave out --train"),
        ("words-fast --train a", "expected --train FILE and --output MODEL"),
    ],
)
def test_a_mistake_is_named_before_training(command, keep, arguments, message):
    keep("test.txt")
    with pytest.raises(seqlabel.SeqlabelError, match=message):
        command("train", *arguments.split())


def test_the_model_never_replaces_the_test_file(command, keep, data):
    keep(*CONTENTS)
    with pytest.raises(seqlabel.OutputError, match="is also an input"):
        command("train", "words-fast", "--corpus", "toy", "-o", data / "toy/test.txt.xz")
