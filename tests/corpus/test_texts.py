import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import likely_task
from seqlabel.corpus.texts import read_classified, read_queries, read_translated
from seqlabel.errors import InputError, InputWarning
from tests import toy_texts

pytestmark = pytest.mark.filterwarnings("error::seqlabel.InputWarning")

ROWS = [
    ("体育", "中国队赢了这场比赛，大家都很高兴"),
    ("财经", '他说"市场, 会好的"; 我们不信'),
    ("体育", '"冠军"回到了北京'),
    ("财经", "银行今天提高了利率"),
]


def saved(rows, header=None, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([header, *rows] if header else rows)
    return stream.getvalue()


def classified(path, fields=()):
    return [
        (row.label, row.text) for row in read_classified(path, Naming(fields), None, None).sentences
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"], ids=["comma", "semicolon", "tab"])
@pytest.mark.parametrize(
    "header", [None, ("Label", "Text"), ("类别", "标题")], ids=["no", "en", "zh"]
)
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_reads_as_a_spreadsheet_saved_it(write, encoding, delimiter, header, quoting):
    text = saved(ROWS, header, delimiter=delimiter, quoting=quoting)
    assert classified(write(text.encode(encoding))) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{label}\t{text}\n" for label, text in ROWS),
        "".join(f"{text}\t{label}\t\t\n\n" for label, text in ROWS),
        "".join(json.dumps({"text": text, "label": [label]}) + "\n" for label, text in ROWS),
        saved([(n, t, "x", k) for n, (k, t) in enumerate(ROWS)], ("", "review", "who", "label")),
        saved([(n, k, t) for n, (k, t) in enumerate(ROWS)], ("id", "channel", "text")),
        "sep=|\n" + saved(ROWS, delimiter="|"),
        "新闻数据\n\n" + saved(ROWS, ("label", "text")),
        "News of 2024,,\n,,\n" + saved([(*row, "") for row in ROWS], ("label", "text", "")),
        "# exported, by us; today\n" + saved(ROWS, ("label", "text"), delimiter="\t"),
        "# no header here\n" + saved(ROWS),
        "Our news\n" + saved(ROWS, ("栏目", "新闻标题")),
        saved([(n, *row) for n, row in enumerate(ROWS)]),
        json.dumps([{"text": text, "label": label} for label, text in ROWS]),
        json.dumps([{"text": text, "label": label} for label, text in ROWS], indent=2),
    ],
    ids=["bare quotes", "swapped", "json", "further columns", "one name", "excel", *range(8)],
)
def test_other_layouts(write, text):
    assert classified(write(text)) == ROWS


@pytest.mark.parametrize("header", ["label,text_a", "cat,review", "新闻类别,新闻标题", "0,1"])
def test_a_header_of_other_names_is_no_row(write, header):
    assert classified(write(saved(ROWS, header.split(",")))) == ROWS


@pytest.mark.parametrize(
    ("top", "reading"),
    [
        ("版块,题目", "'版块, 题目' was read as a header"),
        ("Rubrik,Zeile", "'Rubrik, Zeile' was read as a header"),
        ("Our news", "'Our news' was skipped as a title"),
    ],
)
def test_a_first_row_in_doubt_is_named(write, top, reading):
    with pytest.warns(InputWarning, match=f"line 1: {reading}"):
        assert classified(write(f"{top}\n{saved(ROWS)}")) == ROWS


def test_an_unknown_header_above_short_texts_is_no_row(write):
    rows = [("体育", "足球"), ("财经", "股票"), ("体育", "篮球"), ("财经", "利率")]
    with pytest.warns(InputWarning, match="line 1"):
        assert classified(write(saved(rows, ("版块", "题目")))) == rows


def test_an_unknown_header_of_any_task_is_no_row(write):
    with pytest.warns(InputWarning, match="line 1"):
        queries = read_queries(write("Frage;Antwort;Note\nq;d;1\n"), Naming(), None, None)
    assert queries.sentences == [("q", 2, ["d"], [1])]
    with pytest.warns(InputWarning, match="line 1"):
        pairs = read_translated(write("甲\t乙\nGood morning.\t早上好。\n"), Naming(), None, None)
    assert pairs.sentences == [("Good morning.", "早上好。", 2)]


def test_a_row_that_has_one_name_is_no_header(write):
    rows = [("review", "good"), ("news", "Oslo"), ("review", "bad")]
    assert classified(write(saved(rows))) == rows


def test_a_label_is_one_however_it_is_stored(write):
    text = "1\tone text\n1.0\tanother\ne\u0301\ta third\n\xe9\ta fourth\n"
    assert [label for label, _ in classified(write(text))] == ["1", "1", "\xe9", "\xe9"]


