"""Scores word segmentation, as the SIGHAN bakeoffs do."""

import itertools
from collections.abc import Iterator, Sequence

from seqlabel.corpus.segmented import Sentence
from seqlabel.metrics.segmentation import score_words
from seqlabel.tasks.base.evaluate import Comparison, Evaluator, ScoreOptions
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.words.predict import LABEL, WordPredictor
from seqlabel.text.span import Span


class WordEvaluator(Evaluator[WordPredictor]):
    accepts = ("vocabulary",)

    def __init__(self, predictor: WordPredictor) -> None:
        predictor.check_no_overlaps("scoring")
        super().__init__(predictor)

    def score(self, gold: Sequence[Sentence], options: ScoreOptions) -> dict[str, float]:
        pairs = ((each.words, self.predictor.split(each.text)) for each in gold)
        return score_words(pairs, self.known_words(options))

    def tune(self, dev: Sequence[Sentence]) -> dict[str, float]:
        """Score each sentence at its own grain: all together, and each grain as `f1:GRAIN`."""
        grains, known = self.predictor.options.grains, self.known_words(ScoreOptions())
        if not grains:
            return super().tune(dev)
        pairs = {}
        for grain in grains:
            if own := [each for each in dev if (each.grain or grains[0]) == grain]:
                at_grain = WordPredictor(self.predictor.data, PredictOptions(grain=grain))
                pairs[grain] = [(each.words, at_grain.split(each.text)) for each in own]
        scores = {f"f1:{grain}": score_words(own, known)["f1"] for grain, own in pairs.items()}
        return score_words(itertools.chain(*pairs.values()), known) | scores

    def compare(self, gold: Sequence[Sentence]) -> Iterator[Comparison]:
        for sentence in gold:
            text, words, end = sentence.text, [], 0
            for word in sentence.words:
                start = text.index(word, end)
                words.append(Span(start, end := start + len(word), word, LABEL, None))
            yield Comparison(text, sentence.line, words, self.predictor.spans(text))
