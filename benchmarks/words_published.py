"""Trains the published segmenters, and prints their scores beside the papers'.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them.
"""

import seqlabel
from benchmarks import cache, corpora, measure
from seqlabel.store.recipe import read_recipe

PRETRAINED = ", pre-trained"  # each embedder starts from skip-gram vectors of zh-raw
# The recipe, and the published F1 on PKU and on MSR.
ROWS = {
    "`words-crf`": ("words-crf", "87.1", "88.4"),
    "`words-psa`": ("words-psa", "92.4", "93.3"),
    "`words-radical`": ("words-radical", "92.3", "93.3"),
    "`words-mmtnn`": ("words-mmtnn", "93.5", "94.4"),
    "`words-mmtnn`" + PRETRAINED: ("words-mmtnn", "94.0", "94.9"),
    "`words-mmtnn-bigrams`": ("words-mmtnn-bigrams", "", ""),
    "`words-mmtnn-bigrams`" + PRETRAINED: ("words-mmtnn-bigrams", "95.2", "97.2"),
    "`words-bilstm`": ("words-bilstm", "96.1", "97.4"),
}
SCORES = ("precision", "recall", "f1", "oov_recall")


def cells(row: str, name: str) -> list[str | float]:
    recipe, *published = ROWS[row]
    corpus = corpora.segmented(name)
    embedders = read_recipe(recipe).embedders if PRETRAINED in row else ()
    found = cache.trained(
        recipe,
        corpus.train,
        None,
        cache.pretrained(recipe, "zh-raw", embedders),
        lambda model: seqlabel.evaluate(model, corpus.test, vocabulary=corpus.vocabulary),
    )
    return [
        row,
        name.upper(),
        *(found[score] for score in SCORES),
        published[name == "msr"],
        *(f"{found[count] / 1000:,.0f}" for count in ("embedding_parameters", "parameters")),
        f"{found['seconds'] / 60:.1f}",
        f"{found['megabytes'] / 1000:.1f}",
    ]


if __name__ == "__main__":
    sizes = ("k embedding parameters", "k in all", "minutes", "peak GB")
    measure.heading("recipe", "corpus", *SCORES, "published F1", *sizes)
    measure.rows(cells, [(row, name) for name in ("pku", "msr") for row in ROWS])
