"""Characters, radicals and both in one small window network, by the amount of training data.

Finished runs are cached. It prints its tables, those of `radical_texts` among them, and draws
docs/benchmarks/radical-study.png.
"""

import collections
import functools
import itertools
import multiprocessing
import os
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import seqlabel
from benchmarks import cache, corpora, measure, radical_texts
from seqlabel.corpus.segmented import Sentence, read_segmented
from seqlabel.store.pictures import figure, save

EMBEDDERS = {
    "char": {"width": 32, "dropout": 0.05, "min_count": 1},
    "radical": {"width": 32, "dropout": 0.05, "min_count": 1},
}
INPUTS = {"characters": ["char"], "radicals": ["radical"], "both": ["char", "radical"]}
EPOCHS = {1: 10, 10: 6, 100: 3}  # by the percentage of the data
CORPORA, SEEDS = ("pku", "msr"), range(3)
RARE = 5  # a Han character is rare if a run's training data has it less often
RESAMPLES = 1000


class Run(NamedTuple):
    corpus: str
    percent: int
    is_pretrained: bool
    input: str
    seed: int

    def recipe(self) -> dict[str, Any]:
        embedders = {name: dict(EMBEDDERS[name]) for name in INPUTS[self.input]}
        for name, options in embedders.items() if self.is_pretrained else ():
            options["vectors"] = cache.vectors("zh-raw", name, width=32)
        training = {"epochs": EPOCHS[self.percent], "learning_rate": 0.015, "seed": self.seed}
        return {
            "task": "words",
            "embedders": embedders,
            "encoder": {"kind": "window", "size": 5, "hidden": 64},
            "objective": "softmax",
            "training": training | {"holdout": 0, "min_batches": 40},
        }


@functools.cache
def sentences(path: Path) -> list[Sentence]:
    return read_segmented(path).sentences


def spans(words: Sequence[str]) -> dict[int, str]:
    return dict(zip(itertools.accumulate(map(len, words)), words, strict=True))


def train(run: Run) -> dict[str, Any]:
    """The seed also draws the data. Each test sentence's counts are kept, for the bootstrap."""
    corpus = corpora.segmented(run.corpus)
    every = sentences(corpus.train)
    chosen = random.Random(run.seed).sample(every, len(every) * run.percent // 100)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(each.segmented + "\n" for each in chosen), encoding="utf-8")
        model = seqlabel.train(run.recipe(), train=path, device="cpu")

    known = {word for each in chosen for word in each.words}
    seen = collections.Counter("".join(each.text for each in chosen))
    counts, recalled = [], collections.defaultdict(list)
    for sentence in sentences(corpus.test):
        gold, found = spans(sentence.words), spans(model.split(sentence.text))
        counts.append([len(gold.items() & found.items()), len(gold) + len(found)])
        for end, word in gold.items():
            if word not in known:
                recalled["oov"].append(found.get(end) == word)
            if any("\u3400" <= each <= "\u9fff" and seen[each] < RARE for each in word):
                recalled["rare"].append(found.get(end) == word)
    recalls = {name: 100 * np.mean(flags) for name, flags in recalled.items()}
    return {"counts": counts} | recalls | measure.parameters(model)


def result(run: Run) -> dict[str, Any]:
    return cache.result("radical-study", [run, run.recipe()], lambda: train(run))


def resampled_f1(results: Sequence[dict[str, Any]]) -> np.ndarray:
    """The mean over the seeds: on the test set, and then on each resample of its sentences. The
    resamples are the same for every input, which pairs them."""
    counts = np.array([each["counts"] for each in results])  # [seed, sentence, 2]
    size = counts.shape[1]
    weights = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    totals = np.vstack([np.ones(size), weights]) @ counts
    return (200 * totals[..., 0] / totals[..., 1]).mean(axis=0)


def report(results: dict[Run, dict[str, Any]]) -> None:
    scores = ("F1", "against characters", "95% interval", "OOV recall", "rare recall")
    measure.heading("corpus", "data", "pre-trained", "input", *scores, "k parameters")
    picture = figure(9, 3.6)
    panels = dict(zip(CORPORA, picture.subplots(1, 2, sharey=True), strict=True))
    lines = collections.defaultdict(list)
    for key, runs in itertools.groupby(results, lambda run: run[:4]):
        corpus, percent, is_pretrained, input = key
        own = [results[run] for run in runs]
        f1 = resampled_f1(own)
        gain = f1 - resampled_f1([results[Run(*key[:3], "characters", seed)] for seed in SEEDS])
        interval = "{:+.2f} to {:+.2f}".format(*np.percentile(gain[1:], [2.5, 97.5]))
        means = [np.mean([each[name] for each in own]) for name in ("oov", "rare", "parameters")]
        measure.row(
            *(corpus.upper(), f"{percent}%", "yes" if is_pretrained else "no", input, f1[0]),
            *(("", "") if input == "characters" else (f"{gain[0]:+.2f}", interval)),
            *(f"{means[0]:.1f}", f"{means[1]:.1f}", f"{means[2] / 1000:.0f}"),
        )
        lines[corpus, is_pretrained, input].append(f1[0])

    for (corpus, is_pretrained, input), values in lines.items():
        style = f"C{list(INPUTS).index(input)}" + ("o--" if is_pretrained else "o-")
        label = input + ", pre-trained" * is_pretrained
        panels[corpus].plot(list(map("{}%".format, EPOCHS)), values, style, label=label, ms=3)
        panels[corpus].set(title=corpus.upper(), xlabel="share of the training data")
        panels[corpus].grid(alpha=0.3)
    panels["pku"].set(ylabel="F1 on the test set")
    panels["msr"].legend(fontsize="x-small")
    save(picture, Path(__file__).parents[1] / "docs/benchmarks" / "radical-study.png")


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    runs = list(map(Run._make, itertools.product(CORPORA, EPOCHS, (False, True), INPUTS, SEEDS)))
    Run("pku", 1, True, "both", 0).recipe()  # learns the vectors, before the workers want them
    with multiprocessing.get_context("spawn").Pool() as pool:
        report(dict(zip(runs, pool.map(result, runs, chunksize=1), strict=True)))
    radical_texts.report()

    measure.heading("corpus", "table", "types", "parts", "coverage", "collision rate")
    for name, source in itertools.product(CORPORA, ("components", "cangjie", "kangxi")):
        found = seqlabel.report_parts(corpora.segmented(name).train, source=source)
        sizes = (f"{found['types']:,}", f"{found['parts']:,}")
        measure.row(
            name.upper(), source, *sizes, f"{found['coverage']:.3f}", found["collision_rate"]
        )
