"""Labels sentences for a student, with the probabilities of one tagger or of several together."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import torch

from benchmarks.roles.examples import Example
from benchmarks.roles.learning import Tagger, by_example, frame_lengths, marginals, mean_scores


def with_predicates(
    teacher: Tagger, examples: Sequence[Example], parsed_share: float
) -> list[Example]:
    """Return raw sentences with the predicates and the syntax that a teacher finds."""
    labelled, random = [], np.random.default_rng(0)
    for batch, found in teacher.predictions(examples):
        lengths = [len(each.tokens) for each in batch]
        syntax = torch.stack([each.argmax(1) for each in found.syntax], 1).split(lengths)
        chances = found.is_predicate.float().sigmoid().split(lengths)
        for each, own, chance in zip(batch, syntax, chances, strict=True):
            places = np.flatnonzero(chance > 0.5)
            is_parsed = random.binomial(1, parsed_share, len(places))
            fields = own.numpy(), chance.numpy(), places, each.tags, is_parsed
            labelled.append(Example(each.tokens, each.states, *fields))
    return labelled


def with_frames(teachers: Sequence[Tagger], examples: Sequence[Example]) -> list[Example]:
    """Return the examples, in order, with the teachers' probabilities of tags."""
    copies = [dataclasses.replace(each) for each in examples]
    for batch, scores in mean_scores(teachers, copies):
        chances = marginals(scores.numpy(), frame_lengths(batch)) if len(scores) else scores.numpy()
        parts = by_example(batch, torch.from_numpy(chances).half())
        for each, own in zip(batch, parts, strict=True):
            each.tags = own.numpy()
    return copies


def blended(taught: Example, gold: Example) -> Example:
    """Return an example whose probabilities of tags are half those of the gold."""
    tags = (taught.tags + np.eye(taught.tags.shape[2])[gold.tags]) / 2
    return dataclasses.replace(taught, tags=tags.astype(np.float16))
