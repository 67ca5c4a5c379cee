import json

import conllu
import pytest

import seqlabel
from seqlabel.cli import sentences
from seqlabel.corpus.passages import paragraphs_of, read_passages
from tests import toy
from tests.cli.running import run

TEXT = "\nIt rained\r\n all day. We left.\n \n\n下雨了。走吧。"


def test_wrapped_chinese_gains_no_space():
    assert run("sentences", stdin="下雨\n了。".encode()) == "下雨了。\n"


def test_a_sentence_a_line_and_a_blank_line_between_paragraphs_and_files(write):
    assert run("sentences", write(TEXT.encode("utf-16")), write("Yes", "other.txt")) == (
        "It rained all day.\nWe left.\n\n下雨了。\n走吧。\n\nYes\n"
    )


def test_the_options(write):
    arguments = ("--split-lines", "--abbreviations", write("day\n"), "--threshold", 0.5)
    assert run("sentences", *arguments, stdin=TEXT.encode()) == (
        "It rained\n\nall day. We left.\n\n下雨了。\n走吧。\n"
    )


def test_jsonl_and_conll(write):
    records = map(json.loads, run("sentences", write(TEXT), "--format", "jsonl").splitlines())
    assert [[r["text"][s["start"] : s["end"]] for s in r["spans"]] for r in records] == [
        ["It rained\n all day.", "We left."],
        ["下雨了。", "走吧。"],
    ]
    conll = write(run("sentences", write(TEXT), "--format", "conll"))
    parsed = conllu.parse(conll.read_text(encoding="utf-8"))
    assert [each.metadata["sent_id"] for each in parsed] == ["1-1", "1-2", "2-1", "2-2"]
    assert [each[-1]["misc"] for each in parsed] == [None, None, {"SpaceAfter": "No"}, None]
    assert [each.sentences for each in paragraphs_of(read_passages(conll).sentences)] == [
        ["It rained all day.", "We left."],
        ["下雨了。", "走吧。"],
    ]


def test_an_endless_paragraph_goes_on_in_parts(monkeypatch):
    monkeypatch.setattr(sentences, "LONG", 2000)
    model = seqlabel.load("sentences")
    lines = " ".join(map(" ".join, toy.paragraphs(300, seed=0))).split()
    parts = list(sentences.parts([*lines, ""], model))
    assert max(map(len, parts)) < 5000 < sum(map(len, parts)) / 5
    assert [part.opens_paragraph for part in parts[:2]] == [True, False]
    assert [each for part in parts for each in model.split(part.text)] == model.split(
        "\n".join(lines)
    )


def test_jobs_keep_the_order(write):
    path = write("\n\n".join(map(" ".join, toy.paragraphs(5000, seed=0))))
    assert run("sentences", path, "--jobs", 2) == run("sentences", path)


def test_evaluate_and_check(write):
    gold = write("Ask Dr. Hill.\nHe knows.\n")
    assert json.loads(run("evaluate", "sentences", gold, "--json", "--beta", 2))["f_beta"] == 100
    assert run("evaluate", "sentences-regex", gold, "--mistakes") == (
        "false  line 1: Ask Dr.▮ Hill. He knows.\n"
    )
    assert json.loads(run("check", gold, "--task", "sentences", "--json"))[0]["counts"] == {
        "sentences": 2,
        "paragraphs": 1,
        "characters": 22,
    }


@pytest.mark.parametrize(("command", "model"), [("words", "sentences"), ("sentences", "zh-words")])
def test_a_model_of_another_task_is_refused(command, model):
    assert f"not {command}" in run(command, "--model", model, status=1)
