"""Labels a large file in one process and in two, by the command and by `Model.pipe`."""

import argparse
import filecmp
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import corpora, measure

_PIPE = """
import sys, seqlabel
if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[3], "w") as counts:
        for spans in seqlabel.load("zh-words").pipe(lines, jobs=int(sys.argv[2])):
            print(len(spans), file=counts)
"""


def command(text: Path, jobs: int, output: Path) -> measure.Cost:
    return measure.python("-m", "seqlabel", "words", text, f"--jobs={jobs}", "-o", output)


def pipe(text: Path, jobs: int, output: Path) -> measure.Cost:
    return measure.python("-c", _PIPE, text, str(jobs), output)


def filled(path: Path, megabytes: int) -> Path:
    """With zh-raw, again and again."""
    block = "".join(line + "\n" for line in corpora.raw_lines("zh-raw")).encode()
    with path.open("wb") as stream:
        while (missing := megabytes * 10**6 - stream.tell()) > 0:
            stream.write(block[: block.find(b"\n", missing) + 1 or None])
    return path


def compare(name: str, run, megabytes: int, folder: Path) -> None:
    """The ceiling is the gain of two separate programs, each with half of the text."""
    text, half = filled(folder / "text", megabytes), filled(folder / "half", megabytes // 2)
    one, two = (run(text, jobs, folder / str(jobs)) for jobs in (1, 2))
    if not filecmp.cmp(folder / "1", folder / "2", shallow=False):
        raise SystemExit(f"{name}: two processes gave other output than one")
    with ThreadPoolExecutor(2) as pool:
        apart = max(pool.map(lambda own: run(half, 1, folder / own).seconds, "12"))
    measure.row(
        *(name, f"{megabytes:,}", f"{one.seconds:.1f}", f"{two.seconds:.1f}"),
        *(one.seconds / two.seconds, one.seconds / apart),
        *(f"{one.megabytes:.0f}", f"{two.megabytes:.0f}"),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=int, nargs="*", default=[20, 200], metavar="MB")
    parser.add_argument("--pipe", type=int, nargs="*", default=[4, 40], metavar="MB")
    chosen = parser.parse_args()
    times = ("seconds, one job", "two", "gain", "ceiling")
    measure.heading("", "MB of text", *times, "peak MB, one job", "two")
    for name, run in (("`seqlabel words`", command), ("`Model.pipe`", pipe)):
        for megabytes in getattr(chosen, run.__name__):
            with tempfile.TemporaryDirectory() as folder:
                compare(name, run, megabytes, Path(folder))
