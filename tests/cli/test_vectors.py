import json

import pytest

from tests.cli.running import run


def test_radicals_of_arguments_and_of_standard_input(write):
    assert run("radicals", "阳好", "a") == "阳\t阝 日\n好\t女 子\na\ta\n"
    assert run("radicals", "--source", "trigram", stdin=b"Cat\n") == "Cat\t#ca cat at#\n"
    report = json.loads(run("radicals", "--report", write("杏呆"), "--json"))
    assert (report["coverage"], report["collision_rate"]) == (100, 50)


def test_from_raw_text_to_a_model_and_back_to_vectors(toy_train, write, tmp_path):
    vectors, model, back = (tmp_path / name for name in ("字.bin", "model", "back.txt"))
    run(
        "pretrain",
        "cbow",
        "--unit",
        "char",
        "--train",
        toy_train,
        "-o",
        vectors,
        "--set",
        "width=32",
    )
    found = json.loads(run("vectors", "neighbours", vectors, "北", "-n", "3", "--json"))
    assert (found["query"], len(found["answers"])) == ("北", 3)
    assert run("vectors", "analogy", vectors, "北", "京", "大").startswith("京 - 北 + 大\t")
    scores = json.loads(
        run("vectors", "analogies", vectors, write("北 京 大 学\n北 京 大 鑫"), "--json")
    )
    assert scores["coverage"] == 50
    assert "spearman" in run("vectors", "similarity", vectors, write("北 京 1\n大 学 2"))
    run("vectors", "plot", vectors, "北", "京", "大", "-o", tmp_path / "plot.svg")
    assert "no vector for" in run("vectors", "neighbours", vectors, "鑫", status=1)

    settings = (
        f"embedders.char.vectors={vectors}",
        "embedders.char.frozen=true",
        "training.epochs=1",
    )
    run(
        "train",
        "words-closed",
        "--train",
        toy_train,
        "-o",
        model,
        *(f"--set={s}" for s in settings),
    )
    run("vectors", "export", model, "-o", back)
    again = json.loads(run("vectors", "neighbours", back, "北", "-n", "99", "--json"))
    # A model stores its punctuation in one width.
    name, cosine = next(each for each in found["answers"] if each[0].isalpha())
    assert dict(again["answers"])[name] == pytest.approx(cosine, abs=0.01)
