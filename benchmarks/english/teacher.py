"""spaCy's `en_core_web_trf` (MIT) as a teacher: its entities, and its top layer for each token.

It needs the package `spacy-curated-transformers` and the model. Its readings are cached in shards,
so a run can be stopped, and reading the cache needs neither.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks import cache
from seqlabel.arrays import Floats, offsets_of
from seqlabel.corpus.labelled import Labelled
from seqlabel.store.archive import Archive

SHARD = 1000  # sentences
_BATCH = 32


class Reading(NamedTuple):
    tags: list[str]  # BIO, with OntoNotes' labels
    states: Floats  # [token, 768]


def read(sentences: Sequence[Labelled]) -> Iterator[Reading]:
    for start in range(0, len(sentences), SHARD):
        shard = sentences[start : start + SHARD]
        path = cache.path_for("english-teacher", [each.text for each in shard], ".safetensors")
        if not path.exists():
            tags, states = zip(*_readings(shard), strict=True)
            Archive("checkpoint", {"tags": tags}, {"states": np.concatenate(states)}).write(path)
        kept = Archive.read(path, "checkpoint")
        offsets = offsets_of(np.array([len(each.tokens) for each in shard])).tolist()
        for tags, (first, stop) in zip(
            kept.header["tags"], itertools.pairwise(offsets), strict=True
        ):
            yield Reading(tags, kept.arrays["states"][first:stop])


def _readings(sentences: Sequence[Labelled]) -> Iterator[Reading]:
    from spacy.tokens import Doc

    nlp, documents = _pipeline(), []
    for each in sentences:
        ends = (start + len(token) for start, token in zip(each.starts, each.tokens, strict=True))
        spaces = [each.text[end : end + 1].isspace() for end in ends]
        documents.append(Doc(nlp.vocab, list(each.tokens), spaces))
    pieces = nlp.get_pipe("transformer").model.get_ref("piece_encoder").predict(documents)
    order = np.argsort([len(each.data) for each in pieces])  # so that batches need little padding
    list(nlp.pipe((documents[index] for index in order), batch_size=_BATCH))
    for document in documents:
        top = document._.trf_data.last_hidden_layer_state
        means = np.add.reduceat(top.data, offsets_of(top.lengths)[:-1]) / top.lengths[:, None]
        tags = [f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") for token in document]
        yield Reading(tags, means.astype(np.float16))


@functools.cache
def _pipeline() -> Any:
    """Load the recogniser and its transformer, which is over twice as quick in bfloat16."""
    import spacy
    import torch

    def widen(_encoder: Any, _inputs: Any, output: Any) -> None:
        output.all_outputs = [layer.float() for layer in output.all_outputs]

    nlp = spacy.load(
        "en_core_web_trf", exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"]
    )
    (shim,) = (shim for node in nlp.get_pipe("transformer").model.walk() for shim in node.shims)
    shim._model.to(torch.bfloat16).register_forward_hook(widen)  # noqa: SLF001
    return nlp
