"""The commands, run as a user runs them."""

import json
import subprocess

import pytest

import seqlabel
from seqlabel.corpus.segmented import read_segmented
from seqlabel.corpus.writing import on_one_line
from seqlabel.tasks.base.render import InputBatch
from seqlabel.tasks.words.render import as_text
from seqlabel.text.excerpt import unwrapped
from tests import toy
from tests.cli.running import COMMAND, run


def test_words_prints_a_line_for_each_line():
    assert run("words", stdin="我们在北京。\r\n\r\n天气很好".encode("gb18030")) == (
        "我们 在 北京 。\n\n天气 很 好\n"
    )


def test_words_as_jsonl(write, zh_words):
    line = " 我们在\u2028北京"
    (record,) = map(json.loads, run("words", write(line), "--format", "jsonl").splitlines())
    assert record["text"] == line
    assert [seqlabel.Span(**span) for span in record["spans"]] == [
        seqlabel.Span(s.start, s.end, s.text, s.label, round(s.score, 4))
        for s in zh_words.spans(line)
    ]


def test_words_as_conll_reads_back(write, tmp_path):
    path, output = write("我们在New York学习\n\n好\n"), tmp_path / "out.conllu"
    run("words", path, "--format", "conll", "--user-words", write("们在", "user.txt"), "-o", output)
    assert [(each.text, each.segmented) for each in read_segmented(output).sentences] == [
        ("我们在New York学习", "我 们在 New York 学习"),
        ("好", "好"),
    ]


def test_jobs_keep_the_order(write, toy_model):
    path = write("\n".join("".join(words) for words in toy.sentences(10_000, 0)))
    arguments = ("words", path, "--model", toy_model)
    assert run(*arguments, "--jobs", 2) == run(*arguments)


def test_a_file_may_be_segmented_in_place(write):
    path = write("我们在北京\n")
    run("words", path, "-o", path)
    assert path.read_text(encoding="utf-8") == "我们 在 北京\n"


def test_bad_input_leaves_the_output_alone(write):
    output = write("old", "out.txt")
    path = write("天气很好\n".encode() * 9 + b"\xff")
    assert "file.txt, line 10" in run("words", path, "-o", output, status=1)
    assert output.read_text() == "old"


def test_words_answers_at_once_and_stops_quietly_when_nobody_reads():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "words"], **pipes) as process:
        process.stdin.write("我们在北京\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "我们 在 北京\n"
        process.stdout.close()
        process.stdin.write("好\n".encode())
        process.stdin.close()
        assert process.stderr.read() == b""


def test_train_evaluate_and_info(toy_train, toy_test, tmp_path):
    model = tmp_path / "model"
    settings = ["--set", "training.epochs=1", "--set", "objective=crf", "--set", "card.terms=Ours"]
    assert run("train", "words-closed", "--train", toy_train, "--output", model, *settings) == ""
    scores = json.loads(run("evaluate", model, toy_test, "--json"))
    assert scores == seqlabel.evaluate(model, toy_test)
    assert f"f1          {scores['f1']:6.2f}\n" in run("evaluate", model, toy_test)
    assert "terms: Ours\n" in run("info", model)
    assert json.loads(run("info", model, "--json"))["recipe"]["objective"] == {"kind": "crf"}


def test_check_reports_counts_and_overlap(toy_train):
    first, second = json.loads(run("check", toy_train, toy_train, "--json"))
    assert (first["counts"]["sentences"], first["warnings"]) == (300, [])
    assert "also in" in second["warnings"][0]
    assert "(tagged)" in run("check", stdin="我们/r 来/v\n".encode())


def test_info_describes_the_installation():
    assert f"kernel: {seqlabel.kernel.describe()}\n" in run("info")


def test_info_shows_a_recipe_of_the_users(write):
    assert "[embedders.char]" in (text := run("info", "words-fast"))
    assert run("info", write(text, "my.toml")) == text
    assert json.loads(run("info", write(text, "my.txt"), "--json"))["task"] == {"kind": "words"}
    assert "my.toml: unknown key tsak" in run("info", write('tsak = "words"', "my.toml"), status=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("words absent.txt", "absent.txt: No such file"),
        ("words --model zh_words", "Did you mean 'zh-words'"),
        ("words --format json", "Did you mean 'jsonl'"),
        ("words --user-words absent.txt", "absent.txt: No such file"),
        ("words -o absent/out.txt", "folder does not exist"),
        ("evaluate zh-words", "standard input: found no sentence"),
        ("train words-fast --train a --output b --set epochs", "expected KEY=VALUE"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    (line,) = run(*arguments.split(), status=1).splitlines()
    assert message in line


def test_the_kernel_writes_the_lines_that_python_would(engine):
    model = seqlabel.load("zh-words").with_options(user_words=["北\u2028京"])
    texts = ["我们在北\u2028京学习。", "", " \t", "GPT-4o 很好𠮷", "é", "今天\n天气"]
    lines = "".join(as_text(model.predictor, InputBatch(1, texts))).split("\n")
    words = (map(on_one_line, model.split(unwrapped(text))) for text in texts)
    assert lines == [*map(" ".join, words), ""]
