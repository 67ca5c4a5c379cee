"""Builds a role labeller. The transformer's states, the teacher and the student are cached.

As a command, sets the English student beside its teacher.
"""

import dataclasses
import functools
import itertools

import numpy as np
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
FALLING = {"en": 9, "zh": 5}
CHOICES = {"en": (-0.2, 0.0), "zh": (0.0, 0.15)}  # for `Student.model_data`
_RAW = 5000  # sentences
_GOLD = 0.5  # its share in the targets of gold frames


def tagset_of(language: str) -> Tagset:
    frames = (frame for each in text.gold(language, "train") for frame in each.propositions)
    labels = {span.label for frame in frames for span in (frame.predicate, *frame.arguments)}
    return Tagset(sorted(labels), "BIO")


def lessons(tagset: Tagset, gold: list[Example], dev: list[Example]) -> list[Example]:
    """Return English sentences, gold and raw, with the teacher's probabilities."""
    master = teacher.trained("en", gold, dev, tagset)
    raw = master.with_predicates(examples.unlabelled("en", text.raw()[:_RAW]))
    distinct = [dataclasses.replace(each, predicates=np.unique(each.predicates)) for each in gold]
    pairs = zip(master.with_frames(distinct), gold, strict=True)
    return [blended(*pair, _GOLD) for pair in pairs] + master.with_frames(raw)


def student_of(language: str) -> Student:
    """Train on the gold. In English, the epochs of the falling rate are on the lessons."""
    tagset, rates = tagset_of(language), RATES[language]
    gold, dev = (examples.gold(language, split, tagset) for split in ("train", "dev"))
    torch.manual_seed(0)
    student = Student(language, gold, tagset)
    last = functools.cache(lambda: lessons(tagset, gold, dev) if language == "en" else gold)
    epochs = [Epoch(lambda: gold, *pair) for pair in itertools.pairwise(rates)]
    epochs += falling(last, FALLING[language], rates[-1])
    path = cache.path_for(f"{language}-roles-student", [], ".pt")
    train(student, epochs, path, lambda: dev_f1(student, dev[::3], tagset))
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
    tags = tagset_of("en")
    train_set, dev_set = (examples.gold("en", split, tags) for split in ("train", "dev"))
    taggers = teacher.trained("en", train_set, dev_set, tags), student_of("en")
    measure.heading("dev F1, with no bias and no limit on core roles", "teacher", "student")
    measure.row("`en-roles`", *(dev_f1(each, dev_set, tags) for each in taggers))
