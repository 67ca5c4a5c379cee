"""The teacher of English names: a BiLSTM-CRF on the transformer's states and entities.

The transformer brings what it learnt from OntoNotes. The gold says where Universal NER draws the
lines, and the teacher learns where the transformer's own labels are to be doubted.
"""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks import cache, precision
from benchmarks.english import gold, transformer, web
from benchmarks.english.gold import Named
from benchmarks.english.transformer import Reading
from benchmarks.projection import Projection
from seqlabel.nn.batch import mask_of, pad
from seqlabel.nn.crf import CRF
from seqlabel.nn.encoders.base import dropout
from seqlabel.nn.encoders.recurrent import BiLstm
from seqlabel.runtime.dense.recurrent import BiLstmOptions
from seqlabel.store.atomic import replacing
from seqlabel.text.tags import Segment, Tagset, segments_of

_NAMES = Tagset(["LOC", "ORG", "PER"], "BIOES")
_HINTS = Tagset(
    ["FAC", "GPE", "LOC", "NORP", "ORG", "PERSON", "PRODUCT", "EVENT", "WORK_OF_ART"], "BIOES"
)
_WIDTH, _EPOCHS, _BATCH = 192, 4, 32
_REDOCRED = 3500  # sentences that the transformer has time for
_CPU = torch.device("cpu")


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.projection = Projection(_WIDTH)
        self.hints = nn.Embedding(len(_HINTS), _WIDTH)
        nn.init.normal_(self.hints.weight, std=0.2)
        self.encoder = BiLstm(BiLstmOptions(hidden=96, dropout=0.25), _WIDTH, len(_NAMES))
        self.output = nn.Linear(self.encoder.width, len(_NAMES))
        self.crf = CRF(len(_NAMES), batch_first=True, constraints=_NAMES.allowed_transitions)

    def forward(self, batch: Sequence[Reading]) -> tuple[Tensor, Tensor]:
        """Return the scores [sentence, time, tag], and where they are not padding."""
        lengths = np.array([len(each.tags) for each in batch])
        own = pad(np.concatenate([each.states for each in batch]), lengths, 0, _CPU)
        hints = pad(np.concatenate(list(map(_hints, batch))), lengths, 0, _CPU)
        with precision.autocast():
            own = dropout(self.projection.standardised(own), 0.2, self.training)
            vectors = self.projection(own) + self.hints(hints)
            hidden = self.encoder(vectors, torch.from_numpy(lengths))
            scores = self.output(dropout(hidden, 0.25, self.training))
        return scores.float(), mask_of(torch.from_numpy(lengths), hints.shape[1])

    def learn(self, sentences: Sequence[Named]) -> None:
        readings = list(transformer.read([tokens for tokens, _ in sentences]))
        tags = [torch.tensor(_NAMES.tags_of(spans, len(tokens))) for tokens, spans in sentences]
        self.projection.fit(np.concatenate([each.states for each in readings[::10]]))
        draw = random.Random(0)
        batches = [each for _ in range(_EPOCHS) for each in _batches(readings, draw)]
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, 0.003, len(batches), pct_start=0.1, anneal_strategy="linear"
        )
        for batch in batches:
            scores, mask = self([readings[index] for index in batch])
            right = nn.utils.rnn.pad_sequence([tags[index] for index in batch], batch_first=True)
            optimiser.zero_grad()
            (-self.crf(scores, right, mask, reduction="mean")).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 5)
            optimiser.step()
            schedule.step()

    @torch.inference_mode()
    def names(self, sentences: Sequence[Sequence[str]]) -> list[list[Segment]]:
        readings, found = list(transformer.read(sentences)), {}
        spelled = ["-".join(pair).strip("-") for pair in _NAMES.numbers]
        for batch in _batches(readings, random.Random(0)):
            paths = self.crf.decode(*self([readings[index] for index in batch]))
            found |= dict(zip(batch, paths, strict=True))
        return [
            gold.reconciled(tokens, segments_of([spelled[tag] for tag in found[index]]))
            for index, tokens in enumerate(sentences)
        ]


@functools.cache
def trained() -> Teacher:
    torch.manual_seed(0)
    teacher = Teacher()
    if not (path := cache.path_for("teacher-english", [_WIDTH, _EPOCHS], ".pt")).exists():
        teacher.learn(list(_lessons()))
        with replacing(path) as stream:
            torch.save(teacher.state_dict(), stream)
    teacher.load_state_dict(torch.load(path))
    return teacher.eval()


def _lessons() -> Iterator[Named]:
    """Yield WikiGold, whose labels are the best, three times, and the rest once."""
    redocred = itertools.islice(gold.named("redocred"), _REDOCRED)
    for tokens, spans in [*list(gold.named("wikigold")) * 3, *redocred]:
        yield tokens, gold.reconciled(tokens, spans)
    yield from (each for at, each in enumerate(web.named("train")) if each[1] or at % 3 == 0)


def _hints(reading: Reading) -> list[int]:
    known = (each for each in segments_of(reading.tags) if each.label in _HINTS.labels)
    return _HINTS.tags_of(known, len(reading.tags))


def _batches(readings: Sequence[Reading], draw: random.Random) -> list[list[int]]:
    """Return the places of sentences of about one length, in random order."""
    order = sorted(range(len(readings)), key=lambda at: len(readings[at].tags) + draw.random())
    batches = [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]
    return draw.sample(batches, len(batches))
