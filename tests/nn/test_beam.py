import itertools

import numpy as np
import pytest
import torch

from seqlabel.features.base import Bags
from seqlabel.features.words import Word, WordOptions
from seqlabel.nn import beam
from seqlabel.nn.batch import Batch
from seqlabel.nn.networks.translator import Translator
from seqlabel.store.recipe import Recipe
from seqlabel.text.pieces import END

PIECES, LIMIT = 5, 3
SOURCES = [[1, 2, 3, 1], [2], [3, 1]]


def translator(seed, encoder="bilstm", **head):
    torch.manual_seed(seed)
    recipe = Recipe.of(
        {
            "task": "translation",
            "embedders": {"word": {}},
            "encoder": {"kind": encoder, "hidden": 6},
            "head": {"width": 4, "hidden": 5, **head},
            "objective": "softmax",
        }
    )
    network = Translator(recipe, {"word": Word(WordOptions(), "abc")}, PIECES).eval()
    for parameter in network.parameters():
        parameter.detach().normal_()
    return network


def batch_of(sources):
    bags = {"word": Bags.of_one(np.concatenate(sources))}
    return Batch.of(bags, np.array(list(map(len, sources))), torch.device("cpu"))


def next_pieces(networks, source, pieces):
    """[place, piece]: the mean probabilities, by the path that training takes."""
    previous = torch.tensor([[END, *pieces]])
    inputs = batch_of([source]), previous, torch.tensor([previous.shape[1]])
    return torch.stack([each(*inputs).softmax(1) for each in networks]).mean(0)


def search(networks, width):
    limits = torch.full((len(SOURCES),), LIMIT)
    return beam.search(networks, [batch_of(SOURCES)] * len(networks), limits, width)


ENSEMBLES = [
    [{"attention": True}],
    [{"reverse": True, "layers": 2, "encoder": "lstm"}],
    [{"attention": True, "reverse": True}, {"encoder": "conv", "peek": False}],
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("heads", ENSEMBLES)
@torch.no_grad()
def test_a_beam_that_holds_everything_finds_the_best(seed, heads):
    networks = [translator(seed + index, **head) for index, head in enumerate(heads)]

    def score(source, pieces):
        chosen = next_pieces(networks, source, pieces)[range(len(pieces) + 1), [*pieces, END]]
        return chosen.log().mean()

    every = [
        list(pieces)
        for length in range(LIMIT + 1)
        for pieces in itertools.product(range(END + 1, PIECES), repeat=length)
    ]
    best = [max(every, key=lambda pieces: score(source, pieces)) for source in SOURCES]
    assert search(networks, len(every)) == best


@pytest.mark.parametrize("heads", ENSEMBLES)
@torch.no_grad()
def test_a_beam_of_one_is_greedy(heads):
    networks = [translator(index, **head) for index, head in enumerate(heads)]
    for source, found in zip(SOURCES, search(networks, 1), strict=True):
        choices = END + next_pieces(networks, source, found)[:, END:].argmax(1)
        assert choices.tolist()[:LIMIT] == [*found, END][:LIMIT]


@pytest.mark.parametrize("peek", [True, False])
@torch.no_grad()
def test_a_decoder_that_does_not_peek_knows_the_source_by_its_first_state_alone(peek):
    network = translator(0, peek=peek)
    network.bridge.weight.zero_()
    first, second = (next_pieces([network], source, [2, 3]) for source in SOURCES[:2])
    assert torch.equal(first, second) != peek


@torch.no_grad()
def test_reversal_is_within_each_source():
    forward, backward = translator(0, "lstm"), translator(0, "lstm", reverse=True)
    flipped = batch_of([source[::-1] for source in SOURCES])
    torch.testing.assert_close(backward.read(batch_of(SOURCES))[1], forward.read(flipped)[1])
