"""The user's text stays in its field and on its line, and wrapped paragraphs read as one."""

import json

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel.cli.stream import batches_of
from seqlabel.cli.tag import analysed
from seqlabel.corpus.writing import BREAKS
from seqlabel.loading import shared
from seqlabel.tasks.base.render import InputBatch, InputLine
from tests.cli.running import run
from tests.strategies import texts

WRAPPED = "李明访问了北\n京大学。\n\n\nShe lives in New\nYork.\n"


def analysis(format, line):
    return "".join(analysed((seqlabel.Pipeline(), format), InputLine(1, line)))


def written(model, format, *lines):
    return "".join(model.task.renderer(format)(model.predictor, InputBatch(1, list(lines))))


@pytest.mark.parametrize("space", sorted({*BREAKS} - {"\n", "\r"}), ids=ascii)
def test_no_white_space_in_a_span_adds_a_column_or_a_line(zh_words, space):
    line = f"She lives in New{space}York."
    fields = analysis("text", line).removesuffix("\n").split("\t")
    assert len(fields) == 1 + bool(seqlabel.analyze(line).entities)
    assert all(field.isprintable() for field in fields)
    (record,) = analysis("jsonl", line).splitlines()
    assert json.loads(record)["text"] == line
    rows = analysis("conll", line).splitlines()
    assert {row.count("\t") for row in rows if row[:1].isdigit()} == {9}

    roles = shared("en-roles")
    (frames,) = written(roles, "text", line).splitlines()
    assert frames.count("\t") == len(roles.frames(line)) - 1
    forced = zh_words.with_options(patterns=[f"New{space}York"])
    for lines in ([line], [line, line]):
        assert written(forced, "text", *lines) == "She lives in New York .\n" * len(lines)


def test_a_tab_in_a_name_adds_no_column():
    found = run("tag", stdin=b"She lives in New\tYork.")
    assert found.split("\t")[1:] == ["[LOC New York]\n"]


@given(st.lists(texts.map(lambda text: "".join(text.splitlines())), min_size=2, max_size=5))
def test_a_batch_of_lines_is_written_as_each_is_alone(zh_words, lines):
    expected = "".join(" ".join(zh_words.split(line)) + "\n" for line in lines)
    assert written(zh_words, "text", *lines) == expected


def test_paragraphs_are_read_across_the_chunks_of_a_file(write):
    path = str(write(WRAPPED * 3000 + " \n\nlast"))
    found = [text for batch in batches_of([path, path], None, True) for text in batch.texts]
    expected = [text.strip() for text in (WRAPPED * 3000).split("\n\n\n")]
    assert found == [*expected, "last"] * 2


def test_commands_join_the_lines_of_paragraphs():
    def output(*arguments):
        return run(*arguments, "--paragraphs", stdin=WRAPPED.encode())

    unwrapped = ["李明访问了北京大学。", "She lives in New York."]
    assert output("words").splitlines() == [" ".join(seqlabel.words(each)) for each in unwrapped]
    entities = [line.split("\t")[1] for line in output("tag").splitlines()]
    assert entities == ["[PER 李明] [ORG 北京大学]", "[LOC New York]"]
    assert output("tag", "--model=zh-entities").startswith("[PER 李明]访问了[ORG 北京大学]。\n")
    sentences = conllu.parse(output("tag", "--format=conll"))
    assert [each.metadata["text"] for each in sentences] == unwrapped
