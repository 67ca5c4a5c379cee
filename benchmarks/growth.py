"""Time and memory at ten and a hundred times the usual size, each in a new process.

Arguments choose the rows whose names hold them.
"""

import gzip
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import corpora, measure
from seqlabel.corpus.lines import read_lines

RUNS = {
    "one character": "好",
    "dots": ".",
    "digits": "1",
    "quotes": '"',
    "@": "a@",
    "marks": "\u0301",
}
CALLS = """
import sys, seqlabel
texts = [f"我们在北京学习{n}年。Dr. Li left." for n in range(1000)]
call = eval(sys.argv[1])
for number in range(int(sys.argv[2])):
    call(texts[number % 1000])
"""

Arguments = list[str | Path]


def _written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def _one_line(piece: str, size: float) -> str:
    """Of so many bytes."""
    whole, rest = divmod(int(size), len(piece.encode()))
    return piece * whole + piece.encode()[:rest].decode(errors="ignore")


def cases(folder: Path) -> Iterator[tuple[str, tuple[float, float], Callable[[float], Arguments]]]:
    """A name, two sizes, and what gives Python's arguments for a size."""
    text, output = folder / "text.txt", f"--output={folder / 'output'}"
    chinese, english = ("".join(corpora.raw_lines(name)) for name in ("zh-raw", "wiki-raw"))
    pku = list(read_lines(corpora.segmented("pku").train))

    def reading(command: str, piece: str) -> Callable[[float], Arguments]:
        start = ["-m", "seqlabel", *command.split(), output]
        return lambda size: [*start, _written(text, _one_line(piece, size))]

    def training(lines: Callable[[int], list[str]]) -> Callable[[float], Arguments]:
        start = ["-m", "seqlabel", "train", "words-closed", output, "--set=training.epochs=1"]
        start += ["--set=training.refit=false", "--set=training.holdout=0", "--train"]
        return lambda size: [*start, _written(text, "\n".join(lines(int(size))))]

    def with_words(size: float) -> Arguments:
        words = map("".join, itertools.product(map(chr, range(0x4E00, 0x4E64)), repeat=3))
        listed = _written(folder / "words.txt", "\n".join(itertools.islice(words, int(size))))
        return [*reading("words", chinese)(1e6), "--user-words", listed]

    zh_tag, en_tag = "tag --model zh-entities", "tag --model en-entities"
    for command, prose in (("words", chinese), ("sentences", english), (zh_tag, chinese)):
        yield f"`{command}`, bytes of one line", (1e7, 1e8), reading(command, prose)
    for command in ("words", "sentences", zh_tag, en_tag):
        for name, piece in RUNS.items():
            yield f"`{command}`, bytes of {name}", (2e5, 2e6), reading(command, piece)
    yield "`words`, user words", (1e5, 1e6), with_words
    yield "`train`, copies of PKU", (1, 10), training(lambda size: pku * size)
    sentence = training(lambda size: [" ".join(pku)[: size * 8 // 5]])
    yield "`train`, characters of one sentence", (1e4, 1e5), sentence
    for call in ("seqlabel.words", "seqlabel.sentences"):
        yield f"`{call}`, calls", (1e6, 1e7), lambda n, call=call: ["-c", CALLS, call, f"{n:.0f}"]


def refusal(*arguments: str | Path) -> float:
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "seqlabel", *arguments], capture_output=True)
    assert done.returncode == 1, done.stderr
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure.heading("what grows", "to", "seconds", "MB", "at a tenth, seconds", "MB")
        for name, sizes, arguments in cases(Path(folder)):
            if all(word in name for word in sys.argv[1:]):
                small, large = (measure.python(*arguments(size)) for size in sizes)
                cells = (f"{n:.{n < 50:d}f}" for n in (*large, *small))
                measure.row(name, f"{sizes[1]:,.0f}", *cells)
        (bomb := Path(folder, "bomb.gz")).write_bytes(gzip.compress(b"a b\n" * (1 << 20)) * 1000)
        measure.heading("refused", "seconds")
        measure.row("4 GB of short lines in gzip", refusal("check", bomb))
        measure.row("an endless line", refusal("words", "/dev/zero"))
