"""Translators: a forward and a reversed source, beams, an ensemble, and attention.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them. The models are cached.
"""

import seqlabel
from benchmarks import cache, corpora, measure

BEAMS = (1, 2, 12)
MODELS = {
    "reversed": ("translate-lstm", {}),
    "forward": ("translate-lstm", {"head.reverse": "false"}),
    "attention": ("translate-attention", {}),
}
SINGLE = [("multi30k-en-fr", name) for name in MODELS]
SINGLE += [("tatoeba-zh-en", "reversed"), ("tatoeba-zh-en", "attention")]
ENSEMBLES = [("multi30k-en-fr", "reversed + forward")]


def cells(corpus: str, names: str) -> list[str | float]:
    train, dev, test = corpora.tables(corpus)
    members = [MODELS[name] for name in names.split(" + ")]
    runs = [cache.kept(recipe, train, dev, settings) for recipe, settings in members]
    first, *others = (model for model, _ in runs)
    scores = [
        seqlabel.evaluate(first.with_options(beam=beam, ensemble=others), test) for beam in BEAMS
    ]
    minutes = sum(cost.seconds for _, cost in runs) / 60
    bleus = [each["bleu"] for each in scores]
    return [corpus, f"`{members[0][0]}`", names, *bleus, scores[-1]["chrf"], f"{minutes:.0f}"]


if __name__ == "__main__":
    beams = (f"BLEU, beam {beam}" for beam in BEAMS)
    measure.heading("corpus", "recipe", "model", *beams, f"chrF, beam {BEAMS[-1]}", "minutes")
    measure.rows(cells, SINGLE)
    measure.rows(cells, ENSEMBLES)
