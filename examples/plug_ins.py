"""Adds an encoder and an embedder to seqlabel, trains with them, saves the model and reloads it.

python examples/plug_ins.py segmented.txt model.safetensors
"""

import sys
import unicodedata
from dataclasses import dataclass

import torch

import seqlabel
from seqlabel.features import Symbols
from seqlabel.nn import Encoder


class Category(Symbols):
    """A character's Unicode category, such as Lo for a Han letter, and its width."""

    unit = "char"

    def symbols(self, text: str) -> list[str]:
        return [unicodedata.category(text), unicodedata.east_asian_width(text)]


class BiGru(Encoder):
    @dataclass(frozen=True)
    class Options:  # the keys of its table in a recipe
        hidden: int = 64

    def __init__(self, options: Options, input_width: int, tags: int) -> None:
        super().__init__(options, input_width, tags)
        self.width = 2 * options.hidden
        self.gru = torch.nn.GRU(input_width, options.hidden, bidirectional=True)

    def forward(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        rnn = torch.nn.utils.rnn
        packed = rnn.pack_padded_sequence(vectors, lengths.cpu(), True, enforce_sorted=False)
        return rnn.pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]


PARTS = {"category": Category, "bigru": BiGru}
RECIPE = {
    "task": "words",
    "embedders": {"char": {"width": 32}, "category": {"width": 4}},
    "encoder": {"kind": "bigru", "hidden": 32},
    "objective": "crf",
    "training": {"epochs": 2},
}

if __name__ == "__main__":
    corpus, path = sys.argv[1:]
    seqlabel.train(RECIPE, train=corpus, output=path, parts=PARTS, progress=True)
    model = seqlabel.load(path, parts=PARTS)
    print(*model.split("我们在北京研究生命。"))
