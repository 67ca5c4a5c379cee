"""The teacher: a BiLSTM and a head of roles on a frozen transformer's states."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from benchmarks import cache
from benchmarks.roles.examples import Example
from benchmarks.roles.learning import (
    Tagger,
    by_example,
    dev_f1,
    falling,
    frame_lengths,
    marginals,
    padded,
    train,
)
from benchmarks.states import Projection
from seqlabel.nn.encoders.recurrent import BiLstm
from seqlabel.nn.networks.roles import RoleHead
from seqlabel.runtime.dense.recurrent import BiLstmOptions
from seqlabel.text.tags import Tagset

_EPOCHS = {"en": 4, "zh": 11}


class Teacher(Tagger):
    def __init__(self, language: str, examples: Sequence[Example], tagset: Tagset) -> None:
        super().__init__(language, 256, RoleHead(256, 128, 64, len(tagset)))
        self.projection = Projection(256)
        self.projection.fit(np.concatenate([each.states for each in examples[::10]]))
        self.encoder = BiLstm(BiLstmOptions(hidden=128, dropout=0.1), 256, len(tagset))

    def encode(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        states = padded([each.states for each in batch], lengths)
        vectors = self.projection(self.projection.standardised(states))
        return self.encoder(vectors, lengths) + 0.3 * vectors

    def with_predicates(self, examples: Sequence[Example], parsed_share: float) -> list[Example]:
        """Return raw sentences with the predicates and the syntax that the teacher finds."""
        labelled, random = [], np.random.default_rng(0)
        for batch, found in self.predictions(examples):
            lengths = [len(each.tokens) for each in batch]
            syntax = torch.stack([each.argmax(1) for each in found.syntax], 1).split(lengths)
            chances = found.is_predicate.float().sigmoid().split(lengths)
            for each, own, chance in zip(batch, syntax, chances, strict=True):
                places = np.flatnonzero(chance > 0.5)
                is_parsed = random.binomial(1, parsed_share, len(places))
                fields = own.numpy(), chance.numpy(), places, each.tags, is_parsed
                labelled.append(Example(each.tokens, each.states, *fields))
        return labelled

    def with_frames(self, examples: Sequence[Example]) -> list[Example]:
        """Return the examples, in order, with the teacher's probabilities of tags."""
        copies = [dataclasses.replace(each) for each in examples]
        for batch, found in self.predictions(copies):
            scores, lengths = found.tags.float().numpy(), frame_lengths(batch)
            chances = marginals(scores, lengths) if len(scores) else scores
            parts = by_example(batch, torch.from_numpy(chances).half())
            for each, own in zip(batch, parts, strict=True):
                each.tags = own.numpy()
        return copies


def trained(
    language: str, gold: Sequence[Example], dev: Sequence[Example], tagset: Tagset
) -> Teacher:
    torch.manual_seed(0)
    teacher = Teacher(language, gold, tagset)
    path = cache.path_for(f"{language}-roles-teacher", _EPOCHS[language], ".pt")
    epochs = falling(lambda: gold, _EPOCHS[language], 0.005)
    train(teacher, epochs, path, lambda: dev_f1(teacher, dev, tagset))
    return teacher
