"""Trains a teacher or a student on whole sentences, with all their frames at once.

Beside the roles, the encoder learns each token's part of speech, relation and head.
"""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks import precision
from benchmarks.roles.examples import UNKNOWN, Example, syntax_labels
from benchmarks.roles.muon import Muon
from seqlabel.arrays import Floats, Ints
from seqlabel.chain import Chain, viterbi
from seqlabel.features.predicate import Distance
from seqlabel.metrics.spans import score_segments
from seqlabel.nn.batch import mask_of, pad
from seqlabel.nn.encoders.base import dropout
from seqlabel.nn.networks.roles import RoleHead
from seqlabel.store.atomic import replacing
from seqlabel.text.tags import PREDICATE, Segment, Tagset, segments_of

CPU = torch.device("cpu")
_BATCH = 1100  # tokens
_WARM_UP = 20  # steps
_SYNTAX = 0.5  # the weight of its losses


class Outputs(NamedTuple):
    states: Tensor  # [token, width]
    is_predicate: Tensor  # [token], logits
    syntax: tuple[Tensor, Tensor, Tensor]  # logits, in the order of `Example.syntax`
    tags: Tensor  # [token of a frame, tag], the scores that a path adds up


class Tagger(nn.Module):
    """A subclass gives `encode`, the states [sentence, time, width] of a batch."""

    def __init__(self, language: str, width: int, head: RoleHead) -> None:
        super().__init__()
        self.head = head
        self.distances = nn.Embedding(Distance.size, head.unit.out_features)
        self.parsed = nn.Parameter(torch.zeros(head.unit.out_features))  # marks that kind of frame
        nn.init.normal_(self.distances.weight, std=0.3)
        self.finder = nn.Linear(width, 1)
        self._sizes = [*map(len, syntax_labels(language)), 64, 64]
        self.syntax = nn.Sequential(
            nn.Linear(width, 192), nn.ReLU(), nn.Linear(192, sum(self._sizes))
        )
        self.steps = nn.Embedding(Distance.size, 1)  # how likely a head is at each distance

    def encode(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, batch: Sequence[Example]) -> Outputs:
        lengths = torch.tensor([len(each.tokens) for each in batch])
        states = dropout(self.encode(batch, lengths), 0.1, self.training).contiguous()
        mask, times = mask_of(lengths, states.shape[1]), np.arange(states.shape[1])
        steps = torch.from_numpy(Distance.ids_of(times - times[:, None]))

        pos, relations, queries, keys = self.syntax(states).split(self._sizes, 2)
        heads = (queries @ keys.mT / 4 + self.steps(steps)[..., 0]).where(mask[:, None], -1e4)

        sentences = torch.arange(len(batch)).repeat_interleave(
            torch.tensor([len(each.predicates) for each in batch])
        )
        tags = torch.zeros(0, self.head.output.out_features)
        if len(sentences):
            places, is_parsed = (_joined(batch, name) for name in ("predicates", "is_parsed"))
            distances = self.distances(steps).to(precision.FAST).index_select(0, places)
            distances = distances + (is_parsed[:, None, None] * self.parsed).to(precision.FAST)
            hidden = self.head(states, lengths, sentences, places, distances)
            tags = self.head.output(_unpadded(hidden, mask[sentences]))
        syntax = tuple(_unpadded(each, mask) for each in (pos, relations, heads))
        states = _unpadded(states, mask)
        return Outputs(states, self.finder(states)[:, 0], syntax, tags)

    def loss(self, batch: Sequence[Example], found: Outputs) -> Tensor:
        tags = [each.tags.reshape(-1, *each.tags.shape[2:]) for each in batch if each.tags.size]
        loss = functional.binary_cross_entropy_with_logits(
            found.is_predicate, _joined(batch, "is_predicate").float(), reduction="sum"
        )
        if tags:
            targets = torch.from_numpy(np.concatenate(tags))
            targets = targets.float() if targets.is_floating_point() else targets
            if not targets.is_floating_point():
                targets = torch.zeros(found.tags.shape).scatter_(1, targets[:, None], 1)
            loss = loss + crf_loss(found.tags.float(), targets, frame_lengths(batch))
        for logits, targets in zip(found.syntax, _joined(batch, "syntax").T, strict=True):
            own = functional.cross_entropy(logits, targets, ignore_index=UNKNOWN, reduction="sum")
            loss = loss + _SYNTAX * own
        return loss

    @torch.no_grad()
    def predictions(self, examples: Sequence[Example]) -> Iterator[tuple[list[Example], Outputs]]:
        self.eval()
        for batch in batches_of(examples):
            with precision.autocast():
                found = self(batch)
            yield batch, found


def marginals(scores: Floats, lengths: Ints) -> Floats:
    """Return each tag's probability [token, tag] over the legal paths of BIO, whose tags are O and
    then each label's B and I. Only an I limits the tag before, so a step is linear in the tags."""
    weights = pad(np.exp(scores - scores.max(1, keepdims=True)) + 1e-12, lengths, 0, CPU).numpy()
    weights = np.ascontiguousarray(weights.swapaxes(0, 1))  # [time, frame, tag]
    weights[..., 0][np.arange(len(weights))[:, None] >= lengths] = 1  # padding is O
    forward, backward = weights.copy(), np.ones_like(weights)
    for time, own in enumerate(forward):
        own[:, 2::2] *= forward[time - 1, :, 1::2] + forward[time - 1, :, 2::2] if time else 0
        own /= own.sum(1, keepdims=True)
    for time in range(len(weights) - 1, 0, -1):
        onward, own = weights[time] * backward[time], backward[time - 1]
        own[:] = onward[:, :1] + onward[:, 1::2].sum(1, keepdims=True)
        own[:, 1::2] += onward[:, 2::2]
        own[:, 2::2] += onward[:, 2::2]
        own /= own.max(1, keepdims=True)
    found = (forward * backward).swapaxes(0, 1)[np.arange(len(weights)) < lengths[:, None]] + 1e-37
    return found / found.sum(1, keepdims=True)


