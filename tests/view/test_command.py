import subprocess
import sys

import pytest

import seqlabel
from seqlabel.cli import application, view
from tests.cli.running import ENVIRONMENT, run

TEXT = "Ada met <Bob>\nin London.\n\n她没有去过北京。"


@pytest.fixture
def page(tmp_path):
    def page(*arguments):
        output = tmp_path / "page.html"
        application("view")(["view", "-o", *map(str, [output, *arguments])], standalone_mode=False)
        return output.read_text(encoding="utf-8")

    return page


def test_the_page_is_that_of_analyze_and_needs_no_torch():
    program = "import sys; sys.modules['torch'] = None; from seqlabel.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "view"],
        input=TEXT.replace("\n", "\r\n").encode("utf-16"),
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
        check=True,
    )
    assert result.stdout.decode() == seqlabel.analyze(TEXT).to_html("standard input")


def test_the_gold_may_come_from_standard_input(zh_words):
    html = run("view", "--model", "zh-words", "--gold", "-", stdin="我 们 在 北京\n".encode())
    assert "<h1>zh-words against standard input</h1>" in html
    assert html.count('<tr data-kind="joined"') == 1


@pytest.mark.parametrize(
    ("arguments", "rows", "drawn"),
    [
        ("--model zh-words", 3, 'class="words bar'),
        ("--model en-entities", 3, 'data-label="LOC"'),
        ("--model sentences", 2, 'title="SENTENCE'),
        ("--model sentences --split-lines", 3, 'title="SENTENCE'),
        ("--no-roles", 2, 'class="pos bar'),
    ],
)
def test_a_model_draws_its_own_layer(page, write, arguments, rows, drawn):
    html = page(write(TEXT), *arguments.split())
    assert html.count("<li ") == rows
    assert drawn in html
    assert 'class="roles' not in html


def test_each_of_several_files_has_a_heading(page, write):
    first, second = write("好", "a&b.txt"), write("", "empty.txt")
    html = page(first, second, "--model", "zh-words")
    assert "a&amp;b.txt</h2><ol>" in html
    assert 'empty.txt</h2><p class="note">No text.' in html


def test_too_long_a_text_is_refused_at_its_line(page, write, monkeypatch):
    monkeypatch.setattr(view, "MAX_TEXT", 20)
    with pytest.raises(seqlabel.InputError, match="line 2: the text passes 20 characters"):
        page(write(TEXT))


def test_the_page_never_replaces_its_input(page, write):
    path = write(TEXT, "page.html")
    with pytest.raises(seqlabel.OutputError, match="is also an input"):
        page(path)
    assert path.read_text(encoding="utf-8") == TEXT


def test_a_terminal_is_spared_the_html(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(seqlabel.OptionError, match=r"-o page\.html"):
        application("view")(["view"], standalone_mode=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--gold gold.txt", "Name it with --model"),
        ("a.txt --model zh-words --gold gold.txt", "--gold gives the text"),
        ("--column 2", "Name it with --gold"),
        ("--model zh-words --no-roles", "--no-roles is for all"),
        ("--model sentences-regex", "Give it --gold"),
        ("absent.txt", "absent.txt: No such file"),
    ],
)
def test_a_mistake_is_named(page, arguments, message):
    with pytest.raises(seqlabel.SeqlabelError, match=message):
        page(*arguments.split())
