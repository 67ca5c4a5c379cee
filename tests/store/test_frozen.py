"""Files that earlier releases wrote. They are never rewritten: the code must go on reading them."""

import dataclasses
import json
import pickle
import shutil

import pytest

import seqlabel
from seqlabel.errors import OptionError
from seqlabel.store import recipe
from seqlabel.store.archive import Archive
from seqlabel.training.replaced import as_begun
from tests.frozen import FROZEN

WORDS = FROZEN / "words-1.safetensors"
RUNS = FROZEN / "runs"


@pytest.mark.parametrize("path", sorted(FROZEN.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_model_predicts_what_it_did(engine, path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    texts, scores = zip(*expected["spans"], strict=True)
    spans = seqlabel.load(path).spans(expected["text"])
    assert tuple(span.text for span in spans) == texts
    if "labels" in expected:
        assert [span.label for span in spans] == expected["labels"]
    assert [span.score for span in spans] == pytest.approx(scores, abs=0.01)
    for grain, words in expected.get("grains", {}).items():
        found = seqlabel.load(path).with_options(grain=grain).split(expected["text"])
        assert found == [text for text, _ in words]


def test_models_of_whole_texts_answer_as_they_did():
    folder = FROZEN / "texts"
    expected = json.loads((folder / "answers-1.json").read_text(encoding="utf-8"))
    classifier, ranker, translator = (
        seqlabel.load(folder / f"{name}-1.safetensors") for name in expected
    )
    (text, probabilities), (query, vector), (source, target) = expected.values()
    assert classifier.classify(text).probabilities == pytest.approx(probabilities, abs=1e-4)
    assert ranker.encode(query).tolist() == pytest.approx(vector, abs=1e-4)
    assert translator.translate(source) == target


def test_a_pickled_model_keeps_its_weights_and_its_user_words():
    model = pickle.loads((FROZEN / "words-1.pickle").read_bytes())
    text = "我们在北京的图书馆"
    expected = seqlabel.load(WORDS, user_words=["在北"], preferred_words=["图书馆"])
    assert "在北" in model.split(text)
    assert model.spans(text) == expected.spans(text)
    assert model.with_options(user_words=["京的"]).split(text).count("京的") == 1


@pytest.fixture
def later_release(monkeypatch):
    """One whose recipes have a further option."""
    training = dataclasses.make_dataclass(
        "Training", [("novelty", int, 0)], bases=(recipe.Training,), frozen=True
    )
    monkeypatch.setattr(recipe, "Training", training)


@pytest.mark.parametrize(("name", "init"), [("words-1", None), ("words-init-1", WORDS)])
def test_a_checkpoint_resumes_with_its_recipe(later_release, tmp_path, capsys, name, init):
    shutil.copy(FROZEN / f"{name}.ckpt", tmp_path / "model.checkpoint")
    corpus, output = FROZEN / "words.txt", tmp_path / "model"
    model = seqlabel.train(
        FROZEN / "words.toml", train=corpus, output=output, init=init, resume=True, progress=True
    )
    assert [line[:9] for line in capsys.readouterr().err.splitlines() if "loss" in line] == [
        "epoch 3/3"
    ]
    assert seqlabel.evaluate(model, corpus)["f1"] > 95


def test_resuming_reads_the_checkpoints_arrays_once(tmp_path, monkeypatch):
    kinds, read = [], Archive.read
    monkeypatch.setattr(Archive, "read", lambda path, kind: kinds.append(kind) or read(path, kind))
    shutil.copy(FROZEN / "words-1.ckpt", tmp_path / "model.checkpoint")
    corpus, output = FROZEN / "words.txt", tmp_path / "model"
    seqlabel.train(FROZEN / "words.toml", train=corpus, output=output, resume=True)
    assert kinds.count("checkpoint") == 1


def resume(name, folder, **changes):
    """Go on with a run that stopped after its first epoch. Return its last loss, and that of
    the same run unbroken in the release that began it."""
    run = json.loads((RUNS / f"{name}.json").read_text(encoding="utf-8"))
    shutil.copy(RUNS / f"{name}.ckpt", folder / "model.checkpoint")
    seqlabel.train(
        run["recipe"],
        train=[RUNS / each for each in run["train"]],
        settings=run["settings"] | changes,
        output=folder / "model",
        resume=True,
        device="cpu",
    )
    last = (folder / "model.curve.jsonl").read_text(encoding="utf-8").splitlines()[-1]
    return json.loads(last)["loss"], run["loss"]


@pytest.mark.parametrize("name", ["sentences-1", "pos-1", "entities-bundled-1"])
def test_a_bundled_recipe_resumes_as_if_it_had_never_stopped(tmp_path, name):
    """The splitter has augmentation and weak labels; the taggers' segmenters have been replaced."""
    loss, unbroken = resume(name, tmp_path)
    assert loss == pytest.approx(unbroken, rel=1e-3)


def test_a_run_that_reads_a_segmenters_words_needs_that_very_segmenter(tmp_path):
    with pytest.raises(OptionError, match="another segmenter"):
        resume("entities-1", tmp_path, segmenter=str(FROZEN / "words-2.safetensors"))
    loss, unbroken = resume("entities-1", tmp_path, segmenter=str(WORDS))
    assert loss == pytest.approx(unbroken, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "fingerprint"),
    [
        ("zh-words", "7c8450cc5a0ed73f6928ab8063dae405f8c7638c5d53a04c6d6076080e142f5c"),
        ("zh-words-open", "21d8f4bce550cdc640bb9f50c3c975053288c44869704d0b3220398b596ecec3"),
        ("sentences", "51cff5e4bdacce05a77dc155ce7faf78733fe4b6811ba4b9ce3eb6970b69e0c8"),
        ("sentences-open", "adef3bb747968743e12ad6dd20fcde8c428587185baa1d321748369f60e52d68"),
        ("en-entities", "7c792d4ce91a3e31b05cdcd1e5d092e25abc6e7faf3dd3b7f3d6213284a9770c"),
        ("en-pos", "8d899921a9b25e93ce6acfa9835483b0767eb36ed1dfa4ec1dada16c1957372b"),
        ("en-roles", "82023467be1de3ba85f7e73c3673d16e17ad4c097137bb856cfeb6c07e880b12"),
        ("zh-entities", "ff0a729ad8be609e236e6d9da2db3100817372d282109af848f992142c916763"),
        ("zh-pos", "329ea0985bd6e12c0905fa2961d671369c9cb299585393376928582c4efdffdd"),
        ("zh-roles", "7e13651d3ac79b733ed78f5468906b46a5f8fc1fa36a74e88e6b08cfec9cf86c"),
    ],
)
def test_each_replaced_model_of_the_first_release_is_kept(name, fingerprint):
    assert as_begun(seqlabel.load(name).data, fingerprint).fingerprint() == fingerprint
    other = seqlabel.load(WORDS).data
    assert as_begun(other, fingerprint) is other


def test_a_teachers_corpus_is_not_labelled_again(later_release, tmp_path, capsys):
    for path in (FROZEN / "labelled").iterdir():
        shutil.copy(path, tmp_path)
    seqlabel.distill(
        FROZEN / "words.toml",
        teacher=seqlabel.load(WORDS, user_words=["图书馆"]),
        raw=tmp_path / "raw.txt",
        labelled=tmp_path / "words-1.txt",
        output=tmp_path / "student",
        progress=True,
    )
    assert "has 3 of 3 texts already" in capsys.readouterr().err


def test_rounded_vectors_keep_their_values():
    vectors = seqlabel.load_vectors(FROZEN / "rounded-2.vectors")
    assert (vectors.names, vectors.matrix.tolist()) == (("a", "b"), [[0.25, -1], [0, 31.75]])


def test_vectors_spell_words_as_they_did():
    vectors = seqlabel.load_vectors(FROZEN / "subwords-1.vectors")
    expected = json.loads((FROZEN / "subwords-1.json").read_text(encoding="utf-8"))
    for word, vector in expected.items():
        assert vectors[word].tolist() == pytest.approx(vector, abs=1e-6)


def test_a_study_goes_on_from_its_stored_runs(tmp_path):
    """Its model has a shuffled table of radicals, and keeps the scripts apart."""
    shutil.copytree(FROZEN / "study-1" / "runs", tmp_path / "runs")
    tests = dict.fromkeys(["words", "new"], FROZEN / "words.txt")
    results = seqlabel.study(FROZEN / "study-1" / "study.toml", test=tests, output=tmp_path)
    assert [row["f1"] for row in results.runs] == pytest.approx([98.2558] * 2, abs=1e-3)
    assert len(list((tmp_path / "runs").iterdir())) == 2
