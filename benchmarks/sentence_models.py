"""Trains the bundled splitters, for `benchmarks.build_models`."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
import torch

import seqlabel
from benchmarks import cache, sentence_training
from benchmarks.reduced_vectors import piece_vectors, principal_axes
from seqlabel.store.recipe import Recipe
from seqlabel.vectors.files import load_vectors
from seqlabel.vectors.vectors import Vectors

_WORDS, _WIDTH = 15_000, 16  # of the window networks' vectors
_SPEECH_WORDS = 26_000
_THRESHOLD = 0.67
_SPREAD = 0.25  # the standard deviation of the vectors that a network starts from


def splitter(name: str, folder: Path, card: dict[str, Any]) -> seqlabel.Model:
    settings = card | {"embedders.token.vectors": _word_vectors()}
    model = _trained(name, "sentences-documents", folder, settings)
    return _succeeding(_cautious(model), "sentences-structure", "sentences-documents")


def _cautious(model: seqlabel.Model) -> seqlabel.Model:
    """Raise the threshold. The dev scores stay level, and text of other domains gets fewer false
    cuts, as after an initial."""
    table = model.data.recipe.table()
    table["task"]["threshold"] = _THRESHOLD
    return seqlabel.Model(dataclasses.replace(model.data, recipe=Recipe.of(table)))


def speech_splitter(name: str, folder: Path, card: dict[str, Any]) -> seqlabel.Model:
    """Train for two epochs on all the text, and then for one in which the gold weighs more."""
    counts = {"embedders.token.min_count": 25, "embedders.suffix.min_count": 50}
    first = counts | {
        "embedders.token.vectors": _speech_vectors(),
        "training.epochs": 2,
        "training.batch_units": 4096,
    }
    start = _trained(name, "sentences-transcripts", folder, first)
    settings = card | counts | {"embedders.token.dropout": 0.06, "training.epochs": 1}
    model = _trained("sentences-speech-tuning", "sentences-transcripts", folder, settings, start)
    return _succeeding(model, "sentences-speech", "sentences-transcripts")


def _trained(
    data: str,
    recipe: str,
    folder: Path,
    settings: dict[str, Any],
    init: seqlabel.Model | None = None,
) -> seqlabel.Model:
    train, dev = sentence_training.files(data, folder)
    return seqlabel.train(
        recipe, train=train, dev=dev, settings=settings, init=init, device="cpu", progress=True
    )


def _succeeding(model: seqlabel.Model, former_recipe: str, recipe: str) -> seqlabel.Model:
    """Let a command that names the former recipe still fine-tune the model."""
    card = {**model.data.card, "former_recipes": {former_recipe: recipe}}
    return seqlabel.Model(dataclasses.replace(model.data, card=card))


def _word_vectors() -> str:
    """Return the path of the principal components of the commonest words of `en-words`."""
    path = cache.path_for("splitter-vectors", [_WORDS, _WIDTH, _SPREAD], ".safetensors")
    if not path.exists():
        words = _rows("en-words")
        rows = torch.nn.functional.normalize(torch.tensor(np.array([*words.values()][:_WORDS])))
        reduced = (rows @ principal_axes(rows, _WIDTH)).numpy()
        Vectors([*words][:_WORDS], _SPREAD * reduced / reduced.std()).save(path)
    return str(path)


def _speech_vectors() -> str:
    """Return the path of one table for both languages. An English word has its vector of `en-words`
    and then BERT's, and a Han character has its vector of `zh-chars`."""
    path = cache.path_for("speech-vectors", [_SPEECH_WORDS, _SPREAD], ".safetensors")
    if not path.exists():
        words, characters = _rows("en-words"), _rows("zh-chars")
        pieces = _rows(piece_vectors("google-bert/bert-base-uncased", 32, 30_000))
        common = [word for word in words if word.isascii() and word.isalpha() and word.islower()]
        rows = {
            word: np.append(words[word], pieces.get(word, np.zeros(32)))
            for word in common[:_SPEECH_WORDS]
        }
        rows |= {name: row for name, row in characters.items() if "\u4e00" <= name <= "\u9fff"}
        Vectors(list(rows), np.array(list(rows.values()), np.float32)).save(path)
    return str(path)


def _rows(name: str) -> dict[str, np.ndarray]:
    vectors = load_vectors(name)
    matrix = vectors.matrix - vectors.matrix.mean(axis=0)
    return dict(zip(vectors.names, _SPREAD * matrix / matrix.std(), strict=True))
