"""Times calls and processes, and prints tables."""

import functools
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import seqlabel

_ROUNDS = 3
_PORTION = 2000  # texts

# A process inherits the peak memory of the one that starts it, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak


def python(*arguments: str | os.PathLike[str]) -> Cost:
    """The cost of a new Python process."""
    command = [sys.executable, "-c", _WATCHER, sys.executable, *arguments]
    seconds, peak = map(float, subprocess.check_output(command).split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def cpu_seconds() -> float:
    """The CPU time so far of this process's threads, and of its children that have ended."""
    return sum(os.times()[:4])


def parameters(model: seqlabel.Model) -> dict[str, int]:
    sizes = {name: array.size for name, array in model.data.weights.items()}
    embedding = sum(size for name, size in sizes.items() if name.startswith("embedders."))
    return {"parameters": sum(sizes.values()), "embedding_parameters": embedding}


def race(runners: Mapping[str, Callable[[str], object]], texts: Sequence[str]) -> dict[str, float]:
    """Characters a second, with a call for each text.

    The runners take turns on portions of the texts, so that they meet the same load on the
    machine. Each portion counts with its best round.
    """
    seconds = dict.fromkeys(runners, 0.0)
    for start in range(0, len(texts), _PORTION):
        portion = texts[start : start + _PORTION]
        jobs = [functools.partial(_run_on, portion, run) for run in runners.values()]
        for name, least in zip(runners, best_times(jobs, _ROUNDS), strict=True):
            seconds[name] += least
    return {name: sum(map(len, texts)) / total for name, total in seconds.items()}


def best_times(jobs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The least seconds that each job takes, as they take turns."""
    times = [[_time(job) for job in jobs] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def _run_on(texts: Sequence[str], run: Callable[[str], object]) -> None:
    for text in texts:
        run(text)


def _time(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str | float) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.2f}" for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def rows(cells: Callable[..., Sequence[str | float]], runs: Sequence[Sequence[str]]) -> None:
    """Print a row for each run whose names hold all the command's arguments. There are as many
    at once as cores, and the processes that they start have one thread."""
    os.environ["OMP_NUM_THREADS"] = "1"
    chosen = [run for run in runs if all(word in " ".join(run) for word in sys.argv[1:])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for each in pool.map(lambda run: cells(*run), chosen):
            row(*each)
