"""A new task is one folder and one row: the folder `redaction`, and the row below."""

import json
import pickle
import random

import pytest
from typer.testing import CliRunner

import seqlabel
from seqlabel.cli import application
from seqlabel.tasks import TASKS, Task

ROW = Task("tests.tasks.redaction", "RedactionPredictor", "RedactionExamples", "RedactionEvaluator")

RECIPE = """
task = { kind = "redaction", mask = "#" }
embedders = { token = { width = 8 }, shape = { width = 8 } }
encoder = { kind = "window", size = 3, hidden = 32 }
objective = "crf"
training = { epochs = 3, min_batches = 20, learning_rate = 0.03 }
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setitem(TASKS, "redaction", ROW)
    monkeypatch.chdir(tmp_path)
    draw, names = random.Random(0).choice, ["{Ada}", "{Tom Hill}", "{Mary}"]
    lines = [f"we saw {draw(names)} {draw(['with', 'and'])} {draw(names)} today" for _ in range(99)]
    (tmp_path / "train.txt").write_text("\n".join(lines))
    (tmp_path / "test.txt").write_text("we saw {Mary} and {Ada} today\n{we} saw {Ada} today\n")
    (tmp_path / "raw.txt").write_text("we saw Tom Hill with Ada today\n")
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path


def test_the_library_trains_stores_uses_and_scores_it():
    seqlabel.train("recipe.toml", train="train.txt", output="model", device="cpu")
    model = pickle.loads(pickle.dumps(seqlabel.load("model")))
    assert model.split("we saw Ada and Tom Hill today") == ["Ada", "Tom Hill"]
    assert model.card["scores"]["dev"] == {"hidden": 100}
    assert seqlabel.evaluate(model, "test.txt") == {"hidden": 75}
    with pytest.raises(seqlabel.OptionError, match="beta is for a model of sentences"):
        seqlabel.evaluate(model, "test.txt", beta=2)


def test_the_commands_check_train_use_and_score_it(folder):
    def run(command):
        result = CliRunner().invoke(application(), command.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    (report,) = json.loads(run("check --task redaction --json train.txt"))
    assert (report["format"], report["labels"]) == ("braces", {"SECRET": 198})
    run("train recipe.toml --train train.txt --device cpu -o model")
    assert json.loads(run("info model --json"))["recipe"]["task"]["mask"] == "#"
    assert json.loads(run("evaluate model test.txt --json")) == {"hidden": 75}
    run("tag --model model raw.txt -o redacted.txt")
    assert (folder / "redacted.txt").read_text() == "we saw ######## with ### today\n"
    run("view --model model raw.txt -o page.html")
    assert 'data-label="SECRET"' in (folder / "page.html").read_text(encoding="utf-8")
    with pytest.raises(seqlabel.OptionError, match=r"redaction, not words\. Use `seqlabel tag`"):
        run("words --model model raw.txt")
