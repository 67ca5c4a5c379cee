"""A model that is saved with its word lists."""

import dataclasses
import pickle

import numpy as np
import pytest

import seqlabel
from seqlabel.compat import jieba
from seqlabel.store import archive
from tests import toy
from tests.frozen import FROZEN

TEXT = "我们在北京的图书馆"
WORDS, WITH_LISTS = FROZEN / "words-1.safetensors", FROZEN / "words-2.safetensors"


def test_lists_are_stored_only_when_asked_and_then_stay(tmp_path, write):
    preferred = write("京的图 30 nz\n")
    model = seqlabel.load(WORDS, user_words=["在北"], preferred_words=preferred)
    model.save(path := tmp_path / "model")
    assert seqlabel.load(path).spans(TEXT) == seqlabel.load(WORDS).spans(TEXT) != model.spans(TEXT)
    model.save(path, with_lists=True)
    seqlabel.load(path).save(path)
    for each in (seqlabel.load(path), pickle.loads(pickle.dumps(seqlabel.load(path)))):
        assert (each.overrides, each.spans(TEXT)) == (model.overrides, model.spans(TEXT))
    assert "在北" not in seqlabel.load(path, user_words=[]).split(TEXT)


def test_a_splitter_keeps_its_abbreviations(tmp_path):
    plain, text = seqlabel.load("sentences"), "We left the house. It was late."
    plain.with_options(abbreviations=["house."]).save(tmp_path / "model", with_lists=True)
    assert seqlabel.load(tmp_path / "model").split(text) == [text] != plain.split(text)


def test_a_release_that_reads_format_1_refuses_only_a_model_with_lists(monkeypatch, tmp_path):
    monkeypatch.setitem(archive.FORMATS, "model", 1)
    seqlabel.load(WORDS).save(tmp_path / "model", with_lists=True)
    seqlabel.load(tmp_path / "model")
    with pytest.raises(seqlabel.ModelError, match=r"format 2.*Upgrade"):
        seqlabel.load(WITH_LISTS)


@pytest.mark.parametrize("lists", [b'{"device": []}', b'{"user_words": [[1]]}', b"{"])
def test_a_list_that_is_none_is_damage(tmp_path, lists):
    stored = archive.Archive.read(WITH_LISTS, "model")
    arrays = {**stored.arrays, "lists": np.frombuffer(lists, np.uint8)}
    dataclasses.replace(stored, arrays=arrays).write(tmp_path / "model")
    with pytest.raises(seqlabel.ModelError, match="damaged"):
        seqlabel.load(tmp_path / "model")


def test_the_jieba_layer_and_further_training_keep_the_lists():
    tokenizer = jieba.Tokenizer()
    tokenizer.set_model(WITH_LISTS)
    assert "在北" in tokenizer.lcut(TEXT)
    recipe, corpus = FROZEN / "words.toml", FROZEN / "words.txt"
    assert "在北" in seqlabel.train(recipe, train=corpus, init=WITH_LISTS).split(TEXT)


def test_a_teacher_labels_with_the_lists_and_its_student_keeps_them(tmp_path, write):
    raw, output = write(f"{TEXT}\n" * 30), tmp_path / "student"
    seqlabel.distill(
        teacher=WORDS, raw=raw, output=output, user_words=iter(["在北", "海公"]), settings=toy.QUICK
    )
    assert "|在北|" in (tmp_path / "student.labelled.txt").read_text("utf-8").replace("-", "")
    student = seqlabel.load(output)
    assert "continued_from" in student.card
    assert "海公" in student.split("上海公园")
    with pytest.raises(seqlabel.OptionError, match="a student with a lexicon"):
        seqlabel.distill(
            "words-crf", teacher=WORDS, raw=raw, output=output, preferred_words=["京的"]
        )


def test_adapting_a_model_labels_each_of_its_grains(tmp_path, write):
    fine = toy.sentences(100, seed=0)
    coarse = [["".join(words[:2]), *words[2:]] for words in fine]
    corpora = {"a": toy.write(tmp_path / "a", fine), "b": toy.write(tmp_path / "b", coarse)}
    teacher = seqlabel.train("words-closed", train=corpora, settings=toy.QUICK)
    raw = write("\n".join(texts := list(map("".join, fine))))
    student = seqlabel.distill(teacher=teacher, raw=raw, output=tmp_path / "student")
    assert (tmp_path / "student.labelled.txt.b").exists()
    for grain in corpora:
        ours, theirs = (each.with_options(grain=grain) for each in (student, teacher))
        assert sum(ours.split(text) == theirs.split(text) for text in texts) > 80
