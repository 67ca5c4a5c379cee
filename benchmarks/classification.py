"""A feed-forward and a recurrent classifier of news titles, beside a linear SVM.

Each run has one thread, and there are as many at once as cores. Finished runs are cached.
"""

import time

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import corpora, measure, seeds
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.texts import read_classified
from seqlabel.metrics.texts import score_labels

CORPUS = "news-titles-zh"
SEEDS = {"classify-fnn": 3, "classify-lstm": 1}


def of_svm() -> list[str | float]:
    train, _, test = (
        read_classified(each, Naming(), None, None) for each in corpora.tables(CORPUS)
    )
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    began, svm = time.perf_counter(), make_pipeline(ngrams, LinearSVC(random_state=0))
    svm.fit([each.text for each in train.sentences], [each.label for each in train.sentences])
    seconds = time.perf_counter() - began
    found = svm.predict([each.text for each in test.sentences]).tolist()
    scores = score_labels([each.label for each in test.sentences], found)
    return ["linear SVM", scores["accuracy"], scores["macro_f1"], f"{seconds:.0f}"]


def cells(recipe: str) -> list[str | float]:
    runs = seeds.runs(recipe, CORPUS, {}, SEEDS[recipe])
    scores = seeds.spread(runs, "accuracy"), seeds.mean(runs, "macro_f1")
    return [f"`{recipe}`", *scores, f"{seeds.mean(runs, 'seconds'):.0f}"]


if __name__ == "__main__":
    measure.heading("model", "accuracy", "macro F1", "seconds")
    measure.row(*of_svm())
    measure.rows(cells, [[recipe] for recipe in SEEDS])
