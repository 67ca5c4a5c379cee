"""Scores word segmentation, as the SIGHAN bakeoffs do."""

import itertools
from collections.abc import Sequence

from seqlabel.corpus.predictions import Alignment, PredictionFile
from seqlabel.corpus.segmented import Sentence, read_segmented
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.segmentation import score_words, word_counts
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair, placed_spans, segment_of
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.words.examples import WordExamples
from seqlabel.tasks.words.predict import LABEL, WordPredictor
from seqlabel.text.span import Span


class WordEvaluator(Evaluator[WordPredictor]):
    accepts = ("vocabulary",)

    def __init__(self, predictor: WordPredictor) -> None:
        predictor.check_no_overlaps("scoring")
        super().__init__(predictor)

    def predict(self, gold: Sequence[Sentence], weigh: bool = False) -> list[list[Span]]:
        return list(self.predictor.table([each.text for each in gold], weigh=weigh).spans())

    def score(self, gold: Sequence[Sentence], options: ScoreOptions) -> dict[str, float]:
        """Strings are quicker to make than spans, and training scores dev after each epoch."""
        pairs = ((each.words, self.predictor.split(each.text)) for each in gold)
        return score_words(pairs, self.with_defaults(options).vocabulary)

    def tune(self, dev: Sequence[Sentence]) -> dict[str, float]:
        """Score each sentence at its own grain: all together, and each grain as `f1:GRAIN`."""
        grains, known = self.predictor.options.grains, self.predictor.data.training_words()
        if not grains:
            return super().tune(dev)
        pairs = {}
        for grain in grains:
            if own := [each for each in dev if (each.grain or grains[0]) == grain]:
                at_grain = WordPredictor(self.predictor.data, PredictOptions(grain=grain))
                pairs[grain] = [(each.words, at_grain.split(each.text)) for each in own]
        scores = {f"f1:{grain}": score_words(own, known)["f1"] for grain, own in pairs.items()}
        return score_words(itertools.chain(*pairs.values()), known) | scores

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Sentence]) -> list[list[Span]]:
        corpus = read_segmented(file.path, file.format, file.encoding)
        WordExamples.check_complete(corpus)
        found = corpus.sentences
        if all({*each.words[1::2]} <= {"/"} for each in found):  # as jieba's command writes them
            found = [Sentence.of(each.words[::2], each.line) for each in found]
        alignment = Alignment(gold, found, corpus.name)
        words = alignment.moved(map(segment_of, _words(each)) for each in found)
        return [placed_spans(each.text, own) for each, own in zip(gold, words, strict=True)]

    @classmethod
    def measure(
        cls, gold: Sequence[Sentence], answers: Sequence[list[Span]], options: ScoreOptions
    ) -> dict[str, float]:
        found = ([span.text for span in own] for own in answers)
        return score_words(
            zip((each.words for each in gold), found, strict=True), options.vocabulary
        )

    @classmethod
    def pairs(cls, example: Sentence, answer: list[Span], options: ScoreOptions) -> list[SpanPair]:
        return [SpanPair(example.text, example.line, _words(example), answer)]

    @classmethod
    def counts(
        cls, gold: Sequence[Sentence], answers: Sequence[list[Span]], options: ScoreOptions
    ) -> Counts:
        """Count without making a span of each gold word, as a study scores hundreds of models."""
        both = (
            (each.words, [span.text for span in own])
            for each, own in zip(gold, answers, strict=True)
        )
        return Counts.of("f1", itertools.starmap(word_counts, both))

    @classmethod
    def span_texts(cls, example: Sentence) -> list[str]:
        return example.sure_words

    @classmethod
    def spell(cls, spans: Sequence[Span]) -> str:
        return " ".join(span.text for span in spans)


def _words(sentence: Sentence) -> list[Span]:
    words, end = [], 0
    for word in sentence.words:
        start = sentence.text.index(word, end)
        words.append(Span(start, end := start + len(word), word, LABEL, None))
    return words
