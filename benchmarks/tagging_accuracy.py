"""The bundled taggers on their test sets."""

import seqlabel
from benchmarks import measure, tagged_corpora
from benchmarks.build_models import TAGGERS
from benchmarks.english import models as english
from seqlabel.metrics.spans import overall

if __name__ == "__main__":
    for name, tagger in (TAGGERS | english.TAGGERS).items():
        scores = overall(seqlabel.evaluate(name, tagged_corpora.splits(tagger.test).test))
        measure.heading("model", "test set", *scores)
        measure.row(f"`{name}`", tagger.test, *scores.values())
