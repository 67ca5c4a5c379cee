"""What one abi3 wheel would cost: the kernel beside a build with `stable_abi.h`."""

import functools
import importlib.util
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import seqlabel
from benchmarks import corpora, measure
from seqlabel import kernel

SOURCES = Path(kernel.__file__).parent
ROUNDS = 100


def burdened_kernel(folder: str) -> Any:
    library = Path(folder, "_seqlabel_kernel.so")
    command = ["cc", "-w", "-shared", "-fPIC", "-DNDEBUG", f"@{SOURCES / 'compile_flags.txt'}"]
    command += ["-I", sysconfig.get_path("include"), "-include", Path(__file__).with_suffix(".h")]
    subprocess.run([*command, *SOURCES.glob("*.c"), "-lm", "-o", library], check=True)
    return importlib.util.module_from_spec(
        importlib.util.spec_from_file_location(library.stem, library)
    )


def job(native: Any, name: str, method: str, texts: Sequence[str]) -> Callable[[], float]:
    """Return a function that gives the CPU time of a model's calls on one of the kernels."""

    def run(call: Callable[[str], object]) -> float:
        kernel.native, began = native, time.thread_time()
        for text in texts:
            call(text)
        return time.thread_time() - began

    kernel.native = native
    return functools.partial(run, getattr(seqlabel.load(name), method))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        kernels = kernel.native, burdened_kernel(folder)
    chinese = corpora.raw_lines("zh-raw", "news")[:100]
    english = corpora.raw_lines("wiki-raw", "paragraphs")[:500]
    runs = [
        ("zh-words", "split", "Chinese paragraphs", chinese),
        ("zh-words", "spans", "Chinese paragraphs", chinese),
        ("sentences", "split", "Chinese paragraphs", chinese),
        ("sentences", "split", "wiki-raw", english),
        ("sentences", "split", "wiki-raw, as one text", ["\n\n".join(english)]),
    ]
    measure.heading("model", "call", "texts", "more CPU time, %")
    for name, method, description, texts in runs:
        jobs = [job(native, name, method, texts) for native in kernels]
        own, stable = map(
            min, zip(*([each() for each in jobs] for _ in range(ROUNDS)), strict=True)
        )
        measure.row(f"`{name}`", f"`{method}`", description, f"{100 * (stable / own - 1):.1f}")
