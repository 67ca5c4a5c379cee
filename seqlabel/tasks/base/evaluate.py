"""The scoring side of a task: what `evaluate`, `compare` and the trainer need of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from seqlabel.corpus.predictions import PredictionFile
from seqlabel.corpus.source import Corpus
from seqlabel.errors import OptionError
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.spans import f1_counts
from seqlabel.paths import AnyPath
from seqlabel.tasks import TASKS, task_of
from seqlabel.tasks.base.predict import Predictor
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment

P = TypeVar("P", bound=Predictor)


@dataclass(frozen=True)
class ScoreOptions:
    """The arguments of `seqlabel.evaluate` that only some tasks take. None is not given."""

    vocabulary: Set[str] | None = None
    strict: bool | None = None
    column: int | None = None
    fields: Sequence[str | int] | None = None
    beta: float | None = None


class SpanPair(NamedTuple):
    """A system's spans beside the gold ones, in a sentence, a paragraph or one predicate's frame.
    An answer for a whole text is the label of one span that covers the text."""

    text: str
    line: int
    gold: Sequence[Span]
    found: Sequence[Span]
    predicate: Span | None = None
    line_of: Callable[[int], int] | None = None  # of an offset, where the text has several lines

    @classmethod
    def of_whole(cls, text: str, line: int, gold: str, found: str) -> "SpanPair":
        expected, given = ([Span(0, len(text), text, each, None)] for each in (gold, found))
        return cls(text, line, expected, given)

    @property
    def segments(self) -> tuple[list[Segment], list[Segment]]:
        return [*map(segment_of, self.gold)], [*map(segment_of, self.found)]

    def line_at(self, end: int) -> int:
        return self.line_of(end) if self.line_of else self.line


class Evaluator(Generic[P]):
    """Scores answers against gold data. An answer is what a system says of one gold example.

    An instance gets the answers from its predictor, and `read_answers` gets them from a file. The
    class methods judge both alike. A task that only `evaluate` scores needs no more than `score`.
    """

    main_scores: ClassVar[tuple[str, ...]] = ("f1",)  # the first that dev has chooses the epoch
    accepts: ClassVar[tuple[str, ...]] = ()  # the `ScoreOptions` that it heeds
    has_spans: ClassVar[bool] = True  # or else one answer for each whole text

    def __init__(self, predictor: P) -> None:
        self.predictor = predictor

    @property
    def task(self) -> str:
        return self.predictor.recipe.task.kind

    @property
    def task_options(self) -> Mapping[str, Any]:
        return self.predictor.recipe.task.options

    def read(
        self, path: AnyPath, format: str | None, encoding: str | None, options: ScoreOptions
    ) -> list[Any]:
        """Return the examples of a corpus, having checked that the model can be scored on it."""
        recipe = self.predictor.recipe
        corpus = self.read_gold(self.task, path, format, encoding, options, self.task_options)
        task_of(recipe).examples.check_fits(corpus, recipe)
        return corpus.sentences

    def predict(self, gold: Sequence[Any], weigh: bool = False) -> list[Any]:
        """Return the predictor's answers. With `weigh`, their spans have probabilities."""
        raise OptionError(f"a model of {self.task} has only scores. Use `seqlabel evaluate`.")

    def score(self, gold: Sequence[Any], options: ScoreOptions) -> dict[str, Any]:
        """Return the scores that `seqlabel.evaluate` reports, of the examples from `read`."""
        return self.measure(gold, self.predict(gold), self.with_defaults(options))

    def tune(self, dev: Sequence[Any]) -> dict[str, float]:
        """Return the best scores on dev, with the values of the task's options that give them."""
        return self.score(dev, ScoreOptions())

    def with_defaults(self, options: ScoreOptions) -> ScoreOptions:
        """Without a vocabulary, the model's training words are the ones that are not OOV."""
        if options.vocabulary is not None or "vocabulary" not in self.accepts:
            return options
        return replace(options, vocabulary=self.predictor.data.training_words())

    @classmethod
    def read_gold(
        cls,
        task: str,
        path: AnyPath,
        format: str | None,
        encoding: str | None,
        options: ScoreOptions,
        usual: Mapping[str, Any] | None = None,
    ) -> Corpus[Any]:
        """Read and check gold. `usual` is a model's `task` table, which may name the columns."""
        table = dict(usual or {})
        if options.column is not None:
            table["column"] = options.column
        fields = [*map(str, options.fields or ())]
        table |= {"fields": fields, "usual_fields": table.get("fields", ())}
        examples = TASKS[task].examples
        corpus = examples.read(path, format, encoding, table)
        examples.check(corpus)
        examples.check_complete(corpus)
        return corpus

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Any]) -> list[Any]:
        """Return the answers in a file of predictions. Refuse a text that is not the gold's."""
        raise OptionError(f"{file.task} has no files of predictions. Use `seqlabel evaluate`.")

    @classmethod
    def measure(
        cls, gold: Sequence[Any], answers: Sequence[Any], options: ScoreOptions
    ) -> dict[str, Any]:
        """Return the scores of the answers."""
        raise NotImplementedError

    @classmethod
    def pairs(cls, example: Any, answer: Any, options: ScoreOptions) -> list[SpanPair]:
        """Set an answer's spans beside the gold ones, just as `measure` counts them."""
        raise NotImplementedError

    @classmethod
    def counts(cls, gold: Sequence[Any], answers: Sequence[Any], options: ScoreOptions) -> Counts:
        """Return what each of the `texts` adds to the main score."""
        pairs = (cls.pairs(*each, options) for each in zip(gold, answers, strict=True))
        return Counts.of("f1", (f1_counts(pair.segments for pair in own) for own in pairs))

    @classmethod
    def texts(cls, gold: Sequence[Any]) -> list[str]:
        """Return the texts that a bootstrap resamples."""
        return [each.text for each in gold]

    @classmethod
    def span_texts(cls, example: Any) -> list[str]:
        """Return the text of each gold span, where scores go by how often such a text occurs."""
        return []

    @classmethod
    def spell(cls, spans: Sequence[Span]) -> str:
        """Write out some spans of a `SpanPair`, for a list of mistakes."""
        return " ".join(f"[{s.label} {s.text}]" if cls.has_spans else s.label for s in spans)


def segment_of(span: Span) -> Segment:
    return Segment(span.start, span.end, span.label)


def placed_spans(text: str, segments: Iterable[Segment]) -> list[Span]:
    return [Span(start, end, text[start:end], label, None) for start, end, label in segments]
