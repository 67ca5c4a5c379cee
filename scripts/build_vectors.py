"""Rebuilds resources/vectors/zh-chars from the input embeddings of Google's Chinese BERT.

pip install huggingface_hub && python scripts/build_vectors.py
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from seqlabel import Vectors, bundled

SOURCE = "google-bert/bert-base-chinese"
WIDTH = 64
LENGTH = 2.4  # about that of the vectors that training ends with


def main() -> None:
    pieces = Path(hf_hub_download(SOURCE, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")

    # Of the characters that a model takes for one, the first gives the vector.
    ranks = {character: rank for rank, character in enumerate(bundled.table("common.txt"))}
    traditional = {line[0] for line in bundled.table("simplified.txt")}
    rows = {piece: row for row, piece in enumerate(pieces) if len(piece) == 1 and piece.strip()}
    names = sorted(rows, key=lambda name: (ranks.get(name, len(ranks)), name in traditional))

    matrix = table[[rows[name] for name in names]]
    matrix -= matrix.mean(axis=0)
    matrix = matrix @ np.linalg.svd(matrix, full_matrices=False)[2][:WIDTH].T
    matrix *= LENGTH / np.linalg.norm(matrix, axis=1, keepdims=True)
    Vectors(names, matrix).save(bundled.VECTORS / "zh-chars.safetensors")


if __name__ == "__main__":
    main()
