"""The teachers: a BiLSTM and a head of roles on a frozen transformer's states.

A *lexical* one also has a vector for each word, since the number of a role depends on its verb.
"""

import collections
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks import cache
from benchmarks.projection import Projection
from benchmarks.roles.examples import Example
from benchmarks.roles.learning import Tagger, dev_f1, falling, padded, train
from seqlabel.nn.encoders.base import dropout
from seqlabel.nn.encoders.recurrent import BiLstm
from seqlabel.nn.networks.roles import RoleHead
from seqlabel.runtime.dense.recurrent import BiLstmOptions
from seqlabel.text.tags import Tagset

_EPOCHS = {"en": 6, "zh": 11}
_WIDTH, _WORD = 256, 64


class Teacher(Tagger):
    def __init__(self, language: str, examples: Sequence[Example], tagset: Tagset) -> None:
        super().__init__(language, _WIDTH, RoleHead(_WIDTH, 128, 64, len(tagset)))
        self.projection = Projection(_WIDTH)
        self.projection.fit(np.concatenate([each.states for each in examples[::10]]))
        self.encoder = BiLstm(BiLstmOptions(hidden=_WIDTH // 2, dropout=0.1), _WIDTH, len(tagset))

    def encode(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        vectors = self.embed(batch, lengths)
        return self.encoder(vectors, lengths) + 0.3 * vectors

    def embed(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        states = padded([each.states for each in batch], lengths)
        return self.projection(self.projection.standardised(states))


class LexicalTeacher(Teacher):
    def __init__(self, language: str, examples: Sequence[Example], tagset: Tagset) -> None:
        super().__init__(language, examples, tagset)
        counts = collections.Counter(token.lower() for each in examples for token in each.tokens)
        common = (word for word, count in counts.items() if count > 1)
        self._ids = {word: number for number, word in enumerate(common, 1)}
        self.words = nn.Sequential(
            nn.Embedding(len(self._ids) + 1, _WORD), nn.Linear(_WORD, _WIDTH)
        )
        nn.init.normal_(self.words[0].weight, std=0.2)

    def embed(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        rows = [np.array([self._ids.get(one.lower(), 0) for one in each.tokens]) for each in batch]
        ids = padded(rows, lengths)
        ids = ids * (torch.rand(ids.shape) >= 0.15 * self.training)
        states = self.projection.standardised(padded([each.states for each in batch], lengths))
        return self.projection(dropout(states, 0.25, self.training)) + self.words(ids)


KINDS = {"lexical-teacher": LexicalTeacher, "teacher": Teacher}  # the first finds the predicates


def trained(
    kind: str, language: str, gold: Sequence[Example], dev: Sequence[Example], tagset: Tagset
) -> Teacher:
    torch.manual_seed(0)
    teacher = KINDS[kind](language, gold, tagset)
    path = cache.path_for(f"{language}-roles-{kind}", _EPOCHS[language], ".pt")
    epochs = falling(lambda: gold, _EPOCHS[language], 0.005)
    train(teacher, epochs, path, lambda: dev_f1([teacher], dev, tagset))
    return teacher
