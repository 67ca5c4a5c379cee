"""A linear SVM on news titles: the baseline of studies/classification.toml."""

import time

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import corpora, measure
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.texts import read_classified
from seqlabel.metrics.texts import score_labels

CORPUS = "news-titles-zh"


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


if __name__ == "__main__":
    measure.heading("model", "accuracy", "macro F1", "seconds")
    measure.row(*of_svm())
