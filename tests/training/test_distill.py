import dataclasses
import json

import pytest

import seqlabel
from seqlabel.distilling import labelling
from seqlabel.errors import InputError, OptionError, OutputError
from seqlabel.tasks import TASKS
from tests import toy, toy_texts
from tests.cli.running import run

CHINESE = "".join("".join(each) + "\n" for each in toy.sentences(300, seed=2))
ENGLISH = "".join(" ".join(row[0] for row in each) + "\n" for each in toy.clauses(150, seed=2))


@pytest.fixture
def distill(tmp_path, write, toy_model):
    def call(recipe="words-closed", text=CHINESE, settings=(), **arguments):
        arguments = {"teacher": toy_model, "output": tmp_path / "student", **arguments}
        changes, raw = toy.QUICK | dict(settings), write(text, "raw.txt")
        return seqlabel.distill(recipe, raw=raw, settings=changes, device="cpu", **arguments)

    return call


def test_raw_text_alone_teaches_words(distill, toy_test):
    student = distill(teacher="zh-words-open")
    texts = ["".join(each) for each in toy.sentences(50, seed=3)]
    teacher = seqlabel.load("zh-words-open")
    assert sum(student.split(each) == teacher.split(each) for each in texts) > 30
    assert student.card["teachers"][0]["terms"] == teacher.card["terms"]
    assert (teacher.terms, student.card["terms"]) == ("open", "Unknown for raw.txt.")


@pytest.mark.parametrize(
    ("teacher", "terms"), [("zh-words-open", "open"), ("zh-words", "research")]
)
def test_a_student_has_the_terms_of_its_teacher(distill, teacher, terms):
    student = distill(teacher=teacher, data_terms="open", settings={"training.epochs": 1})
    assert student.terms == terms


@pytest.mark.parametrize(
    ("recipe", "teacher", "text"),
    [
        ("sentences-fast", "sentences", "\n".join(map(" ".join, toy.paragraphs(60, seed=2)))),
        ("entities-fast", "en-entities", ENGLISH),
        ("entities-fast", "zh-entities", "李明访问了北京大学。他说 上海很好。\n" * 60),
        ("pos-fast", "en-pos", ENGLISH),
        ("roles-bilstm", "en-roles", ENGLISH[:2000]),
        ("classify-fnn", None, "\n".join(text for _, text in toy_texts.classify(200, seed=2))),
        ("translate-attention", None, "\n".join(t for t, _ in toy_texts.translate(400, seed=2))),
    ],
    ids=lambda value: value if value and len(value) < 20 else "",
)
def test_the_corpus_holds_the_teachers_answers(
    distill, text_model, tmp_path, recipe, teacher, text
):
    settings = {"training.epochs": 3} if teacher else toy_texts.settings(recipe)
    teacher = teacher or text_model(recipe)
    student = distill(recipe, text, settings, teacher=teacher)
    corpus, names = tmp_path / "student.labelled.txt", student.task.evaluator.main_scores
    own, theirs = (seqlabel.evaluate(each, corpus) for each in (student, teacher))
    main = next(name for name in names if name in own)
    assert theirs[main] == pytest.approx(100)
    assert own[main] > 60


def test_dev_is_held_out_of_the_gold_alone(distill, toy_train, capsys):
    student = distill(train=toy_train, progress=True)
    assert "on 30 held-out" in capsys.readouterr().err
    assert [each["role"] for each in student.card["data"]] == ["model-labelled", "train"]


def test_only_gold_words_are_in_the_vocabulary(distill, toy_train, write):
    student = distill(text=CHINESE + "鹦鹉\n", teacher="zh-words", train=toy_train)
    assert seqlabel.evaluate(student, write("鹦鹉 。\n"))["oov_rate"] == 50


def test_teachers_vote(zh_words):
    def answers(task, teachers, text):
        return list(
            TASKS[task].examples.distill.label([each.predictor for each in teachers], [text])
        )

    forced = zh_words.with_options(user_words=["们在"])
    assert answers("words", [zh_words, forced], "我们在北京") == ["我 们 在|北-京"]
    assert answers("words", [zh_words, forced, zh_words], "我们在北京") == ["我-们|在|北-京"]
    splitter, text = seqlabel.load("sentences"), "It is late. We go."
    never = splitter.with_options(abbreviations=["late."])
    assert answers("sentences", [splitter, never], text) == [None]
    assert answers("sentences", [splitter, never, never], text) == [text + "\n"]


def test_labelling_goes_on_where_it_stopped(distill, tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "PART", 1000)
    spec, asked, corpus = TASKS["words"].examples.distill, [], tmp_path / "student.labelled.txt"

    def label(teachers, texts):
        if len(asked) == 2:
            asked.append([])
            raise KeyboardInterrupt
        asked.append(texts)
        return spec.label(teachers, texts)

    distill(output=tmp_path / "unbroken")
    monkeypatch.setattr(TASKS["words"].examples, "distill", spec._replace(label=label))
    with pytest.raises(KeyboardInterrupt):
        distill()
    corpus.write_bytes(corpus.read_bytes() + b"half a li")
    distill()
    assert corpus.read_bytes() == (tmp_path / "unbroken.labelled.txt").read_bytes()
    assert sum(map(len, asked)) == len(CHINESE.split())

    count = len(asked)
    distill(labelled=corpus, output=tmp_path / "another")
    assert len(asked) == count
    distill(text=CHINESE + "我们在上海\n")
    assert asked[count:] == [["我们在上海"]]
    distill(teacher="zh-words")
    assert sum(map(len, asked[count + 1 :])) == len(CHINESE.split())


def test_a_teacher_whose_labels_are_renamed_labels_afresh(distill, text_model):
    teacher = seqlabel.load(text_model("classify-fnn"))
    recipe = teacher.data.recipe
    labels = [label.upper() for label in recipe.task.options["labels"]]
    task = dataclasses.replace(recipe.task, options={**recipe.task.options, "labels": labels})
    renamed = dataclasses.replace(teacher.data, recipe=dataclasses.replace(recipe, task=task))
    text = "".join(row[-1] + "\n" for row in toy_texts.classify(90, seed=1))
    distill("classify-fnn", text, teacher=teacher)
    student = distill("classify-fnn", text, teacher=seqlabel.Model(renamed))
    assert sorted(student.classify("足球").probabilities) == sorted(labels)


def test_mistakes_are_found_before_any_labelling(distill, tmp_path, write):
    with pytest.raises(OptionError, match="cannot teach words"):
        distill(teacher="sentences")
    with pytest.raises(OptionError, match="cannot teach ranking"):
        distill("rank-dnn")
    with pytest.raises(OutputError, match="is also an input"):
        distill(labelled=tmp_path / "raw.txt")
    with pytest.raises(InputError, match="found no text"):
        distill(text=" \n")
    with pytest.raises(InputError, match="found no sentence"):
        distill(train=write(""))
    assert not list(tmp_path.glob("student*"))


def test_the_command(write, tmp_path, toy_model):
    quick = [f"--set={key}={json.dumps(value)}" for key, value in toy.QUICK.items()]
    raw, output = write(CHINESE.encode("gb18030")), tmp_path / "student"
    run("distill", "words-closed", "--teacher", toy_model, "--raw", raw, "-o", output, *quick)
    assert seqlabel.load(output).split("我们在北京") == ["我们", "在", "北京"]
