"""The training corpora of `en-entities` and `en-pos`: open gold, and what the teacher labelled."""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from benchmarks import cache
from benchmarks.english import gold, names, teacher, text, transformer, web
from benchmarks.english.gold import Named
from seqlabel.text.tags import bio_of

_TAGGED = 7000  # raw sentences from which `en-pos` learns
# The share of each corpus's sentences that are kept: of those with names, and of those without.
SHARES = {
    "ewt": (1.0, 0.6),
    "raw": (1.0, 0.3),
    "gum": (1.0, 0.15),
    "btc": (1.0, 0.3),
    "wnut17": (1.0, 0.2),
    "wikigold": (1.0, 1.0),
    "redocred": (0.7, 0.7),
}


def named(corpus: str, split: str = "train") -> Iterable[Named]:
    if corpus == "ewt":
        return web.named(split)
    if corpus == "raw":
        sentences = [*text.chosen(), *text.everyday()]
        return zip(sentences, teacher.trained().names(sentences), strict=True)
    return ((tokens, gold.reconciled(tokens, spans)) for tokens, spans in gold.named(corpus, split))


def entities(corpus: str, split: str = "train") -> Path:
    """Write a reconciled corpus. Training keeps few of the sentences that have no names."""
    draw, shares = random.Random(0).random, SHARES[corpus] if split == "train" else (1, 1)
    kept = (each for each in named(corpus, split) if draw() < shares[not each[1]])
    return written(f"{corpus}-{split}-names", ((t, bio_of(spans, len(t))) for t, spans in kept))


def taught_tags(sentences: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    """Yield the parts of speech that a linear layer, trained on EWT, reads off the states."""
    labels, layer = _tag_reader()
    for states in transformer.token_states(sentences):
        best = layer(torch.tensor(states).float()).argmax(1)
        yield [labels[index] for index in best.tolist()]


@functools.cache
def _tag_reader() -> tuple[list[str], torch.nn.Module]:
    sentences = gold.tagged("ewt")
    by_sentence = transformer.token_states([each.tokens for each in sentences])
    states = torch.from_numpy(np.concatenate(list(by_sentence)))
    tags = [segment.label for each in sentences for segment in each.segments]
    labels, numbers = np.unique(tags, return_inverse=True)
    torch.manual_seed(0)
    layer, targets = torch.nn.Linear(states.shape[1], len(labels)), torch.from_numpy(numbers)
    optimiser = torch.optim.AdamW(layer.parameters())
    for rate in (0.005, 0.003, 0.001, 0.0002):
        optimiser.param_groups[0]["lr"] = rate
        for batch in torch.randperm(len(states)).split(256):
            optimiser.zero_grad()
            scores = layer(states[batch].float())
            torch.nn.functional.cross_entropy(scores, targets[batch]).backward()
            optimiser.step()
    return labels.tolist(), layer.requires_grad_(False)


def raw_tags() -> Path:
    sentences = text.chosen()[:_TAGGED]
    return written("raw-train-tags", zip(sentences, taught_tags(sentences), strict=True))


def name_lists() -> list[str]:
    """Write the lists of names, and return them as `training.name_lists` takes them."""
    for label, own in (lists := names.by_label()).items():
        (cache.FOLDER / f"english-{label}.txt").write_text("\n".join(own), encoding="utf-8")
    return [f"{label}={cache.FOLDER / f'english-{label}.txt'}" for label in lists]


def written(name: str, sentences: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Path:
    """Write tokens and their tags in two columns."""
    blocks = ("".join(map("{}\t{}\n".format, tokens, tags)) for tokens, tags in sentences)
    cache.FOLDER.mkdir(exist_ok=True)
    (path := cache.FOLDER / f"{name}.conll").write_text("\n".join(blocks), encoding="utf-8")
    return path
