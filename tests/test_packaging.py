"""Builds the committed tree, installs it elsewhere in each way, and runs every bundled model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[1]
TEXT = "李明访问了北京大学。他买了一本书。\n\nBarack Obama gave her a book in Paris. She left."
# Prints what each model that the arguments name finds, and how many vectors each bundled set has.
PROGRAM = f"""
import json, sys, seqlabel, seqlabel.bundled
models = {{name: seqlabel.load(name) for name in sys.argv[1:]}}
found = {{name: [(s.text, s.label) for s in each.spans({TEXT!a})] for name, each in models.items()}}
vectors = {{name: len(seqlabel.load_vectors(name).names) for name in seqlabel.bundled.vectors()}}
print(json.dumps(found | vectors))
"""
MODELS = sorted(path.stem for path in ROOT.glob("resources/models/*.safetensors"))


def output_of(*command, cwd, stdin="", **variables):
    result = subprocess.run(
        command, input=stdin, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    output_of("git", "clone", ROOT, ".", cwd=clone)
    output_of(sys.executable, "-m", "build", cwd=clone)  # the wheel, from the sdist
    (sdist,), (wheel,) = clone.glob("dist/*.tar.gz"), clone.glob("dist/*.whl")
    return {"sdist": sdist, "wheel": wheel, "git": f"git+{clone.as_uri()}"}


@pytest.fixture(scope="module")
def answers():
    """Those of the checkout."""
    found = json.loads(output_of(sys.executable, "-c", PROGRAM, *MODELS, cwd=ROOT))
    assert all(found[name] for name in MODELS)
    return found


def test_the_wheel_is_under_60_megabytes(sources):
    assert sources["wheel"].stat().st_size < 60e6


@pytest.mark.parametrize(
    ("source", "has_compiler"), [("wheel", True), ("sdist", True), ("git", True), ("sdist", False)]
)
def test_an_install_runs_every_model_without_torch(
    sources, answers, tmp_path, source, has_compiler
):
    output_of(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    programs = tmp_path / "env" / "bin"
    variables = {} if has_compiler else {"CC": "no-such-compiler"}
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    output_of(
        *pip,
        "install",
        "--no-cache-dir",
        "--no-compile",
        sources[source],
        cwd=tmp_path,
        **variables,
    )

    def run(*arguments, stdin=""):
        return output_of(programs / "seqlabel", *arguments, cwd=tmp_path, stdin=stdin)

    assert run("words", stdin="我们在北京学习。\n").split() == ["我们", "在", "北京", "学习", "。"]
    assert "LOC" in run("tag", stdin="我们在北京学习。\n")
    assert ("no compiled kernel" not in run("info")) == has_compiler
    assert (
        json.loads(output_of(programs / "python", "-c", PROGRAM, *MODELS, cwd=tmp_path)) == answers
    )

    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    assert not (packages / "torch").exists()
    tracked = output_of("git", "ls-files", "seqlabel", "resources", cwd=ROOT).splitlines()
    wanted = (name.removeprefix("seqlabel/") for name in tracked if "/kernel/" not in name)
    assert [name for name in wanted if not (packages / "seqlabel" / name).exists()] == []
