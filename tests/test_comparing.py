import json
import random
import re

import pytest
from seqeval import metrics as seqeval
from seqeval.scheme import IOB2
from sklearn import metrics as sklearn

import seqlabel
from seqlabel import InputError, Mistake, OptionError
from seqlabel.corpus.lines import read_lines
from seqlabel.metrics.spans import score_overlaps
from seqlabel.text.tags import Segment
from tests import toy, toy_texts
from tests.cli.running import run

WORDS = "研究 生命 起源\n他 来了\n"
WRONG = "研究生 命 起源\n他 来了\n"


def scores(gold, predictions, **options):
    return seqlabel.compare(gold, [predictions], **options).systems[0]


def has_all(system, expected):
    return {name: system[name] for name in expected} == expected


@pytest.mark.parametrize("strict", [False, True])
def test_spans_score_as_in_seqeval(strict):
    draw, tags = random.Random(0), ["O", "O", "B-A", "I-A", "B-B", "I-B", "B-C"]
    gold = [["B-A", *draw.choices(tags, k=draw.randint(1, 9)), "B-A", "O"] for _ in range(60)]
    found = [[draw.choice([tag] * 9 + tags) for tag in own] for own in gold]
    gold_rows, found_rows = ([(["word"] * len(own), own) for own in each] for each in (gold, found))
    system = scores(gold_rows, found_rows, task="entities", strict=strict)
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    report = seqeval.classification_report(gold, found, output_dict=True, **mode)
    assert system["macro_f1"] == pytest.approx(100 * report["macro avg"]["f1-score"])
    for name, own in [("micro avg", system), *system["by_label"].items()]:
        expected = [100 * report[name][each] for each in ("precision", "recall", "f1-score")]
        assert [own["precision"], own["recall"], own["f1"]] == pytest.approx(expected)
    assert system["by_label"]["B"]["support"] == report["B"]["support"]


def test_labels_score_as_in_scikit_learn(write):
    draw, rows = random.Random(0), toy_texts.classify(50, seed=0)
    gold = [label for label, _ in rows]
    found = [draw.choice([each, each, "sport", "other"]) for each in gold]
    path = toy_texts.write(write("", "gold.tsv"), rows)
    table = [{"text": text, "label": label} for (_, text), label in zip(rows, found, strict=True)]
    printed = write("".join(f"{label}\t0.9\n" for label in found))
    with pytest.warns(seqlabel.InputWarning, match="such as 'other', are no label of the gold"):
        systems = seqlabel.compare(path, [found, table, printed]).systems
    for system in systems:
        for name, average in (("f1", "micro"), ("macro_f1", "macro")):
            assert system[name] == pytest.approx(
                100 * sklearn.f1_score(gold, found, average=average)
            )


def test_a_run_scores_as_in_scikit_learn():
    draw = random.Random(0)
    grades = [[2, *draw.choices([0, 1, 2], k=5)] for _ in range(9)]
    found = [[draw.randint(-3, 3) for _ in own] for own in grades]
    gold, run = (
        [
            (f"query {q}", f"text {d}", value)
            for q, own in enumerate(each)
            for d, value in enumerate(own)
        ]
        for each in (grades, found)
    )
    expected = sklearn.ndcg_score([[2**each - 1 for each in own] for own in grades], found, k=3)
    assert scores(gold, run[::-1], task="ranking")["ndcg@3"] == pytest.approx(100 * expected)
    with pytest.raises(InputError, match="no score of 'text 0' for the query at line 1 "):
        scores(gold, run[1:], task="ranking")
    with pytest.raises(InputError, match="found 'text 9', which the gold lacks"):
        scores(gold, [("query 0", "text 9", 1), *run], task="ranking")


def test_translations_may_be_empty(write):
    gold = write("the cat sees Ada\tle chat voit Adé\nthe dog\tle chien\nred\trouge\n", "gold.tsv")
    comparison = seqlabel.compare(gold, write("le chat voit Adé\n\nrouge\n"), task="translation")
    assert [(each.line, each.found) for each in comparison.differences] == [(2, ("",))]
    with pytest.raises(InputError, match=r"found 2 answer\(s\); expected 3"):
        scores(gold, ["le chat", "rouge"], task="translation")


def test_maximum_matching_has_the_bakeoff_scorers_figures(corpora):
    """The figures are those of the scorer's well-known example: maximum matching on PKU."""
    gold, words = corpora / "pku/test.txt.xz", corpora / "pku/words.txt.xz"
    known = {line.strip() for line in read_lines(words)}

    def matched(text):
        while text:
            size = next((n for n in range(min(len(text), 22), 1, -1) if text[:n] in known), 1)
            yield text[:size]
            text = text[size:]

    found = [list(matched("".join(line.split()))) for line in read_lines(gold)]
    expected = {"recall": 90.7, "precision": 84.3, "f1": 87.4}
    expected |= {"oov_rate": 5.8, "oov_recall": 6.9, "iv_recall": 95.8}
    system = scores(gold, found, vocabulary=words)
    assert {name: system[name] for name in expected} == pytest.approx(expected, abs=0.06)


