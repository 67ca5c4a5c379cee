"""A task says how text becomes units and tags, and how tags become spans."""

from seqlabel.tasks.base import Task
from seqlabel.tasks.words import Words

__all__ = ["TASKS", "Task"]

TASKS: dict[str, type[Task]] = {"words": Words}
