"""Scores semantic roles, with the gold predicates and with the system's own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.predictions import Alignment, PredictionFile
from seqlabel.corpus.spans import read_propositions
from seqlabel.metrics.spans import f1_counts, overall, score_segments
from seqlabel.tasks.base.evaluate import ScoreOptions, SpanPair, placed_spans, segment_of
from seqlabel.tasks.roles.examples import predicates_of, proposition_rows
from seqlabel.tasks.roles.predict import RolePredictor, predicate_rows
from seqlabel.tasks.tagging.evaluate import TaggingEvaluator, counted
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.text.records import spans_of, view
from seqlabel.text.span import Span
from seqlabel.text.tags import PREDICATE, Segment

_UNSCORED = (PREDICATE, f"C-{PREDICATE}")


class Frames(NamedTuple):
    """What a system says of a sentence. A predicate is known by the offset at which it starts."""

    arguments: dict[int, list[Span]]  # of its own predicates, and of the gold ones if it is asked
    predicates: list[int]  # that it finds itself


class RoleEvaluator(TaggingEvaluator[RolePredictor]):
    def predict(
        self, gold: Sequence[Labelled], weigh: bool = False, find_predicates: bool = True
    ) -> list[Frames]:
        rows = self.rows(gold)
        found = view(self.predictor.decode(rows.rows) if find_predicates else b"")["start"].tolist()
        # A gold predicate within a protected run is, to the model, the one where the run begins.
        given = proposition_rows(rows, gold)
        starts = [own.predicate.start for each in gold for own in each.propositions]
        in_gold = dict(zip(predicates_of(given).tolist(), starts, strict=True))
        offsets = np.array(sorted({*in_gold, *found}), np.int64)
        numbers = np.searchsorted(rows.origins, offsets, "right") - 1
        frames = GoldRows(predicate_rows(rows.rows, offsets), rows.origins[numbers])
        decoded = frames.by_row(self.predictor.decode(frames.rows, weigh=weigh))
        answers, own = [Frames({}, []) for _ in gold], set(found)
        for offset, number, records in zip(
            offsets.tolist(), numbers.tolist(), decoded, strict=True
        ):
            start = in_gold.get(offset, offset - int(rows.origins[number]))
            spans = spans_of(gold[number].text, records, self.predictor.labels)
            answers[number].arguments[start] = [s for s in spans if s.label not in _UNSCORED]
            answers[number].predicates.extend([start] * (offset in own))
        return answers

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        scores = self.measure(dev, self.predict(dev, find_predicates=False), ScoreOptions())
        return {name: scores[name] for name in ("precision", "recall", "f1")}

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Labelled]) -> list[Frames]:
        corpus = read_propositions(file.path, file.format, file.encoding)
        alignment = Alignment(gold, corpus.sentences, corpus.name)
        answers = [Frames({}, []) for _ in gold]
        for index, sentence in enumerate(corpus.sentences):
            for predicate, arguments in _frames_of(sentence, file.strict).items():
                number, (moved, *own) = alignment.moved_together(index, [predicate, *arguments])
                answers[number].arguments[moved.start] = placed_spans(gold[number].text, own)
                answers[number].predicates.append(moved.start)
        return answers

    @classmethod
    def measure(
        cls, gold: Sequence[Labelled], answers: Sequence[Frames], options: ScoreOptions
    ) -> dict[str, float]:
        """Score the arguments of the gold predicates, and then of those that the system finds. An
        argument is right only for the right predicate."""
        given, predicates, found = [], [], []
        for sentence, answer in zip(gold, answers, strict=True):
            frames = _frames_of(sentence, options.strict)
            expected = {predicate.start: own for predicate, own in frames.items()}
            arguments = {key: [*map(segment_of, own)] for key, own in answer.arguments.items()}
            own = {key: arguments[key] for key in answer.predicates}
            given += [(expected[key], arguments.get(key, [])) for key in expected]
            found += [(expected.get(key, []), own.get(key, [])) for key in expected | own]
            predicates.append((expected.keys(), own.keys()))
        scores = score_segments(given)
        more = {"predicate_f1": f1_counts(predicates), "found_f1": f1_counts(found)}
        ratios = {name: 100 * part / max(whole, 1) for name, (part, whole) in more.items()}
        return overall(scores) | ratios | scores

    @classmethod
    def pairs(cls, example: Labelled, answer: Frames, options: ScoreOptions) -> list[SpanPair]:
        """Compare the arguments of each gold predicate."""
        text, pairs = example.text, []
        for predicate, arguments in _frames_of(example, options.strict).items():
            verb, *gold = placed_spans(text, [predicate, *arguments])
            found = answer.arguments.get(predicate.start, [])
            pairs.append(SpanPair(text, example.line, gold, found, verb))
        return pairs


def _frames_of(sentence: Labelled, strict: bool | None) -> dict[Segment, list[Segment]]:
    """Return the arguments that count. Predicates that start together share a frame."""
    firsts: dict[int, Segment] = {}
    frames: dict[Segment, list[Segment]] = {}
    for predicate, arguments in sentence.propositions:
        own = frames.setdefault(firsts.setdefault(predicate.start, predicate), [])
        own += (
            each for each in counted(sentence, arguments, strict) if each.label not in _UNSCORED
        )
    return frames
