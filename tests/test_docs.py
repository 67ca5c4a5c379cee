"""Runs each example, and the code blocks of each page of the manual, as `snippets` describes."""

import gzip
import io
import re
import runpy
import socket
import sys
from pathlib import Path

import pytest

from seqlabel.training import preparing
from tests import toy, toy_texts
from tests.snippets import BLOCK, ROOT, outputs_of

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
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


each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix()
)


@each_page
def test_a_pages_snippets_give_what_it_shows(page, folder, brief_training, write):
    write_what_pages_name(write, page.stem)
    outputs = outputs_of(page.read_text(encoding="utf-8"))
    if wrong := [f"{page.relative_to(ROOT)}:{each}" for each in outputs if not each.is_right]:
        pytest.fail("\n\n".join(wrong), pytrace=False)


@pytest.mark.parametrize(
    ("language", "block", "verdicts"),
    [
        ("python", "[1, 2]  # [1, 2]\n[1, 2]  # [1, 3]\n[1, 2]  # two numbers", [True, False]),
        ("python", "[1, 2]\n# [1,\n#  …]\n[1, 2]\n# [2, …]\n1 + 1  # 3", [True, False, False]),
        ("python", "for each in 'ab':\n    print(each)\n# a\n# b\nprint(1)  # two", [True, False]),
        ("console", "$ echo '他来了' | seqlabel words\n他 来 了", [True]),
        ("console", "$ cat a.txt\n他来了\n$ seqlabel words a.txt\n他 来了", [False]),
    ],
)
def test_a_wrong_output_is_noticed(language, block, verdicts, folder):
    assert [each.is_right for each in outputs_of(f"```{language}\n{block}\n```")] == verdicts


@each_page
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


def test_the_readme_leads_to_every_page_but_the_benchmarks_own():
    listed = {ROOT / name for name, _ in LINK.findall((ROOT / "README.md").read_text("utf-8"))}
    assert {page for page in PAGES if page.parent.name != "benchmarks"} - listed == {
        ROOT / "README.md"
    }
