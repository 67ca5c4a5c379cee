"""Scores a model against a gold file."""

from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.segmented import read_corpus
from seqlabel.corpus.wordlist import WordSource, read_entries
from seqlabel.model import Model, load


def evaluate(
    model: Model | AnyPath,
    gold: AnyPath,
    *,
    vocabulary: WordSource | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> dict[str, float]:
    """`precision`, `recall`, `f1`, `oov_rate`, `oov_recall` and `iv_recall`, from 0 to 100.

    A word is out of vocabulary unless it was in the model's training data or, if `vocabulary` is
    given, in that word list. A recall with no word to count is left out.
    """
    model = model if isinstance(model, Model) else load(model)
    corpus = read_corpus(gold, format, encoding)
    model._task.check(corpus)
    if vocabulary is None:
        known = model._contents.training_words()
    else:
        known = {entry.word for entry in read_entries(vocabulary)}
    return model._task.score(corpus.sentences, known)
