"""What a frozen transformer makes of each token. To tune it would take many times as long.

Each sentence's states are cached, so a run can be stopped, and the teachers share their work.
"""

import contextlib
import functools
import itertools
import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks import cache, precision
from seqlabel.arrays import Floats
from seqlabel.text.normalise import Normaliser

TRANSFORMERS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
WIDTH = 768
# The layers whose states are added. Those above them do not run.
LAYERS = {"en": (4, 5, 6), "zh": (4, 6, 7, 8)}
_PIECES = 512  # in a batch
_UNIT = re.compile(r"[A-Za-z]+|[0-9]+|\S")
_NORMALISER = Normaliser.keeping_case()
_KNOWN_MARKS = str.maketrans('“”‘’"—…', "「」『』「-.")


def token_states(language: str, sentences: Sequence[Sequence[str]]) -> Floats:
    """Return [token, WIDTH] in half precision: the mean over each token's pieces."""
    if language == "zh":
        sentences = [list(map(_as_bert_knows_it, own)) for own in sentences]
    pieces = _tokenizer(language)(sentences, is_split_into_words=True, truncation=True)
    found = []
    for index, states in enumerate(_piece_states(language, pieces["input_ids"])):
        owners = np.array(pieces.word_ids(index), float)
        shares = torch.tensor(owners == np.arange(len(sentences[index]))[:, None]).float()
        means = shares @ states.float() / shares.sum(1, keepdim=True).clamp(min=1)
        found.append(means.half().numpy())
    return np.concatenate(found)


def character_states(texts: Sequence[str]) -> Floats:
    """Return [character, WIDTH] for Chinese texts, less their white space. The characters of a
    number or of a Latin word share its state."""
    sentences = [_UNIT.findall(text) for text in texts]
    sizes = [len(unit) for units in sentences for unit in units]
    return np.repeat(token_states("zh", sentences), sizes, 0)


class Projection(nn.Linear):
    """The layer through which a teacher reads the states. They are standardised first, since a
    few of their dimensions are far larger than the rest."""

    def __init__(self, width: int) -> None:
        super().__init__(WIDTH, width)
        self.register_buffer("mean", torch.zeros(WIDTH))
        self.register_buffer("scale", torch.ones(WIDTH))

    def fit(self, sample: Floats) -> None:
        rows = torch.tensor(sample).float()
        self.mean, self.scale = rows.mean(0), 0.5 / rows.std(0)

    def standardised(self, states: Tensor) -> Tensor:
        return states.float().sub_(self.mean).mul_(self.scale).to(precision.FAST)


@functools.cache
def _as_bert_knows_it(token: str) -> str:
    """Return a token in simplified characters and lower case, with marks that BERT has."""
    token = token.translate(_KNOWN_MARKS)
    if token.isascii() or token in "「」『』":
        return token.lower()
    return _NORMALISER(token).translate(_KNOWN_MARKS).lower()


def _piece_states(language: str, sentences: Sequence[list[int]]) -> Iterator[Tensor]:
    """Yield the states [piece, WIDTH] of each sentence's pieces."""
    path = cache.path_for(f"{language}-states", LAYERS[language], ".sqlite")
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS states (pieces TEXT PRIMARY KEY, states BLOB)")
        known = {key for (key,) in kept.execute("SELECT pieces FROM states")}
        new = sorted((ids for ids in sentences if str(ids) not in known), key=len)
        for length, group in itertools.groupby(new, len):
            while batch := list(itertools.islice(group, -(-_PIECES // length))):
                rows = zip(map(str, batch), map(bytes, _computed(language, batch)), strict=True)
                with kept:
                    kept.executemany("REPLACE INTO states VALUES (?, ?)", rows)
        for ids in sentences:
            ((row,),) = kept.execute("SELECT states FROM states WHERE pieces = ?", [str(ids)])
            yield torch.frombuffer(bytearray(row), dtype=torch.float16).view(-1, WIDTH)


@torch.inference_mode()
def _computed(language: str, batch: Sequence[list[int]]) -> Floats:
    layers = _body(language)(torch.tensor(batch), output_hidden_states=True).hidden_states
    return sum(layers[number] for number in LAYERS[language]).half().numpy()


@functools.cache
def _tokenizer(language: str) -> Any:
    from transformers import AutoTokenizer  # slow, and seldom needed

    return AutoTokenizer.from_pretrained(TRANSFORMERS[language], add_prefix_space=True)


@functools.cache
def _body(language: str) -> nn.Module:
    from transformers import AutoModel, logging

    logging.set_verbosity_error()  # it would list each layer that is left out
    options = {"num_hidden_layers": max(LAYERS[language]), "add_pooling_layer": False}
    return precision.frozen(AutoModel.from_pretrained(TRANSFORMERS[language], **options))
