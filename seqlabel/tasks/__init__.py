"""A task says how text becomes units, what is learnt of them, and how scores become answers."""

from seqlabel.options import look_up
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base import Task
from seqlabel.tasks.classification import Classification
from seqlabel.tasks.entities import Chunks, Entities
from seqlabel.tasks.pos import PartsOfSpeech
from seqlabel.tasks.ranking import Ranking
from seqlabel.tasks.roles import Roles
from seqlabel.tasks.sentences import Sentences
from seqlabel.tasks.translation import Translation
from seqlabel.tasks.words import Words

__all__ = ["TASKS", "Task", "task_of"]

TASKS: dict[str, type[Task]] = {
    "words": Words,
    "sentences": Sentences,
    "entities": Entities,
    "chunks": Chunks,
    "pos": PartsOfSpeech,
    "roles": Roles,
    "classification": Classification,
    "ranking": Ranking,
    "translation": Translation,
}


def task_of(recipe: Recipe) -> type[Task]:
    return look_up(TASKS, recipe.task.kind, "task")
