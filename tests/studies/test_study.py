"""Whole studies, on made-up corpora."""

import csv
import shutil
import statistics
import time
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import seqlabel
from seqlabel import InputError, OptionError
from seqlabel.parallel import map_in_processes
from seqlabel.store.recipe import read_recipe
from seqlabel.studies.sampling import han_counts, sampled
from seqlabel.training.data import TrainingData
from seqlabel.training.learner import Learner
from tests import toy, toy_texts
from tests.cli.running import run

HOSTILE = "=<b>宽</b> | $5_a & 9%"
STUDY = f"""
seeds = 2
shares = [20]
scores = ["f1", "unseen_recall", "precision"]
task = "words"
embedders.char = {{ width = 4, min_count = 1 }}
encoder = {{ kind = "window", size = 3, hidden = 8 }}
objective = "softmax"
training = {{ epochs = 2, min_batches = 4, holdout = 0, learning_rate = 0.05 }}

[variants.bigrams]
embedders.bigram = {{ width = 8 }}

[variants."{HOSTILE}"]
match = {{ variant = "bigrams", by = "embedders.char.width" }}
"""


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def without_times(rows):
    return [{**row, "seconds": 0} for row in rows]


@pytest.fixture(scope="module")
def done(tmp_path_factory, toy_train):
    """A finished study: its arguments, its folder and its results."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    test = toy.write(folder / "test.txt", [*toy.sentences(30, seed=1), ["鲸鱼", "在", "鲸"]])
    arguments = {"study": folder / "study.toml", "train": toy_train, "test": test}
    arguments |= {"jobs": 1, "device": "cpu"}
    return arguments, folder / "out", seqlabel.study(**arguments, output=folder / "out")


def test_each_row_is_what_its_model_scores_and_the_summary_is_their_mean(done):
    arguments, folder, results = done
    rows = rows_of(folder / "results.csv")
    assert [(row["variant"], row["seed"], row["examples"]) for row in rows] == [
        (variant, seed, "20") for variant in ("bigrams", f"'{HOSTILE}") for seed in "01"
    ]
    scores = [seqlabel.evaluate(folder / row["model"], arguments["test"])["f1"] for row in rows]
    assert [float(row["f1"]) for row in rows] == pytest.approx(scores, abs=1e-4)
    first, second, gain = (row for row in results.summary if row["score"] == "f1")
    assert first["value"] == pytest.approx(statistics.mean(scores[:2]))
    assert gain["value"] == pytest.approx(second["value"] - first["value"])
    # Student's 95% interval for two seeds is 6.35 times their difference on each side.
    assert first["value"] - first["low"] > 5 * abs(scores[0] - scores[1]) > 0


def test_one_seed_gives_no_interval_to_a_score_that_has_no_counts(done, tmp_path):
    arguments, folder, _ = done
    output = shutil.copytree(folder, tmp_path / "out")
    results = seqlabel.study(**arguments, output=output, settings={"seeds": 1})
    has_interval = {(row["score"], row["low"] is not None) for row in results.summary}
    assert {("f1", True), ("precision", False)} <= has_interval
    assert ("precision", True) not in has_interval
    table = results.markdown().partition("precision on")[2].partition("Means over")[0]
    assert not any(mark in table for mark in ("**", "(", "nan"))


def test_a_matched_variant_is_within_half_a_step_of_its_target(done):
    runs = done[2].runs
    for target, own in zip(runs[:2], runs[2:], strict=True):
        characters = seqlabel.load(done[1] / own["model"]).data.features["char"]
        assert characters.options.width == own["matched"] > 4
        assert abs(own["parameters"] - target["parameters"]) <= (characters.size + 3 * 8) / 2


def test_unseen_recall_counts_the_words_with_a_character_that_training_lacked(done):
    arguments, folder, results = done
    model, flags = seqlabel.load(folder / results.runs[0]["model"]), []
    seen = set("".join(model.data.training_words()))
    for words in map(str.split, arguments["test"].read_text(encoding="utf-8").splitlines()):
        found = {(span.start, span.text) for span in model.spans("".join(words))}
        for at, word in enumerate(words):
            if any(each not in seen and "一" <= each <= "鿿" for each in word):
                flags.append((len("".join(words[:at])), word) in found)
    assert results.runs[0]["unseen_recall"] == pytest.approx(100 * statistics.mean(flags))


def test_a_name_stays_text_in_each_table(done):
    def texts(page):
        found, parser = [], HTMLParser()
        parser.handle_data = found.append
        parser.feed(page)
        return found

    read = {path.name: path.read_text(encoding="utf-8") for path in done[1].glob("*.*")}
    assert texts(MarkdownIt().enable("table").render(read["tables.md"])).count(HOSTILE) == 3
    assert texts(read["report.html"]).count(HOSTILE) == 6  # in three tables and their plots
    latex = r"=\textless{}b\textgreater{}宽\textless{}/b\textgreater{} \textbar{} \$5\_a \& 9\% &"
    assert read["tables.tex"].count(latex) == 3


def test_a_stopped_study_repeats_no_epoch_and_ends_the_same(done, tmp_path, monkeypatch):
    arguments, _, results = done
    run_epoch, epochs = Learner.run_epoch, []

    def counted(learner, *rest):
        if not learner.recipe.training.epoch_examples:  # which only counts the parameters
            epochs.append(rest[0])
            if len(epochs) == 4:
                raise KeyboardInterrupt
        return run_epoch(learner, *rest)

    monkeypatch.setattr(Learner, "run_epoch", counted)
    with pytest.raises(KeyboardInterrupt):
        seqlabel.study(**arguments, output=tmp_path)
    resumed = seqlabel.study(**arguments, output=tmp_path)
    assert epochs == [1, 2, 1, 2, 2, 1, 2, 1, 2]
    assert without_times(resumed.runs) == without_times(results.runs)


def test_a_new_test_set_needs_no_training_but_an_edited_corpus_does(done, tmp_path, monkeypatch):
    arguments, folder, _ = done
    shutil.copytree(folder, output := tmp_path / "out")
    moved = shutil.copy(arguments["train"], tmp_path / "moved.txt")
    monkeypatch.setattr(Learner, "run_epoch", lambda *_: 1 / 0)
    changed = arguments | {"train": moved, "test": {"own": moved}, "settings": {"scores": "f1"}}
    assert {row["test"] for row in seqlabel.study(**changed, output=output).runs} == {"own"}
    toy.write(moved, toy.sentences(50, seed=2))
    with pytest.raises(ZeroDivisionError):
        seqlabel.study(**changed, output=output)


def test_the_command_gives_the_same_models_in_two_processes(done, tmp_path):
    arguments, folder, _ = done
    files = "--train", arguments["train"], "--test", arguments["test"], "--output", tmp_path
    chosen = "--variant", "bigrams", "--jobs", 2, "--device", "cpu"
    printed = run("study", arguments["study"], *files, *chosen)
    assert printed == (tmp_path / "tables.md").read_text(encoding="utf-8")
    ours, theirs = (without_times(rows_of(each / "results.csv")) for each in (tmp_path, folder))
    assert ours == theirs[:2]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"test": "missing.txt"}, InputError, "missing.txt: no such file"),
        (
            {"settings": {"encoder.hiden": 3}},
            OptionError,
            "bigrams, seed 0: .*Did you mean 'hidden'",
        ),
        ({"settings": {"embedders.char": False}}, OptionError, "every embedder is false"),
    ],
)
def test_a_mistake_is_found_before_any_training(done, tmp_path, change, error, message):
    with pytest.raises(error, match=message):
        seqlabel.study(**done[0] | change, output=tmp_path)
    assert not list((tmp_path / "runs").iterdir())


def test_shares_are_nested_and_withheld_characters_are_gone(write):
    lines = [f"{chr(0x5000 + at % 100)} 的 {chr(0x6000 + at % 97)}" for at in range(400)]
    data = TrainingData.read(read_recipe("words-fast"), [write("\n".join(lines))], [], None, None)
    small, large, other = (
        {each.line for each in sampled(data, share, 0, seed).everything}
        for share, seed in ((0.1, 0), (100, 0), (100, 1))
    )
    assert (len(small), len(large)) == (40, 100)
    assert small < large != other
    before, after = han_counts(data.everything), han_counts(sampled(data, 1, 0.1, 0).everything)
    assert sum(before[each] for each in before.keys() - after.keys()) >= 0.1 * before.total()
    assert after.total() > 0.6 * before.total()


def test_a_small_share_keeps_all_labels_and_lengths_split_the_test_set(tmp_path):
    rows = toy_texts.classify(30, seed=0)
    path = toy_texts.write(tmp_path / "titles.tsv", rows)
    study = {"recipe": "classify-fnn", "seeds": 1, "shares": 2, "lengths": 7}
    settings = {
        "embedders": {"char": {}},
        "encoder.hidden": 4,
        "segmenter": "",
        "training.epochs": 1,
    }
    results = seqlabel.study(study, train=path, test=path, output=tmp_path, settings=settings)
    whole, short, long = (row["value"] for row in results.summary)
    share = statistics.mean(len(text) < 7 for _, text in rows)
    assert whole == pytest.approx(share * short + (1 - share) * long)


def test_an_error_does_not_wait_for_the_other_processes():
    with pytest.raises(ValueError, match="non-negative"):
        list(map_in_processes(time.sleep, [-1, 3600, 3600], 2, are_long=True))
