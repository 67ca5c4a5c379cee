"""What a study file means, and how a wrong one is refused."""

from pathlib import Path

import pytest

from seqlabel import OptionError, bundled
from seqlabel.store.recipe import read_recipe
from seqlabel.studies.matching import matched
from seqlabel.studies.plan import read_plan

FILES = {"train": "a.txt", "test": "b.txt"}
BASE = {"recipe": "words-fast", **FILES}
BENCHMARKS = sorted((Path(__file__).parents[2] / "benchmarks" / "studies").glob("*.toml"))


def recipes(condition):
    return {
        variant: read_recipe(runs[0].recipe, runs[0].settings)
        for (_, variant), runs in condition.runs.items()
    }


def test_a_variant_overrides_its_condition_and_the_caller_overrides_both():
    study = BASE | {
        "encoder": {"hidden": 1, "size": 1, "layers": 1},
        "conditions": {"c": {"encoder": {"hidden": 2, "size": 2}}},
        "variants": {"v": {"encoder": {"hidden": 3}, "training": {"epochs": 3}}},
    }
    (condition,) = read_plan(study, {}, {"training.epochs": 4, "seeds": [7]}).conditions
    recipe = recipes(condition)["v"]
    assert recipe.encoder.options == {"hidden": 3, "size": 2, "layers": 1}
    assert (recipe.training.epochs, recipe.training.seed) == (4, 7)


def test_a_grid_crosses_the_variants_and_each_is_matched_at_its_own_point():
    variants = {"a": {}, "b": {"match": {"variant": "a", "by": "embedders.char.width"}}}
    study = BASE | {"variants": variants, "grid": {"encoder": {"hidden": [8, 9]}}}
    (condition,) = read_plan(study, {}, {}).conditions
    assert list(recipes(condition)) == ["a, hidden=8", "a, hidden=9", "b, hidden=8", "b, hidden=9"]
    assert condition.runs[1, "b, hidden=9"][2].match[0] == condition.runs[1, "a, hidden=9"][2]
    assert condition.baselines == ["a, hidden=8"]


def test_files_are_found_beside_the_study_or_through_the_environment(write, monkeypatch):
    monkeypatch.setenv("CORPORA", "corpora")
    text = 'recipe = "words-fast"\ntrain = "a.txt"\ntest.news = "$CORPORA/b.txt"\n'
    path = write(text + 'embedders.char.vectors = "./v.txt"', "study.toml")
    (condition,) = read_plan(path, {}, {}).conditions
    run = condition.runs[1, "base"][0]
    found = [*run.train, run.settings["embedders.char.vectors"], condition.tests["news"]]
    names = ["a.txt", "v.txt", "corpora/b.txt"]
    assert list(map(Path, found)) == [path.parent / name for name in names]
    monkeypatch.delenv("CORPORA")
    with pytest.raises(OptionError, match="the environment has no CORPORA"):
        read_plan(path, {}, {})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 3}, "unknown key seed. Did you mean 'seeds'"),
        ({"seeds": 0}, "seeds is 0"),
        ({"seeds": [1, 1]}, "different seeds"),
        ({"shares": [10.0]}, "shares up to 1"),
        ({"training": {"seed": 1}}, "List the seeds"),
        ({"baselines": "bas"}, "unknown variant 'bas'. Did you mean 'base'"),
        ({"variants": ["a"]}, "variants is .*; expected a table"),
        ({"variants": {"a": {"shares": 1}}}, "unknown key variants.a.shares"),
        ({"variants": {"a": {"match": "b"}}}, "variants.a.match is 'b'"),
        ({"variants": {"a": {"match": {"variant": "a", "by": "x"}}}}, "itself matched"),
        ({"grid": {"encoder.hidden": 8}}, "grid.encoder.hidden is 8; expected a list"),
        ({"grid": {"encoder.hidden": [8, 8]}}, "list of different values"),
        ({"extends": "radical"}, "extends 'radical': no such .* Did you mean 'radicals'"),
        ({"test": []}, "no test file"),
    ],
)
def test_a_wrong_study_is_refused_with_the_key(change, message):
    with pytest.raises(OptionError, match=message):
        read_plan(BASE | change, {}, {})


def test_a_file_that_no_condition_would_use_is_refused():
    with pytest.raises(OptionError, match="Leave out --train"):
        read_plan(BASE | {"conditions": {"a": {"train": "c.txt"}}}, FILES, {})


@pytest.mark.parametrize("study", [*bundled.studies(), *BENCHMARKS], ids=str)
def test_the_projects_studies_have_valid_recipes(study, monkeypatch):
    from seqlabel.training.preparing import completed

    monkeypatch.setenv("SEQLABEL_DATA", "corpora")
    for condition in read_plan(study, {} if study in BENCHMARKS else FILES, {}).conditions:
        assert all(completed(recipe).embedders for recipe in recipes(condition).values())


@pytest.mark.parametrize("count", [lambda n: 900 + 37 * n, lambda n: 4 * n * n + 100 * n + 5])
@pytest.mark.parametrize("wanted", [10, 3000, 4321, 250_000])
def test_matching_finds_the_nearest_size_in_few_trials(count, wanted):
    trials = []
    found = matched(lambda value: trials.append(value) or count(value), 32, wanted, "width")
    assert found == min(range(1, 9000), key=lambda value: abs(count(value) - wanted))
    assert len(trials) < 12
