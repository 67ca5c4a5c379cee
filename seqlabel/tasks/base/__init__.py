"""The base class of each side of a task, and what several tasks share."""

from seqlabel.tasks.base.predict import PredictOptions

Choices = PredictOptions  # its name in the pickles of earlier releases
