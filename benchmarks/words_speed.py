"""The speed of Chinese prediction beside rjieba, jieba's Rust port, on one thread.

Arguments choose among the tables: calls, table, start, memory and commands.
"""

import compileall
import functools
import logging
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import rjieba

import seqlabel
from benchmarks import corpora, measure
from seqlabel import kernel
from seqlabel.compat import jieba as layer
from seqlabel.corpus.lines import read_lines

FIRST_CUT = "我们在北京学习。"
STARTS = {
    "seqlabel": f"import seqlabel; seqlabel.words({FIRST_CUT!a})",
    "rjieba": f"import rjieba; rjieba.cut({FIRST_CUT!a})",
    "jieba": f"import jieba; jieba.setLogLevel(40); jieba.lcut({FIRST_CUT!a})",
    "only `import numpy`": "import numpy",
}


@functools.cache
def texts() -> dict[str, list[str]]:
    rows = (line for path in corpora.tables("news-titles-zh") for line in read_lines(path))
    return {
        "paragraphs": corpora.raw_lines("zh-raw", "news"),
        "titles": [row.split("\t")[1] for row in rows],
    }


def calls() -> None:
    import jieba

    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()
    fine = seqlabel.load("zh-words-open")
    # Each with its peer, and how thinly the texts are sampled for it.
    pairs: dict[str, tuple[Callable[[str], object], Callable[[str], object], int]] = {
        "`words` | `cut`": (seqlabel.words, rjieba.cut, 1),
        "`zh-words-open` `split` | `cut`": (fine.split, rjieba.cut, 3),
        "the same, coarse | `cut`": (fine.with_options(grain="coarse").split, rjieba.cut, 3),
        "`zh-words` `spans` | `tokenize`": (seqlabel.load("zh-words").spans, rjieba.tokenize, 3),
        "jieba layer `lcut` | `cut`": (layer.lcut, rjieba.cut, 3),
        "jieba layer `lcut_for_search` | `cut_for_search`": (
            layer.lcut_for_search,
            rjieba.cut_for_search,
            3,
        ),
        "`zh-pos` `spans` | `tag`": (seqlabel.load("zh-pos").spans, rjieba.tag, 5),
        "`analyze`, no roles | `tag`": (
            functools.partial(seqlabel.analyze, roles=False),
            rjieba.tag,
            10,
        ),
        "jieba's own `lcut` | `cut`": (jieba.lcut, rjieba.cut, 30),
    }
    columns = (f"{name}: {each}" for name in texts() for each in ("M characters/s", "ratio"))
    measure.heading("a call for each text", "against rjieba's", *columns)
    for name, (ours, theirs, step) in pairs.items():
        races = (measure.race({"a": ours, "b": theirs}, own[::step]) for own in texts().values())
        measure.row(name, *(x for each in races for x in (each["a"] / 1e6, each["a"] / each["b"])))


def table() -> None:
    titles, model = texts()["titles"], seqlabel.load("zh-words")
    jobs = {
        "a loop of rjieba's `tokenize`": functools.partial(_loop, rjieba.tokenize, titles),
        "`table`": functools.partial(model.table, titles),
        "`table`, no probabilities": functools.partial(model.table, titles, probabilities=False),
    }
    seconds = measure.best_times(list(jobs.values()), 5)
    measure.heading("all the titles", "M characters/s", "ratio")
    for name, taken in zip(jobs, seconds, strict=True):
        measure.row(name, sum(map(len, titles)) / taken / 1e6, seconds[0] / taken)


def start() -> None:
    compileall.compile_dir(seqlabel.__path__[0], quiet=1)  # as pip has done for the peers
    rounds = [[measure.python("-c", program) for program in STARTS.values()] for _ in range(7)]
    seconds = {
        name: statistics.median(cost.seconds for cost in costs)
        for name, *costs in zip(STARTS, *rounds, strict=True)
    }
    measure.heading("a new process that cuts one sentence", "seconds", "ratio", "MB")
    for (name, taken), cost in zip(seconds.items(), rounds[-1], strict=True):
        measure.row(name, taken, seconds["rjieba"] / taken, f"{cost.megabytes:.0f}")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_text("\n\n".join(texts()["paragraphs"])[: 10**6], encoding="utf-8")
        text = f"open({str(path)!a}, encoding='utf-8').read()"
        program = f"import seqlabel; seqlabel.analyze({text}, roles=False)"
        measure.heading("`analyze` of a million characters, no roles", "MB at the peak")
        for name, more in {"the call": "", "and reading `words`": ".words"}.items():
            measure.row(name, f"{measure.python('-c', program + more).megabytes:.0f}")


def commands() -> None:
    """A command's start is left out. It is timed on the two lines that the file begins with,
    which load the models of both languages and the patterns for addresses."""
    runs: dict[str, tuple[Callable[[str], object], int]] = {
        "words": (seqlabel.words, 10**7),
        "tag --model zh-pos": (seqlabel.load("zh-pos").spans, 2 * 10**6),
        "tag": (functools.partial(seqlabel.analyze, roles=False), 10**6),
    }
    measure.heading("command", *(f"{name}: against the library's loop" for name in texts()))
    with tempfile.TemporaryDirectory() as folder:
        for command, (call, size) in runs.items():
            ratios = []
            for own in texts().values():
                lines = (own * 9)[: size * len(own) // sum(map(len, own))]
                jobs = [functools.partial(_loop, call, lines)]
                for name, part in {"all": lines, "first": []}.items():
                    text = "\n".join([FIRST_CUT, "Write to me@example.com.", *part])
                    Path(folder, name).write_text(text, encoding="utf-8")
                    arguments = [*command.split(), Path(folder, name), "-o", Path(folder, "out")]
                    jobs.append(functools.partial(measure.python, "-m", "seqlabel", *arguments))
                library, whole, first = measure.best_times(jobs, 3)
                ratios.append(library / (whole - first))
            measure.row(f"`seqlabel {command}`", *ratios)


def _loop(call: Callable[[str], object], lines: Sequence[str]) -> None:
    for line in lines:
        call(line)


if __name__ == "__main__":
    print("kernel:", kernel.describe())
    for each in (calls, table, start, memory, commands):
        if each.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            each()
