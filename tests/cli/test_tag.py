import json

import conllu
import pytest

import seqlabel
from tests.cli.running import run

ENGLISH = "Barack Obama lives in Paris. She left.\n\nNothing here\n"


def test_text_keeps_the_lines():
    found = run("tag", "--model", "en-entities", stdin=ENGLISH.encode())
    assert found == "[PER Barack Obama] lives in [LOC Paris]. She left.\n\nNothing here\n"
    assert run("tag", "--model=zh-pos", stdin="我们在北京".encode()) == "我们/r 在/p 北京/ns\n"
    assert run("tag", "--model=en-pos", "--tokenised", stdin=b"It's").count("/") == 1


@pytest.mark.parametrize("format", ["jsonl", "conll"])
@pytest.mark.parametrize("model", ["en-entities", "en-pos", "en-roles"])
def test_what_is_written_reads_back_as_gold(write, model, format):
    output = write(run("tag", "--model", model, "--format", format, stdin=ENGLISH.encode()))
    assert seqlabel.evaluate(model, output)["f1"] == 100


def test_without_a_model_every_layer_is_found():
    text = (ENGLISH + "我们在北京。").encode()
    sentences = conllu.parse(run("tag", "--format=conll", "--jobs=2", stdin=text))
    assert [each.metadata["sent_id"] for each in sentences] == ["1-1", "1-2", "3-1", "4-1"]
    assert run("tag", stdin=text).splitlines()[3] == "我们/r 在/p 北京/ns 。/w\t[LOC 北京]"


def test_check_and_evaluate_go_by_label(write):
    path = write("Barack I-PER\nObama I-PER\nvisited O\nParis B-LOC\n\nParis B-LOC\n")
    (report,) = json.loads(run("check", path, "--json"))
    assert (report["scheme"], report["labels"]) == ("BIO", {"LOC": 2, "PER": 1})
    assert report["warnings"][0].startswith("line 1: ")
    rows = [line.split() for line in run("evaluate", "en-entities", path, "--strict").splitlines()]
    assert ["PER", "0.00", "0.00", "0.00"] in rows


def test_a_model_is_sent_to_its_own_command():
    assert "Use `seqlabel words`" in run("tag", "--model=zh-words", status=1)
    assert "Use `seqlabel tag`" in run("words", "--model=zh-pos", status=1)


@pytest.mark.parametrize("command", [["words"], ["tag", "--model", "zh-pos"]], ids=["words", "tag"])
def test_white_space_in_a_user_word_breaks_no_column(write, command):
    words, text = write("北京\u3000大学\n", "words.txt"), write("在北京\u3000大学\n")
    assert "北京 大学\t" in run(*command, text, "--user-words", words, "--format", "conll")
