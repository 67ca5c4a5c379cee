"""Builds a role labeller. The transformer's states, the teacher and the student are cached.

As a command, sets each student beside its teacher.
"""

import dataclasses
import functools
import itertools

import torch

import seqlabel
from benchmarks import cache, measure
from benchmarks.roles import examples, teacher, text
from benchmarks.roles.examples import Example
from benchmarks.roles.learning import Epoch, dev_f1, falling, train
from benchmarks.roles.student import RECIPES, Student, blended
from benchmarks.tagged_corpora import splits
from seqlabel.metrics.spans import overall
from seqlabel.store.model_data import ModelData
from seqlabel.text.tags import Tagset

# The learning rate at the ends of the first epochs, and the further ones in which it falls to 0.
RATES = {"en": (0.006, 0.006, 0.006, 0.006, 0.005, 0.004), "zh": (0.006, 0.006, 0.005, 0.005)}
FALLING = {"en": 9, "zh": 4}
CHOICES = {"en": (-0.2, 0.0), "zh": (0.0, 0.15)}  # for `Student.model_data`
_RAW = {"en": 5000, "zh": 20_000}  # sentences
_PARSED = {"en": 0.0, "zh": 0.25}  # the share of their frames that are as if read off a tree


def tagset_of(language: str) -> Tagset:
    frames = (frame for each in text.gold(language, "train") for frame in each.propositions)
    labels = {span.label for frame in frames for span in (frame.predicate, *frame.arguments)}
    return Tagset(sorted(labels), "BIO")


@functools.cache
def gold_and_dev(language: str) -> tuple[list[Example], list[Example]]:
    tagset = tagset_of(language)
    return examples.gold(language, "train", tagset), examples.gold(language, "dev", tagset)


@functools.cache
def teacher_of(language: str) -> teacher.Teacher:
    return teacher.trained(language, *gold_and_dev(language), tagset_of(language))


@functools.cache
def lessons(language: str) -> list[Example]:
    """Return sentences, gold and raw, with the teacher's probabilities."""
    master, (gold, _) = teacher_of(language), gold_and_dev(language)
    raw = examples.unlabelled(language, text.raw(language)[: _RAW[language]])
    raw = master.with_frames(master.with_predicates(raw, _PARSED[language]))
    return [*map(blended, master.with_frames(gold), gold), *raw]


def student_of(language: str) -> Student:
    """Train on the gold at a steady rate, and on the lessons as the rate falls."""
    tagset, rates, (gold, dev) = tagset_of(language), RATES[language], gold_and_dev(language)
    torch.manual_seed(0)
    student = Student(language, gold if language == "en" else lessons(language), tagset)
    epochs = [Epoch(lambda: gold, *pair) for pair in itertools.pairwise(rates)]
    epochs += falling(functools.partial(lessons, language), FALLING[language], rates[-1])
    path = cache.path_for(f"{language}-roles-student", [], ".pt")
    train(student, epochs, path, lambda: dev_f1(student, dev, tagset))
    return student


def role_model(language: str, description: str) -> seqlabel.Model:
    return with_card(student_of(language).model_data(*CHOICES[language]), language, description)


def with_card(data: ModelData, language: str, description: str) -> seqlabel.Model:
    dev = overall(seqlabel.evaluate(seqlabel.Model(data), splits(text.GOLD[language]).dev))
    card = {
        "description": description,
        "epochs": len(RATES[language]) - 1 + FALLING[language],
        "scores": {"dev": dev},
        "former_recipes": {"roles-bilstm": RECIPES[language]},
        "seqlabel": seqlabel.__version__,
    }
    return seqlabel.Model(dataclasses.replace(data, card=card))


if __name__ == "__main__":
    measure.heading("dev F1, with no bias and no limit on core roles", "teacher", "student")
    for name in RATES:
        taggers, dev_set = (teacher_of(name), student_of(name)), gold_and_dev(name)[1]
        measure.row(f"`{name}-roles`", *(dev_f1(one, dev_set, tagset_of(name)) for one in taggers))
