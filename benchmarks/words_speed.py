"""Segmentation speed and start-up, beside jieba and its Rust port."""

import compileall
import logging
import statistics

import jieba
import rjieba

import seqlabel
from benchmarks import corpora, measure
from seqlabel import kernel

STARTS = {
    "seqlabel": "import seqlabel; seqlabel.words('我们在北京学习。')",
    "rjieba": "import rjieba; rjieba.cut('我们在北京学习。')",
    "jieba": "import jieba; jieba.setLogLevel(40); jieba.lcut('我们在北京学习。')",
}


def throughput() -> None:
    lines = corpora.raw_lines("zh-raw")
    runners = {"seqlabel.words": seqlabel.words, "rjieba.cut": rjieba.cut, "jieba.lcut": jieba.lcut}
    speeds = measure.race(runners, lines)
    measure.heading("a call per line", "M characters/s", "seqlabel's speed against it")
    for name, speed in speeds.items():
        measure.row(name, speed / 1e6, speeds["seqlabel.words"] / speed)


def start_up() -> None:
    compileall.compile_dir(seqlabel.__path__[0], quiet=1)  # as pip has done for the peers
    rounds = [[measure.python("-c", program) for program in STARTS.values()] for _ in range(11)]
    seconds = {
        name: statistics.median(cost.seconds for cost in costs)
        for name, *costs in zip(STARTS, *rounds, strict=True)
    }
    measure.heading("a new process", "seconds", "share of jieba's time", "MB")
    for (name, taken), cost in zip(seconds.items(), rounds[-1], strict=True):
        measure.row(name, taken, taken / seconds["jieba"], f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    print("kernel:", kernel.describe())
    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()  # which also warms its cache
    throughput()
    start_up()
