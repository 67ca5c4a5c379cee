"""Builds a role labeller. The transformer's states, the teacher and the student are cached.

As a command, sets each student beside its teacher.
"""

import dataclasses
import functools

import numpy as np
import torch

import seqlabel
from benchmarks import cache, measure
from benchmarks.roles import examples, teacher, text
from benchmarks.roles.examples import Example
from benchmarks.roles.learning import Epoch, dev_f1, falling, train
from benchmarks.roles.student import Student, blended
from benchmarks.tagged_corpora import splits
from seqlabel.metrics.spans import overall
from seqlabel.store.model_data import ModelData
from seqlabel.text.tags import Tagset

EPOCHS = {"en": (5, 9), "zh": (0, 7)}  # on the gold alone, and then on the lessons
_RATE = 0.004
RAW_PARTS = {"en": 2, "zh": 1}
_PART = 2500  # raw sentences
# What is added to the logits of arguments, and of predicates. Chosen on dev.
BIASES = {"en": (-0.2, 0.0), "zh": (0.0, 0.0)}
_GOLD = {"en": 0.5, "zh": 0.15}  # the share of the gold in the targets of its frames
_PARSED = 0.3  # and in Chinese, that of the frames that the teacher would read off a tree


def tagset_of(language: str) -> Tagset:
    sentences = text.gold(language, "train")
    frames = (frame for each in sentences for frame in each.propositions)
    labels = {span.label for frame in frames for span in (frame.predicate, *frame.arguments)}
    return Tagset(sorted(labels), "BIO")


def lessons(
    language: str, tagset: Tagset, gold: list[Example], dev: list[Example]
) -> list[Example]:
    """Return the gold and the raw sentences, with the teacher's probabilities."""
    master = teacher.trained(language, gold, dev, tagset)
    sentences = text.raw(language)
    parts = (sentences[part * _PART :][:_PART] for part in range(RAW_PARTS[language]))
    raw = master.with_predicates([e for each in parts for e in examples.unlabelled(language, each)])
    distinct = [dataclasses.replace(each, predicates=np.unique(each.predicates)) for each in gold]
    taught = master.with_frames(distinct + raw)
    taught[: len(gold)] = blended(taught[: len(gold)], gold, _GOLD[language])
    if language == "zh":
        taught = blended(taught, master.with_frames(distinct + raw, is_parsed=True), _PARSED)
    return taught


def student_of(language: str) -> Student:
    """Train on the gold at a constant rate, and then on the teacher's lessons at a falling one."""
    tagset = tagset_of(language)
    gold, dev = (examples.gold(language, split, tagset) for split in ("train", "dev"))
    torch.manual_seed(0)
    student = Student(language, gold, tagset)
    first, second = EPOCHS[language]
    taught = functools.cache(lambda: lessons(language, tagset, gold, dev))
    epochs = [Epoch(lambda: gold, _RATE, _RATE)] * first + falling(taught, second, _RATE)
    path = cache.path_for(f"{language}-roles-student", [], ".pt")
    train(student, epochs, path, lambda: dev_f1(student, dev[::3], tagset))
    return student


def role_model(language: str, description: str) -> seqlabel.Model:
    return with_card(student_of(language).model_data(*BIASES[language]), language, description)


def with_card(data: ModelData, language: str, description: str) -> seqlabel.Model:
    dev = overall(seqlabel.evaluate(seqlabel.Model(data), splits(text.GOLD[language]).dev))
    card = {"description": description, "epochs": sum(EPOCHS[language]), "scores": {"dev": dev}}
    return seqlabel.Model(dataclasses.replace(data, card=card | {"seqlabel": seqlabel.__version__}))


if __name__ == "__main__":
    measure.heading("dev F1, without the limit on core roles", "teacher", "student")
    for code in text.GOLD:
        tags = tagset_of(code)
        train_set, dev_set = (examples.gold(code, split, tags) for split in ("train", "dev"))
        taggers = teacher.trained(code, train_set, dev_set, tags), student_of(code)
        measure.row(code, *(dev_f1(each, dev_set, tags) for each in taggers))
