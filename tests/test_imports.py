"""A program pays only for the modules that it uses."""

import ast
import fnmatch
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import seqlabel

TRAINING_SIDE = """*.examples *.evaluate *.gold seqlabel.metrics* seqlabel.corpus.formats*
seqlabel.training* seqlabel.evaluation seqlabel.nn* torch jieba tomllib tomli"""
UNRELATED = """seqlabel.vectors* seqlabel.view* seqlabel.compat* seqlabel.corpus.downloads*
concurrent* multiprocessing* urllib.request *.features.transformer *.features.radical"""


def unwanted(program, patterns):
    """The modules that match a pattern, of those that a new process imports for the program."""
    program = f"import sys, atexit; atexit.register(lambda: print(*sys.modules)); {program}"
    output = subprocess.check_output([sys.executable, "-c", program], input="我们\n".encode())
    modules = output.decode().splitlines()[-1].split()
    assert "seqlabel" in modules
    return sorted(name for each in patterns.split() for name in fnmatch.filter(modules, each))


def command(*arguments):
    return f"from seqlabel.cli import main; sys.argv[1:] = {arguments}; main()"


def test_importing_the_package_loads_only_its_errors():
    loaded = unwanted("import seqlabel; dir(seqlabel)", "seqlabel.* numpy")
    assert loaded == ["seqlabel.errors", "seqlabel.version"]


def test_words_needs_no_numpy(native):
    program = "import seqlabel; seqlabel.words('写信给a@b.cn吧👍'); seqlabel.words(' ')"
    assert unwanted(program, "numpy seqlabel.model") == []


@pytest.mark.parametrize(
    ("task", "call"), [("words", "load('zh-words').split"), ("sentences", "sentences")]
)
def test_a_first_call_loads_only_its_own_task(task, call):
    program = f"import seqlabel; seqlabel.{call}('我们在北京。')"
    patterns = f"{TRAINING_SIDE} {UNRELATED} seqlabel.corpus* seqlabel.pipeline regex typer rich"
    # NumPy 2 imports it on first use, and even an annotation is a use.
    patterns += " numpy.random" * (np.__version__ >= "2")
    assert unwanted(program, f"{patterns} seqlabel.tasks.[!b]*.predict") == [
        f"seqlabel.tasks.{task}.predict"
    ]


@pytest.mark.parametrize("name", ["words", "sentences"])
def test_a_command_loads_no_other_command_and_no_training(name):
    others = "seqlabel.cli.train seqlabel.cli.view seqlabel.cli.data seqlabel.pipeline"
    assert unwanted(command(name), f"{TRAINING_SIDE} {UNRELATED} {others}") == []


def test_the_jieba_layer_loads_no_readers_and_no_keywords_to_cut():
    program = "import seqlabel.compat.jieba as jieba; jieba.lcut_for_search('我们在北京')"
    assert unwanted(program, f"{TRAINING_SIDE} *.corpus* *.analyse *.posseg concurrent*") == []


def test_the_list_of_commands_loads_no_training_and_no_scoring():
    patterns = "*.examples seqlabel.tasks.*.evaluate seqlabel.training* seqlabel.vectors* torch"
    assert unwanted(command("--help"), f"{patterns} seqlabel.pretraining* seqlabel.metrics*") == []


def test_the_version_needs_no_command():
    assert unwanted(command("--version"), "seqlabel.cli.* numpy") == []


def test_subpackages_are_attributes_without_an_import():
    program = "import seqlabel; seqlabel.chain.viterbi, seqlabel.features.Symbols"
    assert unwanted(program, "seqlabel.chain seqlabel.model") == ["seqlabel.chain"]
    assert not hasattr(seqlabel, "nothing")
    assert not hasattr(seqlabel, "no.thing")


def test_type_checkers_see_each_lazy_name_where_it_is_found():
    tree = ast.parse(Path(seqlabel.__file__).read_text(encoding="utf-8"))
    (block,) = (node for node in tree.body if isinstance(node, ast.If))
    typed = {(node.module, alias.name) for node in block.body for alias in node.names}
    exports = seqlabel._EXPORTS.items()
    assert typed == {(f"seqlabel.{module}", name) for module, names in exports for name in names}
    assert all(name in dir(seqlabel) and hasattr(seqlabel, name) for name in seqlabel.__all__)
