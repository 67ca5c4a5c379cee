import os
import re
import subprocess
import sys

import pytest

from seqlabel.compat import jieba
from seqlabel.compat.jieba.__main__ import main

# With None in sys.modules, an import fails as if the package were absent.
BARE = """
import runpy, sys
sys.modules.update(torch=None, jieba=None, spacy=None)
import seqlabel
assert "seqlabel.compat" not in sys.modules
import seqlabel.compat.jieba.analyse as analyse
assert analyse.extract_tags("我们在北京", 1) == ["北京"]
runpy.run_module("seqlabel.compat.jieba", run_name="__main__")
"""


@pytest.fixture
def run(monkeypatch, capsys, write, ours):
    for name in ("initialize", "load_userdict", "set_model", "lcut"):
        monkeypatch.setattr(jieba, name, getattr(ours, name))
    monkeypatch.setattr(jieba.posseg, "dt", jieba.posseg.POSTokenizer(ours))

    def run(text, *flags):
        monkeypatch.setattr(sys, "argv", ["jieba", str(write(text, "in.txt")), *map(str, flags)])
        main()
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "杭研 / 大厦 /   / 清华大学"),
        ("-q -d", "杭研 大厦   清华大学"),
        ("-n -d |", "杭|研|大厦| |清华大学"),
        ("--cut-all --delimiter=|", "杭|研|大厦| |清华|清华大学|华大|大学"),
        ("-a -d | -p", "杭研_nz|大厦_n| _x|清华大学_nt"),
        ("-d | -p /", "杭研/nz|大厦/n| /x|清华大学/nt"),
    ],
)
def test_flags(run, flags, expected):
    printed = run("杭研大厦 清华大学\r\n\n", "--model=zh-words", *flags.split())
    # 杭研 is an institute that names a building, so any kind of proper noun is right.
    assert re.sub("(?<=杭研.)n[st]", "nz", printed) == f"{expected}\n\n"


def test_dictionaries_and_model(run, write):
    files = "-D", write("年北 3\n", "main.txt"), "-u", write("京大\n", "user.txt")
    assert run("年北京大学", "-a", "-d", "|", *files) == "年北|京大|学\n"
    assert run("李小福", "--model", "zh-words") == "李 / 小福\n"


def test_a_mistake_gives_a_message(run):
    with pytest.raises(SystemExit, match=r"seqlabel: .*absent\.txt: no such file"):
        run("北京", "-u", "absent.txt")


def test_it_needs_neither_torch_nor_jieba_nor_a_locale():
    output = subprocess.check_output(
        [sys.executable, "-c", BARE, "-p"],
        input="我们在北京学习。\n".encode("gbk"),
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert output.decode() == "我们_r / 在_p / 北京_ns / 学习_v / 。_x\n"
