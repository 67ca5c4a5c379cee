"""What spaCy's `en_core_web_trf` (MIT) makes of a sentence: its entities, and each token's states.

It needs the package `spacy-curated-transformers` and the model. Each sentence's reading is cached,
so a run can be stopped, the teachers share their work, and reading the cache needs neither.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks import cache, precision
from benchmarks.projection import WIDTH
from seqlabel.arrays import Floats, offsets_of

_LAYERS = (7, 9, 12)  # whose states are added
_BATCH = 24  # sentences
_CLINGING = re.compile(r"[.,;:?!)%”-]|['’](?:[smd]|re|ve|ll)|n['’]t")  # to the token before
_OPENING = re.compile("[($“-]")


class Reading(NamedTuple):
    tags: list[str]  # BIO, with OntoNotes' labels
    states: Floats  # [token, WIDTH], in half precision


def read(sentences: Sequence[Sequence[str]]) -> Iterator[Reading]:
    path, keys = cache.path_for("en-readings", _LAYERS, ".sqlite"), list(map(list, sentences))
    for tokens, row in zip(keys, cache.rows(path, keys, _computed), strict=True):
        states = np.frombuffer(row, np.float16, len(tokens) * WIDTH).reshape(-1, WIDTH)
        yield Reading(row[states.nbytes :].decode().split(), states)


def token_states(sentences: Sequence[Sequence[str]]) -> Iterator[Floats]:
    return (each.states for each in read(sentences))


def _computed(sentences: list[list[str]]) -> Iterator[dict[str, bytes]]:
    from spacy.tokens import Doc

    nlp = _pipeline()
    documents = [Doc(nlp.vocab, tokens, _spaces(tokens)) for tokens in sentences]
    pieces = nlp.get_pipe("transformer").model.get_ref("piece_encoder").predict(documents)
    order = np.argsort([len(each.data) for each in pieces])  # so that batches need little padding
    for batch in np.array_split(order, -(-len(order) // _BATCH)):
        found = nlp.pipe(documents[index].copy() for index in batch)
        yield {str([token.text for token in each]): _row(each) for each in found}


def _spaces(tokens: list[str]) -> list[bool]:
    """Guess which tokens a space followed. The transformer learnt from text as it is typed."""
    pairs = itertools.pairwise(tokens)
    return [*(not (_OPENING.fullmatch(a) or _CLINGING.fullmatch(b)) for a, b in pairs), False]


def _row(document: Any) -> bytes:
    layers = document._.trf_data.all_outputs
    sums, sizes = sum(layers[number].data for number in _LAYERS), layers[0].lengths
    means = np.add.reduceat(sums, offsets_of(sizes)[:-1]) / sizes[:, None]
    tags = " ".join(f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") for token in document)
    return means.astype(np.float16).tobytes() + tags.encode()


@functools.cache
def _pipeline() -> Any:
    """Load the recogniser and its transformer, in the precision that is quickest here."""
    import spacy

    def widen(_encoder: Any, _inputs: Any, output: Any) -> None:
        output.all_outputs = [layer.float() for layer in output.all_outputs]

    nlp = spacy.load(
        "en_core_web_trf", exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"]
    )
    (transformer := nlp.get_pipe("transformer")).all_layer_outputs = True
    (shim,) = (shim for node in transformer.model.walk() for shim in node.shims)
    precision.frozen(shim._model).register_forward_hook(widen)  # noqa: SLF001
    return nlp
