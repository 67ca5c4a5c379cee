"""Networks that are not folded, beside the same models in torch: speed, agreement and scores.

One thread, with a call for each text. The segmenters are trained once, briefly, and cached.
"""

import dataclasses

import rjieba
import torch

import seqlabel
from benchmarks import cache, corpora, measure, tagged_corpora
from seqlabel import kernel
from seqlabel.corpus.lines import read_lines
from seqlabel.store.recipe import Part

SEGMENTERS = {
    "`conv`, 3 layers of 96": {"encoder.kind": "conv", "encoder.hidden": 96},
    "`bilstm`, 64 each way": {"encoder.hidden": 64},
}
_PEERS = "torch", "rjieba"
_BRIEFLY = {"training.epochs": 2, "training.min_batches": 60, "training.bfloat16": "false"}


def roles() -> None:
    measure.heading("model", "times torch's speed", "same frames, %", "F1", "F1 in torch")
    for name, corpus, step in [("en-roles", "propbank", 10), ("zh-roles", "up-zh", 8)]:
        test, ours = tagged_corpora.splits(corpus).test, seqlabel.load(name)
        theirs = ours.with_options(device="cpu")
        texts = [each.text for each in ours.task.examples.read(test, None, None, {}).sentences]
        speeds = measure.race({"ours": ours.frames, "torch": theirs.frames}, texts[::step])
        found, expected = (_frames(model, "\n\n".join(texts)) for model in (ours, theirs))
        measure.row(
            f"`{name}`",
            speeds["ours"] / speeds["torch"],
            f"{100 * len(found & expected) / len(expected):.2f} of {len(expected):,}",
            *(seqlabel.evaluate(model, test)["f1"] for model in (ours, theirs)),
        )


def segmenters() -> None:
    corpus = corpora.segmented("gsdsimp")
    titles = read_lines(corpora.tables("news-titles-zh")[2])
    paragraphs = corpora.raw_lines("zh-raw", "news")[:100]
    texts = paragraphs, [line.split("\t")[1] for line in titles][:300]
    columns = [f"{kind}: times {peer}'s" for kind in ("paragraphs", "titles") for peer in _PEERS]
    measure.heading("encoder", "bits", "F1", "F1 in torch", *columns)
    for name, settings in SEGMENTERS.items():
        trained = cache.kept("words-bilstm", corpus.train, corpus.dev, settings | _BRIEFLY)[0]
        models = {"torch": trained.with_options(device="cpu")}
        models |= {str(bits): _with_bits(trained, bits) for bits in (16, 8)}
        scores = {key: seqlabel.evaluate(each, corpus.test)["f1"] for key, each in models.items()}
        runners = {key: model.split for key, model in models.items()} | {"rjieba": rjieba.cut}
        races = [measure.race(runners, each) for each in texts]
        for bits in ("16", "8"):
            ratios = (f"{own[bits] / own[peer]:.3g}" for own in races for peer in _PEERS)
            measure.row(name, bits, scores[bits], scores["torch"], *ratios)


def _frames(model: seqlabel.Model, text: str) -> set[tuple[object, ...]]:
    return {
        tuple((span.start, span.end, span.label) for span in (frame.predicate, *frame.arguments))
        for frame in model.frames(text)
    }


def _with_bits(model: seqlabel.Model, bits: int) -> seqlabel.Model:
    encoder = Part(
        model.data.recipe.encoder.kind, {**model.data.recipe.encoder.options, "bits": bits}
    )
    recipe = dataclasses.replace(model.data.recipe, encoder=encoder)
    return seqlabel.Model(dataclasses.replace(model.data, recipe=recipe))


if __name__ == "__main__":
    print("kernel:", kernel.describe())
    torch.set_num_threads(1)
    roles()
    segmenters()
