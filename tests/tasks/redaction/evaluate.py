from seqlabel.tasks.base.evaluate import Evaluator


class RedactionEvaluator(Evaluator):
    main_scores = ("hidden",)

    def score(self, gold, options):
        """Score the share of the secrets of which no character is left."""
        hidden = [
            set(self.predictor.redact(each.text)[start:end]) == {self.predictor.options.mask}
            for each in gold
            for start, end, _ in each.segments
        ]
        return {"hidden": 100 * sum(hidden) / len(hidden)}