@pytest.mark.parametrize(
    ("text", "naming"),
    [
        ("English,French\ncat,chat\n", Naming()),
        ('{"id": 1, "translation": {"en": "cat", "fr": "chat"}}', Naming()),
        ("a,b\nchat,cat\n", Naming(usual=("b", "a"))),
        ("chat,cat\n", Naming(usual=("2", "1"))),
        ("source,target\ncat,chat\n", Naming(usual=("2", "1"))),
        ("cat,chat\n", Naming(usual=("b", "a"))),
        ("source,target\nchat,cat\n", Naming(("2", "1"))),
    ],
    ids=range(7),
)
def test_a_models_fields_count_only_where_they_fit(write, text, naming):
    (pair,) = read_translated(write(text), naming, None, None).sentences
    assert pair[:2] == ("cat", "chat")


@pytest.mark.parametrize("fields", [("fr", "eng"), ("3", "1"), ("1", "1"), ("en",)])
def test_fields_that_a_file_lacks_are_refused(write, fields):
    with pytest.raises(InputError, match=r"line 1: .*fields"):
        read_translated(write("en\tfr\ncat\tchat\n"), Naming(fields), None, None)


def test_fields_name_the_columns(write):
    path = write(saved([("x", text, label) for label, text in ROWS], ("a", "b", "c")))
    assert classified(path, ("C", "b")) == ROWS
    with pytest.warns(InputWarning, match="line 1: 'a, b, c' was read as a header"):
        assert classified(path, ("3", "2")) == ROWS
    with pytest.raises(InputError, match=r"line 1: found the columns 'a, b, c'.*task\.fields"):
        classified(path)


@given(st.lists(st.text('ab ,;"\n\t中', max_size=8).filter(lambda t: " \n" not in t), max_size=4))
def test_any_text_survives_the_csv_module(write, texts):
    rows = ROWS * 4 + [("k", f"a{text}z") for text in texts]
    assert classified(write(saved(rows, ("label", "text")))) == rows


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_classified, "a\tone text\nb\n", "line 2: a field is missing"),
        (read_classified, "a\tone text\nb\t \n", "line 2: the text is empty"),
        (read_classified, "a\tone text\n\n\tanother\n", "line 3: the label is empty"),
        (read_classified, 'label,text\na,"two\nlines"\nb,one,more\n', "line 4: found 3 fields"),
        (read_classified, 'label,text\na,"open\nb,more\n', "line 2: the row is not valid CSV"),
        (read_classified, '{"text": "a", "label": 1}\n{"text": "b"}\n', "line 2: the label is"),
        (read_classified, '{"text": "a", "label": 1}\n{"text": \n', "line 2: .*JSON object"),
        (read_classified, "label,text\n", "found no row"),
        (read_queries, "q\td\t1\nq\te\thigh\n", "line 2: the relevance is 'high'"),
        (read_queries, "q\td\t1\nq\te\t-1\n", "line 2: the relevance is '-1'"),
        (read_queries, "q\td\t1\nq\te\n", "line 2: a field is missing"),
        (read_queries, "query,doc,stars\nq,d,1\nq,e,0\n", "line 1: .* the relevance to be named"),
        (read_classified, '"a"\t"b"\n"a"\t"c"\n"a"\t"x "y" z"\n', "line 3: the row is not valid"),
        (read_classified, '{"text": "a", "label": NaN}\n', "line 1: the label is empty"),
        (read_classified, '[{"text": "a", "label": 1},\n3]', "line 2: .*expected a JSON object"),
        (read_classified, '[\n{"text": "a", "label": 1},\n', "line 2: .*cut short"),
        (read_translated, "a\tb\nc\t\n", "line 2: the target is empty"),
        (read_translated, "a\tb\nc\t" + "x" * 1001, "line 2: found a text of 1,001"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else None,
)
def test_a_bad_row_is_named(write, read, text, message):
    with pytest.raises(InputError, match=message):
        read(write(text), Naming(), None, None)


def test_the_rows_of_a_query_are_gathered(write):
    graded = read_queries(write("q;d;1,5\nr;d;0\nq;e;0\n"), Naming(), None, None).sentences
    assert graded == [("q", 1, ["d", "e"], [1.5, 0]), ("r", 2, ["d"], [0])]
    clicked = read_queries(write("document\tquery\nd\tq\ne\tq\n"), Naming(), None, None).sentences
    assert clicked == [("q", 2, ["d", "e"], None)]


@pytest.mark.parametrize(
    ("rows", "task"),
    [
        (toy_texts.classify(40, 0), "classification"),
        (toy_texts.rank(40, 0), "ranking"),
        (toy_texts.translate(40, 0), "translation"),
        ([("", "source", "target"), (0, "a", "b")], "translation"),
        ([("id", "date", "label", "text"), (0, 2020, "a", "b")], "classification"),
        ([("我们", "在"), ("北京", "学习"), ("他", "来")], "words"),
    ],
)
def test_the_task_of_a_table_is_told(rows, task):
    for end in ("", "\t"):
        lines = ("\t".join(map(str, row)) + end for row in rows)
        assert likely_task(list(enumerate(lines, 1))) == task
