"""Builds the committed tree, installs it elsewhere in each way, and runs the main job."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[1]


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


def test_the_wheel_is_under_50_megabytes(sources):
    assert sources["wheel"].stat().st_size < 50e6


@pytest.mark.parametrize(
    ("source", "has_compiler"), [("wheel", True), ("sdist", True), ("git", True), ("sdist", False)]
)
def test_an_install_runs_the_main_job(sources, tmp_path, source, has_compiler):
    output_of(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    programs = tmp_path / "env" / "bin"
    variables = {} if has_compiler else {"CC": "no-such-compiler"}
    install = (programs / "pip", "install", "--no-cache-dir", sources[source])
    output_of(*install, cwd=tmp_path, **variables)

    def run(*arguments, stdin=""):
        return output_of(programs / "seqlabel", *arguments, cwd=tmp_path, stdin=stdin)

    assert run("words", stdin="我们在北京学习。\n").split() == ["我们", "在", "北京", "学习", "。"]
    assert "LOC" in run("tag", stdin="我们在北京学习。\n")
    assert ("no compiled kernel" not in run("info")) == has_compiler
    assert list(tmp_path.glob("env/lib/*/site-packages/seqlabel/py.typed"))
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))
