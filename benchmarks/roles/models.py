"""Builds a role labeller. The transformer's states, the teachers and the student are cached.

As a command, sets each student beside its teachers.
"""

import dataclasses
import functools
import itertools
from typing import NamedTuple

import torch

import seqlabel
from benchmarks import cache, measure
from benchmarks.roles import examples, lessons, teacher, text
from benchmarks.roles.examples import Example
from benchmarks.roles.learning import Epoch, Tagger, dev_f1, falling, train
from benchmarks.roles.student import RECIPES, Student
from benchmarks.tagged_corpora import splits
from seqlabel.metrics.spans import overall
from seqlabel.store.model_data import ModelData
from seqlabel.text.tags import Tagset


class Course(NamedTuple):
    """How a language's student is taught."""

    gold_rates: tuple[float, ...]  # the learning rate at the edges of the epochs on the gold
    epochs: int  # on the lessons, in which the rate falls to 0
    raw: int  # sentences among them
    parsed_share: float  # of their frames, which are as if read off a tree
    choices: tuple[float, float]  # for `Student.model_data`


COURSES = {
    "en": Course((0.006, 0.006), 8, 50_000, 0.0, (-0.2, 0.0)),
    "zh": Course((0.006, 0.006, 0.005, 0.005), 4, 20_000, 0.25, (0.0, 0.15)),
}


def tagset_of(language: str) -> Tagset:
    frames = (frame for each in text.gold(language, "train") for frame in each.propositions)
    labels = {span.label for frame in frames for span in (frame.predicate, *frame.arguments)}
    return Tagset(sorted(labels), "BIO")


@functools.cache
def gold_and_dev(language: str) -> tuple[list[Example], list[Example]]:
    tagset = tagset_of(language)
    return examples.gold(language, "train", tagset), examples.gold(language, "dev", tagset)


@functools.cache
def teachers_of(language: str) -> list[Tagger]:
    data = *gold_and_dev(language), tagset_of(language)
    return [teacher.trained(kind, language, *data) for kind in teacher.KINDS]


def taught(language: str, raw: list[Example]) -> list[Example]:
    """Return the gold and some raw sentences, as the teachers label them."""
    teachers, (gold, _) = teachers_of(language), gold_and_dev(language)
    raw = lessons.with_predicates(teachers[0], raw, COURSES[language].parsed_share)
    known = map(lessons.blended, lessons.with_frames(teachers, gold), gold)
    return [*known, *lessons.with_frames(teachers, raw)]


def student_of(language: str) -> Student:
    """Train on the gold at a steady rate, and on the lessons as the rate falls."""
    tagset, course, (gold, dev) = tagset_of(language), COURSES[language], gold_and_dev(language)
    raw = examples.unlabelled(language, text.raw(language)[: course.raw])
    torch.manual_seed(0)
    student = Student(language, [*gold, *raw], tagset)
    labelled = functools.cache(lambda: taught(language, raw))
    epochs = [Epoch(lambda: gold, *pair) for pair in itertools.pairwise(course.gold_rates)]
    epochs += falling(labelled, course.epochs, course.gold_rates[-1])
    path = cache.path_for(f"{language}-roles-student", [], ".pt")
    train(student, epochs, path, lambda: dev_f1([student], dev, tagset))
    return student


def role_model(language: str, description: str) -> seqlabel.Model:
    data = student_of(language).model_data(*COURSES[language].choices)
    return with_card(data, language, description)


def with_card(data: ModelData, language: str, description: str) -> seqlabel.Model:
    course = COURSES[language]
    dev = overall(seqlabel.evaluate(seqlabel.Model(data), splits(text.GOLD[language]).dev))
    card = {
        "description": description,
        "epochs": len(course.gold_rates) - 1 + course.epochs,
        "scores": {"dev": dev},
        "former_recipes": {"roles-bilstm": RECIPES[language]},
        "seqlabel": seqlabel.__version__,
    }
    return seqlabel.Model(dataclasses.replace(data, card=card))


if __name__ == "__main__":
    measure.heading("dev F1, with no bias and no limit on core roles", "teachers", "student")
    for name in COURSES:
        taggers, dev_set = (teachers_of(name), [student_of(name)]), gold_and_dev(name)[1]
        measure.row(f"`{name}-roles`", *(dev_f1(one, dev_set, tagset_of(name)) for one in taggers))
