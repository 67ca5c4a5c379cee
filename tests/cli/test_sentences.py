import json

import conllu
import pytest

import seqlabel
from seqlabel.cli import sentences
from seqlabel.corpus import chunks
from seqlabel.corpus.snippets import paragraphs_of, read_snippets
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
    assert [each.sentences for each in paragraphs_of(read_snippets(conll).sentences)] == [
        ["It rained all day.", "We left."],
        ["下雨了。", "走吧。"],
    ]


def test_jsonl_gives_offsets_into_each_file(write):
    texts = ["  One.  \r\n\r\nIt rained\r\nall day. We left.\r\n", "😀 Hi.\r\r\ufeff下雨了。走吧。"]
    paths = [write(b"\xef\xbb\xbf" + texts[0].encode(), "a.txt"), write(texts[1], "b.txt")]
    records = list(map(json.loads, run("sentences", *paths, "--format", "jsonl").splitlines()))
    assert records[0]["text"] == "  One.  "
    assert [record["file"] for record in records] == [str(paths[0])] * 2 + [str(paths[1])] * 2
    cited = [
        texts[record["file"].endswith("b.txt")][span["file_start"] : span["file_end"]]
        for record in records
        for span in record["spans"]
    ]
    assert cited[:3] == ["One.", "It rained\r\nall day.", "We left."]
    assert cited[-2:] == ["下雨了。", "走吧。"]


def test_the_command_gives_the_librarys_answer(write, monkeypatch, capfd):
    """Also for code with blank lines, and for an endless paragraph, which goes on in parts."""
    monkeypatch.setattr(sentences, "LONG", 2000)
    monkeypatch.setattr(chunks, "CHUNK", 500)
    endless = "\r\n".join(map(" ".join, toy.paragraphs(300, seed=0)))
    text = f"Run it:\n```\na = 1. B\n\nb = 2\n```\n{endless}\n\n```\nnever closed.\n\nThe end."
    sentences.sentences([str(write(text))], format="jsonl")
    records = list(map(json.loads, capfd.readouterr().out.splitlines()))
    assert max(len(record["text"]) for record in records) < 5000 < len(text) / 5
    found = [(s["file_start"], s["file_end"]) for record in records for s in record["spans"]]
    assert found == [(span.start, span.end) for span in seqlabel.load("sentences").spans(text)]


def test_a_bad_byte_is_reported_with_its_line(write):
    path = write(b"One.\r\nTwo.\rThree \xff.")
    assert "line 3: found bytes" in run("sentences", path, "--encoding", "utf-8", status=1)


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
