"""Scores word segmentation, as the SIGHAN bakeoffs do."""

from collections.abc import Iterator, Sequence

from seqlabel.corpus.segmented import Sentence
from seqlabel.metrics.segmentation import score_words
from seqlabel.tasks.base.evaluate import Comparison, Evaluator, ScoreOptions
from seqlabel.tasks.words.predict import LABEL, WordPredictor
from seqlabel.text.span import Span


class WordEvaluator(Evaluator[WordPredictor]):
    accepts = ("vocabulary",)

    def score(self, gold: Sequence[Sentence], options: ScoreOptions) -> dict[str, float]:
        pairs = ((each.words, self.predictor.split(each.text)) for each in gold)
        return score_words(pairs, self.known_words(options))

    def compare(self, gold: Sequence[Sentence]) -> Iterator[Comparison]:
        for sentence in gold:
            text, words, end = sentence.text, [], 0
            for word in sentence.words:
                start = text.index(word, end)
                words.append(Span(start, end := start + len(word), word, LABEL, None))
            yield Comparison(text, sentence.line, words, self.predictor.spans(text))
