"""Scores parts of speech, over all words and over those out of vocabulary."""

from collections.abc import Sequence

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import ScoreOptions
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.tagging.evaluate import TaggingEvaluator
from seqlabel.text.tags import PLAIN


class PosEvaluator(TaggingEvaluator[PosPredictor]):
    main_scores = ("accuracy", "f1")
    accepts = ("vocabulary", "strict", "column")

    def score(self, gold: Sequence[Labelled], options: ScoreOptions) -> dict[str, float]:
        """By character a word must be found too, and there is no accuracy."""
        found = self.found(self.rows(gold))
        scores = score_segments(zip((each.segments for each in gold), found, strict=True))
        if self.predictor.tagset.scheme != PLAIN:
            return scores
        vocabulary = self.known_words(options)
        unseen = [
            expected == own
            for sentence, segments in zip(gold, found, strict=True)
            for token, expected, own in zip(
                sentence.tokens, sentence.segments, segments, strict=True
            )
            if token not in vocabulary
        ]
        of_unseen = {"oov_accuracy": 100 * sum(unseen) / len(unseen)} if unseen else {}
        return {"accuracy": scores["recall"]} | of_unseen | overall(scores) | scores
