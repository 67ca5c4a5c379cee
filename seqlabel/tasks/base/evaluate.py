"""The scoring side of a task: what `evaluate`, the trainer and the page of errors need of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from seqlabel.errors import OptionError
from seqlabel.paths import AnyPath
from seqlabel.tasks import task_of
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


class Comparison(NamedTuple):
    """A model's spans beside the gold ones, in a sentence, a paragraph or one predicate's frame."""

    text: str
    line: int
    gold: Sequence[Span]
    found: Sequence[Span]
    predicate: Span | None = None
    line_of: Callable[[int], int] | None = None  # of an offset, where the text has several lines

    def line_at(self, end: int) -> int:
        return self.line_of(end) if self.line_of else self.line


class Evaluator(ABC, Generic[P]):
    """Scores a predictor against gold data."""

    main_scores: ClassVar[tuple[str, ...]] = ("f1",)  # the first that dev has chooses the epoch
    accepts: ClassVar[tuple[str, ...]] = ()  # the `ScoreOptions` that it heeds

    def __init__(self, predictor: P) -> None:
        self.predictor = predictor

    def read(
        self, path: AnyPath, format: str | None, encoding: str | None, options: ScoreOptions
    ) -> list[Any]:
        """Return the sentences of a corpus, having checked that it is fit to be scored on."""
        recipe = self.predictor.recipe
        table = dict(recipe.task.options)
        if options.column is not None:
            table["column"] = options.column
        fields = [*map(str, options.fields or ())]
        table |= {"fields": fields, "usual_fields": table.get("fields", ())}
        examples = task_of(recipe).examples
        corpus = examples.read(path, format, encoding, table)
        examples.check(corpus)
        examples.check_complete(corpus)
        examples.check_fits(corpus, recipe)
        return corpus.sentences

    @abstractmethod
    def score(self, gold: Sequence[Any], options: ScoreOptions) -> dict[str, Any]:
        """Return the scores that `seqlabel.evaluate` reports, of the sentences from `read`."""

    def tune(self, dev: Sequence[Any]) -> dict[str, float]:
        """Return the best scores on dev, with the values of the task's options that give them."""
        return self.score(dev, ScoreOptions())

    def compare(self, gold: Sequence[Any]) -> Iterator[Comparison]:
        """Set the predictor's spans beside the gold ones, just as `score` counts them."""
        raise OptionError(
            f"a model of {self.predictor.recipe.task.kind} has no errors to show as spans. "
            "`seqlabel evaluate` scores it."
        )

    def known_words(self, options: ScoreOptions) -> Set[str]:
        """Return the words that do not count as out of vocabulary."""
        if options.vocabulary is None:
            return self.predictor.data.training_words()
        return options.vocabulary


def segment_of(span: Span) -> Segment:
    return Segment(span.start, span.end, span.label)


def placed_spans(text: str, segments: Iterable[Segment]) -> list[Span]:
    return [Span(start, end, text[start:end], label, None) for start, end, label in segments]
