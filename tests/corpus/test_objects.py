"""Sentences from Python read as the same sentences in a file do."""

import json
import types

import numpy as np
import pytest

import seqlabel
from seqlabel.paths import corpus_path, corpus_paths
from seqlabel.tasks import TASKS
from tests import toy

TOKENS, TAGS = [["Ada", "left"], ["In", "New", "York"]], [["B-PER", "O"], ["O", "B-LOC", "I-LOC"]]
CONLL = "Ada B-PER\nleft O\n\nIn O\nNew B-LOC\nYork I-LOC\n"
COLUMNS = list(zip(TOKENS, TAGS, strict=True))
SPANS = [("Ada left", [(0, 3, "PER")]), ("In New York", [(3, 11, "LOC")])]
FRAME = {"predicate": [4, 8, "V"], "arguments": [[0, 3, "A0"]]}
REVIEWS = [("a fine film", "good"), ("dull, and long", "bad"), ("what a joy", "good")]
TABLE = "".join(f"{label}\t{text}\n" for text, label in REVIEWS)

FORMS = [
    ("words", "我们 在\n北京\n", [["我们", "在"], ("北京",)]),
    ("words", "我们 在\n北京\n", ["我们 在\n", "北京"]),
    ("words", "我们 在\n北京\n", [{"tokens": np.array(["我们", "在"])}, {"words": ["北京"]}]),
    ("sentences", "Go on.\nNo.\n\nYes.\n", [["Go on.", "No."], ["Yes."]]),
    ("entities", CONLL, COLUMNS),
    ("entities", CONLL, [list(zip(*each, strict=True)) for each in COLUMNS]),
    ("entities", CONLL, [[*map(list, zip(*each, strict=True))] for each in COLUMNS]),
    ("entities", CONLL, [{"tokens": a, "pos_tags": a, "ner_tags": b} for a, b in COLUMNS]),
    ("entities", CONLL, SPANS),
    ("entities", CONLL, [(text, {"entities": spans}) for text, spans in SPANS]),
    ("chunks", CONLL, [{"tokens": a, "chunk_tags": b, "ner_tags": a} for a, b in COLUMNS]),
    ("pos", "Ada/N left/V\n", [[("Ada", "N"), ("left", "V")]]),
    ("pos", "Ada/N left/V\n", [{"tokens": TOKENS[0], "upos": ["N", "V"], "ner_tags": TAGS[0]}]),
    ("roles", "1\tAda\t_\t_\tB-A0\n2\tleft\t_\t_\tB-V\n", [("Ada left", [FRAME])]),
    ("classification", TABLE, REVIEWS),
    ("classification", TABLE, [{"text": text, "label": label} for text, label in REVIEWS]),
    (
        "ranking",
        "cats\tOn cats\t2\ncats\tOn tax\t0\n",
        [("cats", "On cats", 2), ("cats", "On tax", 0)],
    ),
    ("translation", "the cat\tle chat\n", [{"translation": {"en": "the cat", "fr": "le chat"}}]),
]


def read(task, corpus):
    """What a corpus says, without its lines and its tokens."""
    names = (
        "text segmented segments propositions opens_paragraph label documents grades translation"
    )
    sentences = TASKS[task].examples.read(corpus_path(corpus, "gold"), None, None, {}).sentences
    return [[getattr(each, name, None) for name in names.split()] for each in sentences]


@pytest.mark.parametrize(("task", "content", "items"), FORMS)
def test_each_form_reads_as_its_file(task, content, items, write):
    assert read(task, iter(items)) == read(task, write(content))


def test_a_generator_trains_the_model_that_its_file_does(toy_model, toy_test):
    model = toy.train(each for each in toy.sentences(300, seed=0))
    assert model.data.fingerprint() == seqlabel.load(toy_model).data.fingerprint()
    assert seqlabel.evaluate(model, toy.sentences(60, seed=1)) == seqlabel.evaluate(model, toy_test)


def test_a_data_frame_is_read_by_its_rows(write):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(REVIEWS, columns=["text", "label"]).assign(day=pandas.Timestamp(0))
    assert read("classification", frame) == read("classification", write(TABLE))


def test_a_datasets_split_has_its_classes_named(write):
    datasets = pytest.importorskip("datasets")
    tags = datasets.Sequence(datasets.ClassLabel(names=["O", "B-PER", "B-LOC", "I-LOC"]))
    split = datasets.Dataset.from_dict({"tokens": TOKENS, "ner_tags": [[1, 0], [0, 2, 3]]})
    split = split.cast_column("ner_tags", tags)
    for each in (split, split.with_format("numpy"), split.to_iterable_dataset()):
        assert read("entities", each) == read("entities", write(CONLL))
    assert [len(each.items) for each in corpus_paths([split, split], "train")] == [2, 2]
    with pytest.raises(seqlabel.OptionError, match=r"the keys train; .*Pass one split"):
        corpus_paths(datasets.DatasetDict(train=split), "train")


class Split(list):
    """As much of a Hugging Face split as the readers use."""

    features = types.MappingProxyType({"label": types.SimpleNamespace(names=["bad", "good"])})


def test_classes_are_named_but_grades_stay_numbers(write):
    rows = Split({"text": text, "label": int(label == "good")} for text, label in REVIEWS)
    assert read("classification", rows) == read("classification", write(TABLE))
    judged = [{"query": "cats", "document": "On cats", "label": 1}]
    assert read("ranking", Split(judged)) == read("ranking", write(json.dumps(judged)))
    with pytest.raises(seqlabel.InputError, match="<gold>, line 1: found the class -1"):
        read("classification", Split([{"text": "so so", "label": -1}]))


def test_files_are_told_from_sentences(write):
    path = str(write("我们 在\n", "my corpus"))
    for files in ([path], ["missing.txt", "我的 语料.txt"], ["-"]):
        assert corpus_paths(iter(files), "train") == files
    for lines in (["我们 在 北京"], ["今天很好。", "是吗？"], ["No.", "Go on."]):
        assert [each.items for each in corpus_paths(lines, "train")] == [lines]
    (grain,) = corpus_paths({"fine": [["我们", "在"]]}, "train")
    (sentence,) = TASKS["words"].examples.read(grain, None, None, {}).sentences
    assert (sentence.words, sentence.grain) == (["我们", "在"], "fine")


@pytest.mark.parametrize(
    ("task", "items", "message"),
    [
        ("words", [["我们"], "在 北京"], "line 2: found .*expected a list of words"),
        ("words", [["我们"], [1, 2]], "line 2: expected JSON lines such as"),
        ("words", [{"text": "在北京", "spans": [{"text": "北京"}]}], "do not spell its text"),
        ("entities", [(["Ada"], [1])], "line 1: the tags are numbers"),
        ("entities", [COLUMNS[0], (["Ada"], TAGS[0])], "line 2: found 1 tokens and 2 tags"),
        ("entities", [], "found no sentence"),
    ],
)
def test_a_bad_item_is_named(task, items, message):
    with pytest.raises(seqlabel.InputError, match=message):
        read(task, items)
