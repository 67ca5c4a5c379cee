"""What a frozen BERT makes of each Chinese token. To tune it would take many times as long.

Each sentence's states are cached, so a run can be stopped, and the teachers share their work.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks import cache, precision
from benchmarks.projection import WIDTH
from seqlabel.arrays import Floats
from seqlabel.text.normalise import Normaliser

BERT = "google-bert/bert-base-chinese"
_LAYERS = (4, 6, 7, 8)  # whose states are added; those above them do not run
_PIECES = 512  # in a batch
_UNIT = re.compile(r"[A-Za-z]+|[0-9]+|\S")
_NORMALISER = Normaliser.keeping_case()
_KNOWN_MARKS = str.maketrans('“”‘’"—…', "「」『』「-.")


def token_states(sentences: Sequence[Sequence[str]]) -> Iterator[Floats]:
    """Yield each sentence's [token, WIDTH] in half precision: the mean over a token's pieces."""
    sentences = [list(map(_as_bert_knows_it, own)) for own in sentences]
    pieces = _tokenizer()(sentences, is_split_into_words=True, truncation=True)
    for index, states in enumerate(_piece_states(pieces["input_ids"])):
        owners = np.array(pieces.word_ids(index), float)
        shares = torch.tensor(owners == np.arange(len(sentences[index]))[:, None]).float()
        yield (shares @ states.float() / shares.sum(1, keepdim=True).clamp(min=1)).half().numpy()


def character_states(texts: Sequence[str]) -> Floats:
    """Return [character, WIDTH] for Chinese texts, less their white space. The characters of a
    number or of a Latin word share its state."""
    sentences = [_UNIT.findall(text) for text in texts]
    sizes = [len(unit) for units in sentences for unit in units]
    return np.repeat(np.concatenate(list(token_states(sentences))), sizes, 0)


@functools.cache
def _as_bert_knows_it(token: str) -> str:
    """Return a token in simplified characters and lower case, with marks that BERT has."""
    token = token.translate(_KNOWN_MARKS)
    if token.isascii() or token in "「」『』":
        return token.lower()
    return _NORMALISER(token).translate(_KNOWN_MARKS).lower()


def _piece_states(sentences: Sequence[list[int]]) -> Iterator[Tensor]:
    """Yield the states [piece, WIDTH] of each sentence's pieces."""
    for row in cache.rows(cache.path_for("zh-states", _LAYERS, ".sqlite"), sentences, _computed):
        yield torch.frombuffer(bytearray(row), dtype=torch.float16).view(-1, WIDTH)


@torch.inference_mode()
def _computed(sentences: list[list[int]]) -> Iterator[dict[str, bytes]]:
    for length, group in itertools.groupby(sorted(sentences, key=len), len):
        while batch := list(itertools.islice(group, -(-_PIECES // length))):
            layers = _body()(torch.tensor(batch), output_hidden_states=True).hidden_states
            sums = sum(layers[number] for number in _LAYERS).half().numpy()
            yield dict(zip(map(str, batch), map(bytes, sums), strict=True))


@functools.cache
def _tokenizer() -> Any:
    from transformers import AutoTokenizer  # slow, and seldom needed

    return AutoTokenizer.from_pretrained(BERT)


@functools.cache
def _body() -> nn.Module:
    from transformers import AutoModel, logging

    logging.set_verbosity_error()  # it would list each layer that is left out
    options = {"num_hidden_layers": max(_LAYERS), "add_pooling_layer": False}
    return precision.frozen(AutoModel.from_pretrained(BERT, **options))
