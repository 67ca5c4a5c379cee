"""The table of tasks. A task is a folder, with a module for each of its sides:

- `predict` turns text into answers, and imports none of the other three;
- `examples` reads and checks corpora, and labels them for the trainer;
- `evaluate` scores a predictor against gold data;
- `render` has the output formats of the task's command.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from seqlabel.lazy import imported
from seqlabel.options import look_up

if TYPE_CHECKING:
    from seqlabel.store.recipe import Recipe
    from seqlabel.tasks.base.evaluate import Evaluator
    from seqlabel.tasks.base.examples import Examples
    from seqlabel.tasks.base.predict import Predictor


class Task(NamedTuple):
    """A task's folder and the names of its classes. A side is imported when it is first used."""

    package: str  # with a leading dot, a folder of this package
    predictor_name: str
    examples_name: str
    evaluator_name: str

    @property
    def predictor(self) -> "type[Predictor]":
        return self._import("predict", self.predictor_name)  # type: ignore[no-any-return]

    @property
    def examples(self) -> "type[Examples]":
        return self._import("examples", self.examples_name)  # type: ignore[no-any-return]

    @property
    def evaluator(self) -> "type[Evaluator[Any]]":
        return self._import("evaluate", self.evaluator_name)  # type: ignore[no-any-return]

    def renderer(self, format: str) -> Any:
        """Return the function that writes an output format, as the task's command calls it."""
        return look_up(self._import("render", "FORMATS"), format, "format")

    def _import(self, side: str, name: str) -> Any:
        return imported(f"{self.package}.{side}.{name}", __name__)


TASKS = {
    "words": Task(".words", "WordPredictor", "WordExamples", "WordEvaluator"),
    "sentences": Task(".sentences", "SentencePredictor", "SentenceExamples", "SentenceEvaluator"),
    "entities": Task(".tagging", "EntityPredictor", "EntityExamples", "TaggingEvaluator"),
    "chunks": Task(".tagging", "TaggingPredictor", "ChunkExamples", "TaggingEvaluator"),
    "pos": Task(".pos", "PosPredictor", "PosExamples", "PosEvaluator"),
    "roles": Task(".roles", "RolePredictor", "RoleExamples", "RoleEvaluator"),
    "classification": Task(
        ".classification",
        "ClassificationPredictor",
        "ClassificationExamples",
        "ClassificationEvaluator",
    ),
    "ranking": Task(".ranking", "RankingPredictor", "RankingExamples", "RankingEvaluator"),
    "translation": Task(
        ".translation", "TranslationPredictor", "TranslationExamples", "TranslationEvaluator"
    ),
}


def task_of(recipe: "Recipe") -> Task:
    return look_up(TASKS, recipe.task.kind, "task")
