"""What a model file holds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from seqlabel.arrays import Arrays, Bools, Floats, nest, unnest
from seqlabel.errors import Inconsistent
from seqlabel.features import FEATURES, Feature
from seqlabel.features.base import Bags
from seqlabel.features.views import Segmenter, Views
from seqlabel.store.archive import Archive
from seqlabel.store.recipe import Parts, Recipe
from seqlabel.terms import sources_of
from seqlabel.text.entry import Entry
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units

NAME_LISTS = ("entities", "preferred_entities")  # in which each entry's tag is its label
# The options that a file may hold.
LISTS = ("user_words", "preferred_words", "abbreviations", *NAME_LISTS)

Lists = Mapping[str, tuple[Entry, ...]]


@dataclass(frozen=True)
class ModelData:
    recipe: Recipe  # with every default written out
    normaliser: Normaliser
    features: Mapping[str, Feature]  # in the order of the recipe's embedders
    weights: Arrays  # the network's state dict, in half precision
    vocabulary: bytes  # the training words as written, a line each, for OOV figures
    card: Mapping[str, Any]
    segmenter: "ModelData | None" = None  # the model that the recipe's `segmenter` names
    segment: Segmenter | None = None  # not stored: `tasks.segmenters` supplies it
    pieces: bytes = b""  # the sentencepiece model of the language that is translated into
    tables: Arrays = field(default_factory=dict)  # what the task has learnt besides the network
    lists: Lists = field(default_factory=dict)  # the defaults of some of the options in LISTS

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelData.of, (self.archive(), self.recipe.plug_ins)

    def weight(self, name: str, *shape: int, dtype: type = np.float64) -> Floats:
        """Return an array of weights, which must have the shape that the recipe calls for."""
        if name not in self.weights:
            raise Inconsistent(f"it lacks the weights {name}")
        weight = self.weights[name]
        if weight.shape != shape:
            raise Inconsistent(f"the weights {name} have the shape {weight.shape}, not {shape}")
        return weight.astype(dtype, copy=False)

    def bags(self, units: Units) -> dict[str, Bags]:
        views = Views(units, self.segment)
        return {name: views.encode(feature) for name, feature in self.features.items()}

    @property
    def runs_without_torch(self) -> bool:
        recipe = self.recipe
        if recipe.encoder.plug_in or recipe.objective.plug_in or self.pieces:
            return False
        return all(feature.is_table for feature in self.features.values())

    @property
    def has_probabilities(self) -> bool:
        """Whether the objective gives probabilities. Known here, so as to need no torch."""
        return self.recipe.objective.is_built_in("softmax", "crf")

    def transitions(self, allowed: Bools) -> Floats:
        """Return the transition scores: learnt or zero where allowed, and elsewhere -inf."""
        is_local = self.recipe.objective.kind == "softmax"
        if not (is_local or self.recipe.objective.is_built_in("crf", "margin", "perceptron")):
            raise Inconsistent(f"there is no objective {self.recipe.objective.kind!r}")
        scores = 0.0 if is_local else self.weight("objective.transitions", *allowed.shape)
        return np.where(allowed, scores, -np.inf)

    def training_words(self) -> set[str]:
        return set(self.vocabulary.decode().split())

    def fingerprint(self) -> str:
        """Return a digest of the arrays, and of the options that turn scores into labels. It leaves
        out the rest of the header, to which a later release may add defaults."""
        task = self.recipe.task.options
        header = {key: task[key] for key in ("labels", "threshold", "temperature") if key in task}
        return Archive("model", header, self.archive().arrays).checksum

    def archive(self) -> Archive:
        arrays = nest("normaliser", self.normaliser.arrays()) | nest("weights", self.weights)
        for name, feature in self.features.items():
            arrays |= nest(f"features.{name}", feature.arrays())
        arrays |= nest("tables", self.tables)
        arrays["vocabulary"] = np.frombuffer(self.vocabulary, np.uint8)
        if self.pieces:
            arrays["pieces"] = np.frombuffer(self.pieces, np.uint8)
        if self.lists:
            arrays["lists"] = np.frombuffer(json.dumps(dict(self.lists)).encode(), np.uint8)
        header: dict[str, Any] = {"recipe": self.recipe.table(), "card": self.card}
        if self.recipe.plug_ins:
            header["plug_ins"] = list(self.recipe.plug_ins)
        if self.segmenter:
            inner = self.segmenter.archive()
            header["segmenter"] = inner.header
            arrays |= nest("segmenter", inner.arrays)
        has_lists = any(name.removeprefix("segmenter.") == "lists" for name in arrays)
        return Archive("model", header, arrays, 2 if has_lists else 1)

    @classmethod
    def of(cls, archive: Archive, parts: Parts) -> "ModelData":
        """Parse an archive, within `archive.checking`. `parts` has the archive's plug-ins."""
        arrays = archive.arrays
        plug_ins = {name: parts[name] for name in archive.header.get("plug_ins", ())}
        recipe = Recipe.of(archive.header["recipe"], plug_ins)
        features = {}
        for name, part in recipe.embedders.items():
            kind, options = part.resolve(FEATURES, f"embedders.{name}")
            features[name] = kind.restore(options, unnest(f"features.{name}", arrays))

        prefixes = ("normaliser.", "weights.", *(f"features.{name}." for name in features))
        prefixes += ("tables.screen",) * (recipe.task.kind == "sentences")
        segmenter = None
        if "segmenter" in archive.header:
            inner = Archive("model", archive.header["segmenter"], unnest("segmenter", arrays))
            segmenter, prefixes = cls.of(inner, {}), (*prefixes, "segmenter.")
        named = ("vocabulary", "lists", *["pieces"] * ("pieces" in recipe.task.options))
        if strays := [
            name for name in arrays if name not in named and not name.startswith(prefixes)
        ]:
            raise Inconsistent(f"nothing uses its array {strays[0]}")
        weights = unnest("weights", arrays)
        for name, weight in weights.items():
            is_counter = weight.dtype.kind in "biu" and recipe.plug_ins
            if not (weight.dtype == np.float16 or is_counter) or not np.isfinite(weight).all():
                raise Inconsistent(f"the weights {name} are not finite half-precision numbers")
        vocabulary = arrays["vocabulary"].tobytes()
        vocabulary.decode()
        normaliser = Normaliser.restore(unnest("normaliser", arrays))
        sources_of(card := {**archive.header["card"]})  # checks them
        pieces = arrays["pieces"].tobytes() if "pieces" in named else b""
        lists = _lists_of(json.loads(arrays["lists"].tobytes())) if "lists" in arrays else {}
        rest = segmenter, None, pieces, unnest("tables", arrays), lists
        return cls(recipe, normaliser, features, weights, vocabulary, card, *rest)


def _lists_of(stored: Mapping[str, Any]) -> Lists:
    lists = {name: tuple(Entry(*row) for row in rows) for name, rows in stored.items()}
    for name, entries in lists.items():
        has_labels = name not in NAME_LISTS or all(entry.tag for entry in entries)
        if name not in LISTS or not all(map(_is_sound, entries)) or not has_labels:
            raise Inconsistent(f"its list {name} is no word list")
    return lists


def _is_sound(entry: Entry) -> bool:
    has_types = all(map(isinstance, entry, (str, int | None, str | None)))
    return has_types and entry.word == entry.word.strip() != ""