def test_a_worked_example(write):
    train = ["研究 研究 他"]
    comparison = seqlabel.compare(
        write(WORDS), {"a": write(WRONG, "a"), "b": write(WORDS, "b")}, train=train
    )
    first, second = comparison.systems
    assert has_all(
        first, {"name": "a", "f1": 60, "oov_rate": 60, "iv_recall": 50, "partial_f1": 80}
    )
    assert first["by_length"]["2"] == pytest.approx(
        {"support": 4, "precision": 100, "recall": 50, "f1": 200 / 3}
    )
    recalls = {bucket: row["recall"] for bucket, row in first["by_frequency"].items()}
    assert recalls == pytest.approx({"0": 200 / 3, "1": 100, "2-4": 0})
    assert second["interval"] == [100, 100]
    (test,) = comparison.tests
    assert has_all(test, {"system": "b", "baseline": "a", "gain": 40})
    assert test["interval"] == pytest.approx([0, 200 / 3])  # either sentence twice
    found = ("研究生 命", "研究 生命")
    assert comparison.differences == [
        seqlabel.Disagreement(1, "", "研究生命", "起源", "研究 生命", found)
    ]


def test_an_overlap_with_the_right_label_counts_a_half_once():
    gold = [Segment(0, 4, "A"), Segment(5, 6, "A"), Segment(7, 9, "B")]
    found = [Segment(0, 1, "A"), Segment(2, 4, "A"), Segment(5, 6, "A"), Segment(7, 9, "A")]
    partial = score_overlaps([(gold, found)])
    assert (partial["partial_precision"], partial["partial_recall"]) == (37.5, 50)


def test_a_mistake_that_all_systems_share_is_no_difference(write):
    wrong = write(WRONG, "wrong")
    assert not seqlabel.compare(write(WORDS), [wrong, wrong]).differences
    assert len(seqlabel.compare(write(WORDS), [wrong]).differences) == 1


def clauses(task):
    """Gold in which the bundled English models find some of the labels."""
    rows = [
        [(*word[:3], word[3].replace("-A", "-ARG")) for word in each] for each in toy.clauses(8, 0)
    ]
    return lambda path: toy.write_clauses(path, rows, task)


def lines(content):
    return lambda path: path.write_text(content, encoding="utf-8")


def printed_by(model, gold):
    """What the model's command prints for the gold's texts, as JSON lines."""
    from seqlabel.evaluation import assess
    from seqlabel.tasks.base.render import InputBatch

    texts = [each.text for each in assess(model, gold).gold]
    if model.data.recipe.task.kind == "sentences":
        return [model.split(text) for text in texts]
    return "".join(model.task.renderer("jsonl")(model.predictor, InputBatch(1, texts))).splitlines()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("zh-words-open", lines("我 们 在 北京\n研究 生命 的 起源\n")),
        ("sentences", lines("It rained. We left.\nAsk Dr.\nHill.\nThen go.\n\nFine.\nGood.\n")),
        ("en-entities", clauses("entities")),
        ("en-pos", clauses("pos")),
        ("en-roles", clauses("roles")),
    ],
)
def test_a_model_and_its_output_score_what_evaluate_gives(name, make, tmp_path):
    make(gold := tmp_path / "gold")
    model = seqlabel.load(name)
    comparison = seqlabel.compare(gold, [model, printed_by(model, gold)])
    (own, of_file), expected = comparison.systems, seqlabel.evaluate(model, gold)
    assert has_all(own, expected)
    assert own["interval"][0] <= own["f1"] <= own["interval"][1]
    assert sum(row["support"] for row in own["by_text_length"].values()) > 1
    main = "found_f1" if name == "en-roles" else "f1"
    assert of_file[main] == expected[main] > 0
    assert bool(seqlabel.mistakes(model, gold)) == (expected["f1"] < 100)


@pytest.mark.parametrize("recipe", ["classify-fnn", "rank-dnn"])
def test_a_model_of_whole_texts_scores_what_evaluate_gives(recipe, text_model, tmp_path):
    rows = toy_texts.ROWS[recipe.partition("-")[0]](30, seed=1)
    if recipe == "classify-fnn":
        rows[1] = ("money", "足球比赛")
    else:
        rows[:0] = [("足球冠军", "股票银行", 2), ("足球冠军", "比赛球队", 0)]
    model, gold = text_model(recipe), toy_texts.write(tmp_path / "gold.tsv", rows)
    comparison, expected = seqlabel.compare(gold, model), seqlabel.evaluate(model, rows)
    assert has_all(comparison.systems[0], expected)
    assert f"{expected[comparison.metric]:.2f}>" in repr(comparison)
    answers = ("money", "sport") if recipe == "classify-fnn" else ("股票银行", "比赛球队")
    assert answers in [(each.gold, each.found) for each in seqlabel.mistakes(model, gold)]


