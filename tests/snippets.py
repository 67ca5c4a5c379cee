"""Runs the code blocks of a page, and compares what they give with the outputs that they show.

An output is shown in these ways. In each, `…` or `...` matches any text, and a run of white space
matches any other.

- A Python expression has its value in a comment that begins like one: with a bracket, a quote, a
  number, a constant or `Name(`. The comment is on the same line, or on the lines just below.
- A Python statement that prints has the printed text in such a comment, however that begins.
- In a `console` block, a command's standard output follows its line `$ command`. `$ cat FILE`
  shows an input, which is written to that file. Commands in an `sh` block must only succeed.

A comment `<!-- not run: why -->` on the line before a block leaves it out.
"""

import ast
import contextlib
import io
import re
import runpy
import shlex
import sys
import tempfile
import tokenize
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import seqlabel

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- not run: [^\n]*? -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
_VALUE = re.compile(r"""[\[({'"]|-?\d[\d.…]*$|(True|False|None)$|\w+\(""")
_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


class Output(NamedTuple):
    line: int
    code: str
    shown: str
    real: str

    @property
    def is_right(self):
        pieces = (re.escape(" ".join(each.split())) for each in re.split(r"…|\.\.\.", self.shown))
        return bool(re.fullmatch(".*".join(pieces), " ".join(self.real.split())))

    def __str__(self):
        return f"{self.line}: {self.code}\nshows\n{self.shown.rstrip()}\nbut gives\n{self.real}"


def outputs_of(page):
    """Run a page's blocks in order, in the current folder, and yield each output that is shown."""
    names = {"__name__": "__main__", "seqlabel": seqlabel}
    for found in BLOCK.finditer(page):
        is_left_out, language, block = found.groups()
        block = "\n" * page.count("\n", 0, found.start(3)) + block  # so that lines are the page's
        if is_left_out:
            continue
        if language == "python":
            yield from _python(block, names)
        elif language == "console":
            yield from _console(block)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)
                if words[:1] == ["seqlabel"] and not {"|", ">", "<"} & set(words):
                    _command(words)


def _python(block, names):
    tokens = tokenize.generate_tokens(io.StringIO(block).readline)
    comments = {each.start[0]: each for each in tokens if each.type == tokenize.COMMENT}
    for statement in ast.parse(block).body:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if isinstance(statement, ast.Expr):
                value = eval(compile(ast.Expression(statement.value), "the page", "eval"), names)
            else:
                exec(compile(ast.Module([statement], []), "the page", "exec"), names)
        shown, code = _comment_at(statement.end_lineno, comments), ast.unparse(statement)
        if shown and "print(" in code:
            yield Output(statement.lineno, code, shown, printed.getvalue())
        elif isinstance(statement, ast.Expr) and _VALUE.match(shown):
            yield Output(statement.lineno, code, shown, repr(value))


def _comment_at(line, comments):
    """Return the lines of comment just below a line, or else the comment at its end."""
    last = line
    while last + 1 in comments and comments[last + 1].line.startswith("#"):
        last += 1
    lines = range(line + 1, last + 1) or [line]
    return "\n".join(comments[each].string[2:] for each in lines if each in comments)


def _console(block):
    for found in _COMMAND.finditer(block):
        command, shown = found.groups()
        match shlex.split(command, comments=True):
            case ["cat", name]:
                Path(name).parent.mkdir(exist_ok=True)
                Path(name).write_text(shown, encoding="utf-8")
                continue
            case ["echo", text, "|", *words]:
                real = _command(words, text + "\n")
            case words:
                real = _command(words)
        yield Output(block.count("\n", 0, found.start()) + 1, command, shown, real)


def _command(words, given=""):
    """Run `seqlabel` or a Python script of the project in this process, and return its output."""
    assert words[0] in ("seqlabel", "python"), f"cannot run {words}: mark its block as not run"
    is_script = words[0] == "python"
    script = ROOT / (words[1] if is_script else "seqlabel/__main__.py")
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdin,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        mock.patch.multiple(sys, argv=words[is_script:], stdin=stdin, stdout=stdout),
    ):
        stdin.write(given)
        stdin.seek(0)
        try:
            runpy.run_path(str(script), run_name="__main__")
        except SystemExit as stopped:
            if stopped.code:
                raise AssertionError(f"{shlex.join(words)} failed: {stopped}") from None
        stdout.seek(0)
        return stdout.read()
