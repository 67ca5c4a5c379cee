import json
import subprocess

import pytest

import seqlabel
from tests import toy_texts
from tests.cli.running import COMMAND, run


def test_classify_keeps_the_lines(text_model, write):
    model, text = f"--model={text_model('classify-fnn')}", "足球比赛\n\n台风下雨\n"
    lines = run("classify", model, "--top=2", write(text.encode("utf-16"))).splitlines()
    assert [(line.split("\t")[0], line.count("\t")) for line in lines] == [
        ("sport", 3),
        ("", 0),
        ("天气", 3),
    ]
    found = run("classify", model, "--format=jsonl", stdin=text.encode())
    first, blank, _ = map(json.loads, found.splitlines())
    assert (first["label"], len(first["probabilities"]), blank) == ("sport", 3, None)


def test_a_pipe_gets_each_answer_before_its_next_line(text_model):
    command = [*COMMAND, "classify", f"--model={text_model('classify-fnn')}", "--encoding=utf-8"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("股票市场\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"money\t")


def test_evaluate_prints_the_confusion_matrix(text_model, write):
    gold = write("sport\t足球比赛冠军\n天气\t冠军球队比赛\n天气\t台风下雨气温\n")
    assert run("evaluate", text_model("classify-fnn"), gold).splitlines()[-3:] == [
        "gold \\ found  sport  天气",
        "sport             1     0",
        "天气              1     1",
    ]


def test_rank_takes_a_query_or_a_table(text_model):
    model = f"--model={text_model('rank-dnn')}"
    found = run("rank", model, "--query=足球", "--top=1", stdin="银行\n\n足球\n".encode())
    assert found == "足球\t足球\t1.0000\n"
    found = run("rank", model, "--format=jsonl", stdin="足球,银行\n足球,冠军\n".encode())
    assert [json.loads(line)["document"] for line in found.splitlines()] == ["冠军", "银行"]


def test_encode_prints_the_vectors(text_model):
    found = run("encode", "--model", text_model("rank-dnn"), stdin="足球".encode())
    vector = seqlabel.load(text_model("rank-dnn")).encode("足球")
    assert list(map(float, found.split())) == pytest.approx(vector, abs=1e-6)


def test_translate_names_a_line_that_is_too_long(text_model, write):
    model = ("--model", text_model("translate-lstm"))
    options = (*model, "--beam=2", "--ensemble", text_model("translate-attention"))
    assert run("translate", *options, write("red cat\n\nAda sees\n")) == "rouge chat\n\nAdé voit\n"
    assert "line 2: found 1,001" in run("translate", *model, write("a\n" + "a" * 1001), status=1)


def test_check_counts_the_labels(tmp_path):
    rows = [*toy_texts.classify(60, 0), ("sprot", "足球比赛的冠军")]
    (report,) = json.loads(run("check", toy_texts.write(tmp_path / "a.tsv", rows), "--json"))
    assert report["counts"]["labels"] == 4
    assert report["warnings"][0].startswith("line 61: a label that no other row has")


def test_fields_choose_the_columns(text_model, write):
    path = write("a,b,c\nx,足球比赛,sport\n")
    shown = run("check", path, "--task=classification", "--fields=c,b")
    assert "the label 'sport' and the text '足球比赛'" in shown
    assert "100.00" in run("evaluate", text_model("classify-fnn"), path, "--fields=c, b")


def test_a_model_is_sent_to_its_own_command(text_model, write):
    model = f"--model={text_model('classify-fnn')}"
    assert "Use `seqlabel classify`" in run("words", model, status=1)
    assert "not ranking. Use `seqlabel classify`" in run("encode", model, status=1)
    assert "finds no spans" in run("view", model, "--gold", write("a\tb\n"), status=1)
