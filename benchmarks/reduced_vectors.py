"""Narrow vectors for a small network to start from: the principal components of wide ones."""

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks import cache
from seqlabel.vectors.vectors import Vectors


def piece_vectors(transformer: str, width: int, count: int) -> str:
    """Return the path of the principal components of a transformer's first whole-word vectors."""
    path = cache.path_for("piece-vectors", [transformer, width, count], ".safetensors")
    if not path.exists():
        from transformers import AutoModel, AutoTokenizer

        ids = AutoTokenizer.from_pretrained(transformer).get_vocab()
        names = [name for name in sorted(ids, key=ids.get) if name[1:2] != "#" and name[0] != "["]
        table = AutoModel.from_pretrained(transformer, num_hidden_layers=0).get_input_embeddings()
        rows = functional.normalize(table.weight.detach()[[ids[name] for name in names[:count]]])
        reduced = (rows - rows.mean(0)) @ principal_axes(rows, width)
        Vectors(names[:count], 0.3 * reduced / reduced.std()).save(path)
    return str(path)


def principal_axes(rows: Tensor, count: int) -> Tensor:
    return torch.linalg.eigh(rows.T.cov()).eigenvectors[:, -count:]