def crf_loss(scores: Tensor, targets: Tensor, lengths: Ints) -> Tensor:
    """Return a stand-in for the loss of a CRF without learnt transitions, with its gradient."""
    return (
        scores * (torch.from_numpy(marginals(scores.detach().numpy(), lengths)) - targets)
    ).sum()


def frame_lengths(batch: Sequence[Example]) -> Ints:
    return np.array([len(each.tokens) for each in batch for _ in each.predicates])


def padded(rows: Sequence[np.ndarray], lengths: Tensor) -> Tensor:
    return pad(np.concatenate(rows), lengths.numpy(), 0, CPU)


def by_example(batch: Sequence[Example], tags: Tensor) -> Iterator[Tensor]:
    """Share out values [token of a frame, ...] as [frame, token, ...]."""
    shapes = [(len(each.predicates), len(each.tokens)) for each in batch]
    parts = tags.split([frames * tokens for frames, tokens in shapes])
    return (part.view(*own, *tags.shape[1:]) for own, part in zip(shapes, parts, strict=True))


def batches_of(examples: Sequence[Example]) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for each in sorted(examples, key=lambda each: len(each.tokens)):
        if len(batches[-1]) * len(each.tokens) > _BATCH:
            batches.append([])
        batches[-1].append(each)
    return batches


class Epoch(NamedTuple):
    examples: Callable[[], Sequence[Example]]
    first_rate: float
    last_rate: float


def falling(examples: Callable[[], Sequence[Example]], epochs: int, rate: float) -> list[Epoch]:
    """Return epochs over which the learning rate falls to 0."""
    rates = np.linspace(rate, 0, epochs + 1).tolist()
    return [Epoch(examples, *pair) for pair in itertools.pairwise(rates)]


def train(tagger: Tagger, epochs: Sequence[Epoch], path: Path, report: Callable[[], float]) -> None:
    """Train, or go on from the checkpoint at `path`."""
    layers = (each for each in tagger.modules() if isinstance(each, nn.LSTM | nn.Linear))
    matrices = [w for each in layers for w in each.parameters() if w.dim() == 2 and len(w) > 1]
    rest = [each for each in tagger.parameters() if not any(each is w for w in matrices)]
    optimisers = [
        Muon(matrices),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]
    done, parts = 0, [tagger, *optimisers]
    if path.exists():
        done, states = torch.load(path)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for number, epoch in enumerate(epochs[done:], done + 1):
        examples, shuffler = epoch.examples(), random.Random(number)
        torch.manual_seed(number)
        batches = batches_of(shuffler.sample(examples, len(examples)))
        tagger.train()
        for step, batch in enumerate(shuffler.sample(batches, len(batches))):
            rate = np.interp(step, [0, len(batches)], [epoch.first_rate, epoch.last_rate])
            with precision.autocast():
                loss = tagger.loss(batch, tagger(batch))
            (loss / _BATCH).backward()
            nn.utils.clip_grad_norm_(matrices, 5.0)
            for optimiser in optimisers:
                warmth = min((step + 1) / _WARM_UP, 1) if number == 1 else 1
                optimiser.param_groups[0]["lr"] = float(rate) * warmth
                optimiser.step()
                optimiser.zero_grad()
        with replacing(path) as stream:
            torch.save((number, [part.state_dict() for part in parts]), stream)
        print(f"epoch {number}: dev F1 {report():.2f} at {process_time():.0f} s", flush=True)


def mean_scores(
    taggers: Sequence[Tagger], examples: Sequence[Example]
) -> Iterator[tuple[list[Example], Tensor]]:
    """Yield each batch with the mean of the taggers' scores [token of a frame, tag]."""
    for answers in zip(*(each.predictions(examples) for each in taggers), strict=True):
        yield answers[0][0], torch.stack([found.tags.float() for _, found in answers]).mean(0)


def dev_f1(taggers: Sequence[Tagger], examples: Sequence[Example], tagset: Tagset) -> float:
    """Score the best legal paths of some taggers together, without the limit on core roles."""
    names = [f"{place}-{label}" if label else place for place, label in tagset.numbers]

    def arguments(tags: Sequence[int]) -> list[Segment]:
        found = segments_of([names[tag] for tag in tags])
        return [each for each in found if each.label.removeprefix("C-") != PREDICATE]

    def best(logits: Tensor) -> list[int]:
        return viterbi(Chain(logits, np.where(tagset.allowed_transitions, 0, -np.inf))).tolist()

    return score_segments(
        (arguments(expected), arguments(best(logits)))
        for batch, scores in mean_scores(taggers, examples)
        for each, own in zip(batch, by_example(batch, scores), strict=True)
        for expected, logits in zip(each.tags.tolist(), own, strict=True)
    )["f1"]


def _joined(batch: Sequence[Example], name: str) -> Tensor:
    return torch.from_numpy(np.concatenate([getattr(each, name) for each in batch]))


def _unpadded(values: Tensor, mask: Tensor) -> Tensor:
    return values.flatten(0, 1).index_select(0, mask.flatten().nonzero()[:, 0])