def test_boundaries_are_resampled_by_the_sentence(write):
    gold = write("One.\nTwo. Three.\nFour.\nFive.\n")
    comparison = seqlabel.compare(
        gold, [["One. Two.", "Three.", "Four.", "Five."]], task="sentences", format="sentences"
    )
    (system,) = comparison.systems
    assert system["by_text_length"] == {"0-9": {"support": 4, "f1": system["f1"]}}
    assert system["f1"] == pytest.approx(200 / 3)
    assert [(each.line, each.gold) for each in comparison.differences] == [(1, "END"), (2, "")]


@pytest.mark.parametrize(
    "content",
    [
        "研究生 命\n起源\n\n他 来了",
        "研究生 / 命 / 起源\n他 / 来了\n",
        "研究生/n 命/n 起源/n\n他/r 来了/v\n",
    ],
)
def test_predictions_may_have_another_layout(content, write):
    assert scores(write(WORDS), write(content, "found"))["f1"] == 60


def test_a_file_of_conlleval_is_gold_and_predictions_at_once(write):
    path = write("Ada B-PER B-PER\nin O O\nOslo B-LOC O\n")
    assert has_all(scores(path, path, column=2), {"precision": 100, "recall": 50})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "研究 生命 起源\n\n她 来了\n",
            "found, line 3: found '她来了', where line 2 of the gold has '他来了'",
        ),
        ("他 来了\n", "found, line 1: found '他来了', where line 1 of the gold has"),
        ("研究 生命 起源\n", "found: the file ends, where line 2 of the gold has"),
        (WORDS + "好\n", "found, line 3: found '好', where the gold has ended"),
        (
            "研究 生命 起源他 来了\n",
            "found, line 1: a span runs past the end of the gold's sentence",
        ),
    ],
)
def test_predictions_of_another_text_are_refused_with_the_line(content, message, write):
    with pytest.raises(InputError, match=message):
        seqlabel.compare(write(WORDS), write(content, "found"))


def test_rows_of_another_text_are_refused_with_the_line(write):
    gold = write("label,text\ngood,a fine film\nbad,a dull film\n")
    with pytest.raises(InputError, match="line 2: found 'a dull movie', where line 3 of the gold"):
        scores(gold, write("good,a fine film\nbad,a dull movie\n", "found"))
    with pytest.raises(InputError, match="none of its labels, such as '1', is in the gold"):
        scores(gold, [1, 0])


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ([], "found no system"),
        (["zh-word"], "no such file or bundled model. Did you mean 'zh-words'"),
        (["sentences-regex", "en-entities"], "en-entities is a model of entities; expected"),
        (["sentences", "sentences-speech"], "cannot be paired"),
    ],
)
def test_wrong_systems_are_named(systems, message, write):
    with pytest.raises((InputError, OptionError), match=message):
        seqlabel.compare(write("It rained.\nWe left.\n"), systems)


def test_labels_by_other_names_get_a_warning():
    with pytest.warns(seqlabel.InputWarning, match="the labels 'person', and the gold 'PER'"):
        seqlabel.compare([[("Ada", "B-PER")]], [[[("Ada", "B-person")]]], task="entities")


def test_mistakes_of_words_have_both_answers(toy_model):
    assert seqlabel.mistakes(toy_model, [["我", "们", "喜欢", "。"]]) == [
        Mistake("joined", 1, "", "喜欢。", "我们", "我 们", "我们")
    ]


def test_the_command_gives_json_in_order_and_a_page_of_plain_text(toy_model, write, tmp_path):
    gold, page = "我们 喜欢 <b>&\n", tmp_path / "page.html"
    found = write("我 们 喜欢 <b> &\n", "<i>.txt")
    printed = run("compare", "-", found, toy_model, "--json", "--html", page, stdin=gold.encode())
    systems = json.loads(printed)["systems"]
    assert [each["name"] for each in systems] == [str(found), str(toy_model)]
    assert [each["f1"] for each in systems] == [25, seqlabel.evaluate(toy_model, [gold])["f1"]]
    html = page.read_text(encoding="utf-8")
    assert "&lt;i&gt;.txt" in html
    assert not re.search("<[bi]>", html)


def test_the_text_shows_the_scores_and_each_answer(write):
    text = str(seqlabel.compare(write(WORDS), {"a": WRONG.splitlines(), "b": WORDS.splitlines()}))
    assert re.search(r"\nf1 +60.00 +100.00\n", text)
    assert text.endswith(
        "line 1: «研究生命»起源\n  gold  研究 生命\n  a     研究生 命\n  b     研究 生命"
    )
