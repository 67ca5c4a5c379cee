"""Runs each example, and the Python and the `seqlabel` commands on each page of the manual.

A comment `<!-- not run: why -->` on the line before a block leaves it out.
"""

import gzip
import io
import re
import runpy
import shlex
import socket
import sys
from pathlib import Path

import pytest

import seqlabel
from seqlabel import cli
from seqlabel.training import preparing
from tests import toy, toy_texts

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")

# Other tests run these: the first two on a corpus, and the last on a cluster.
RUN_ELSEWHERE = {"__init__", "plug_ins", "radicals", "spark"}
EXAMPLES = sorted({path.stem for path in ROOT.glob("examples/*.py")} - RUN_ELSEWHERE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with nothing to reach beyond it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("it uses the network"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it uses the network"))
    return tmp_path


@pytest.fixture
def brief_training(monkeypatch):
    prepare, brief = preparing.prepare, toy.QUICK | {"training.epochs": 1}
    monkeypatch.setattr(
        preparing, "prepare", lambda recipe, own, *rest: prepare(recipe, brief | own, *rest)
    )


def write_what_pages_name(write, page):
    chinese = [*toy.sentences(12, seed=0), ["上海", "男", "女", "父", "沪", "苹果", "香蕉"]]
    segmented = "".join(" ".join(each) + "\n" for each in chinese)
    english = "\n".join("\n".join(each) + "\n" for each in toy.paragraphs(8, seed=0))
    raw = "".join(f"{''.join(each)}\n" for each in chinese) + "man king woman queen\n"
    files = {
        "corpus train test gold my-domain": english if page == "sentences" else segmented,
        "raw notes news tokens": english.replace(".\n", ". ") if page == "sentences" else raw * 9,
        "english": english,
        "raw-test": segmented.replace(" ", ""),
        "names terms": "云原生\n",
        "questions questions-words": ": family\nman king woman queen\n京 沪 男 女\n",
    }
    for names, content in files.items():
        for name in names.split():
            write(content, f"{name}.txt")
    write(gzip.compress(raw.encode()), "book.txt.gz")
    for name in ("pairs.tsv", "wordsim353.tsv"):
        write(
            "man\tking\t5\nman\tqueen\t2\nking\tqueen\t8\n京\t沪\t8\n京\t男\t1\n男\t女\t9\n", name
        )
    write("name,label\n云原生,TERM\n", "names.csv")
    write("the 0.1 0.2\nof 0.3 0.1\n", "glove.6B.100d.txt")
    for name, task in {"titles": "classify", "judged": "rank", "parallel": "translate"}.items():
        toy_texts.write(Path(f"{name}.tsv"), toy_texts.ROWS[task](40, seed=0))
    for seed, name in enumerate(("train", "dev", "test")):
        toy.write_clauses(Path(f"{name}.conll"), toy.clauses(12, seed), "entities")


def run_commands(block, monkeypatch):
    for line in block.splitlines():
        words = shlex.split(line.removeprefix("$ "), comments=True)
        if words[:1] == ["seqlabel"] and not {"|", ">", "<"} & set(words):
            monkeypatch.setattr(sys, "argv", words)
            with pytest.raises(SystemExit) as stopped:
                cli.main()
            assert not stopped.value.code, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_snippets_run(page, folder, brief_training, write, monkeypatch, capfd):
    write_what_pages_name(write, page.stem)
    names = {"__name__": "__main__", "seqlabel": seqlabel}
    for is_left_out, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python" and not is_left_out:
            exec(compile(block, page.name, "exec"), names)
        elif language in ("sh", "console") and not is_left_out:
            run_commands(block, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_links_lead_somewhere(page):
    for name, anchor in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, folder, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name])
    monkeypatch.setattr(sys, "stdin", io.StringIO("我们讨论云原生的问题。\n"))
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert capsys.readouterr().out.strip()
