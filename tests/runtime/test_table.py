import math
import pickle

import pytest

import seqlabel

TEXTS = ["我们在北京", "", " 他 GPU"]
ROWS = [(0, 0, 2, "我们"), (0, 2, 3, "在"), (0, 3, 5, "北京"), (2, 1, 2, "他"), (2, 3, 6, "GPU")]


def test_a_table_has_a_column_for_each_field(zh_words):
    table = pickle.loads(pickle.dumps(zh_words.table(TEXTS)))
    assert list(zip(table.row, table.start, table.end, strict=True)) == [row[:3] for row in ROWS]
    assert (len(table), table.labels, table.label.tolist()) == (5, ("WORD",), [0] * 5)
    assert list(table.spans()) == list(map(zh_words.spans, TEXTS))
    assert all(map(math.isnan, zh_words.table(TEXTS, probabilities=False).score))


@pytest.mark.parametrize("texts", [TEXTS, []], ids=len)
def test_a_table_goes_into_pandas_and_arrow(zh_words, texts):
    table, expected = zh_words.table(texts), [(*row, "WORD") for row in ROWS] if texts else []
    frame, arrow = table.to_pandas(), table.to_arrow()
    assert list(frame) == arrow.column_names == ["row", "start", "end", "text", "label", "score"]
    assert [row[:5] for row in frame.itertuples(index=False)] == expected
    assert [tuple(row.values())[:5] for row in arrow.to_pylist()] == expected
    assert arrow["score"].to_pylist() == frame["score"].tolist() == table.score.tolist()
    assert zh_words.table(texts, probabilities=False).to_arrow()["score"].null_count == len(table)


def test_what_is_no_list_of_texts_is_refused(zh_words):
    with pytest.raises(TypeError, match="for one string, use spans"):
        zh_words.table("我们")
    with pytest.raises(TypeError, match="not float"):
        zh_words.table(["我们", math.nan])


def test_a_lone_surrogate_loses_no_table(zh_words):
    table = zh_words.table(["a \ud800"])
    assert table.to_pandas()["text"].tolist() == ["a", "\ud800"]
    assert table.to_arrow()["text"].to_pylist() == ["a", "\\ud800"]


def test_pipe_answers_the_texts_before_a_bad_one(zh_words):
    answers = zh_words.pipe(["我们", None])
    assert next(answers) == zh_words.spans("我们")
    with pytest.raises(TypeError, match="not NoneType"):
        next(answers)


def test_no_pattern_matches_across_the_texts_of_a_batch(zh_words):
    model, texts = (
        zh_words.with_options(join_lines=True, patterns=[r"\d+\s*元"]),
        ["价\n是5", "元旦"],
    )
    assert list(model.pipe(texts)) == list(map(model.spans, texts))


def test_labels_are_named():
    table = seqlabel.load("zh-entities").table(["李明访问了北京大学。"])
    assert [table.labels[label] for label in table.label] == ["PER", "ORG"]
