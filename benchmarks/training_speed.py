"""Trains `words-fast` on PKU, from file to model, in another checkout and then in this one.

The ratio is that of CPU time, which other work on the machine changes least.
"""

import argparse
import os
import tempfile
from pathlib import Path

import seqlabel
from benchmarks import corpora, measure

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout whose kernel is built in place")
    checkouts = {"the other": parser.parse_args().other.resolve(), "this": Path.cwd()}
    pku, seconds = corpora.segmented("pku"), []
    train, test = pku.train.resolve(), pku.test.resolve()
    measure.heading("checkout", "F1", "seconds", "CPU seconds", "peak MB", "times as fast")
    with tempfile.TemporaryDirectory() as folder:
        for name, checkout in checkouts.items():
            os.chdir(checkout)  # `-m` looks there first
            model = Path(folder, "model")
            began = measure.cpu_seconds()
            cost = measure.python(
                "-m", "seqlabel", "train", "words-fast", "--train", train, "--output", model
            )
            seconds.append(measure.cpu_seconds() - began)
            sizes = f"{cost.seconds:.0f}", f"{seconds[-1]:.0f}", f"{cost.megabytes:.0f}"
            measure.row(
                name, seqlabel.evaluate(model, test)["f1"], *sizes, seconds[0] / seconds[-1]
            )
