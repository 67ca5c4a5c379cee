"""Fits a recipe's features to the training text, and finds the vectors that they start from."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.report import digest
from seqlabel.errors import OptionError
from seqlabel.features import FEATURES, Feature
from seqlabel.features.base import UNKNOWN, Bags, TrainingText
from seqlabel.features.radical import Radical
from seqlabel.features.views import Segmenter, Views
from seqlabel.loading import load
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.segmenters import JIEBA, segmenter_of
from seqlabel.training.replaced import as_begun
from seqlabel.vectors.files import load_vectors
from seqlabel.vectors.vectors import COMPOSED, Composed, Vectors


@dataclass(frozen=True)
class InitialParts:
    """The starting model, pretrained vectors and segmenter of a run."""

    base: ModelData | None
    vectors: Mapping[str, Vectors]  # by embedder
    segmenter: ModelData | None
    segment: Segmenter | None
    digests: Sequence[str] = ()  # of the word lists and the tables

    @classmethod
    def read(
        cls, recipe: Recipe, base: ModelData | None, fingerprint: object = None
    ) -> "InitialParts":
        """Load what the recipe names. A starting model brings its own vectors and segmenter.
        A run that resumes gives the `fingerprint` of the segmenter that it began with."""
        if base:
            for name, part in recipe.embedders.items():
                if part.options["vectors"] not in ("", base.features[name].options.vectors):
                    raise OptionError(
                        f"embedders.{name}.vectors is {part.options['vectors']!r}, but the model "
                        "to go on from has its own vectors. Leave out one of the two."
                    )
            return cls(base, {}, base.segmenter, base.segment)
        name = recipe.segmenter
        segmenter = read_segmenter(name, fingerprint) if name else (None, None)
        files = filter(os.path.isfile, files_of(recipe))  # a pipe can be read only once
        digests = [digest(read_lines(path, option=None)) for path in files]
        return cls(None, dict(_read_vectors(recipe)), *segmenter, digests)

    def checksums(self) -> dict[str, Any]:
        sums: dict[str, Any] = {"starting model": self.base and self.base.fingerprint()}
        sums["segmenter"] = self.segmenter and self.segmenter.fingerprint()
        if self.digests:
            sums["word list or table"] = self.digests
        if self.vectors:
            matrices = (np.ascontiguousarray(each.matrix).data for each in self.vectors.values())
            sums["file of vectors"] = [hashlib.sha256(each).hexdigest() for each in matrices]
        return sums


@dataclass(frozen=True)
class FittedFeature:
    feature: Feature
    bags: Bags  # of the training text
    start: Floats | None = None  # [id, width], with NaN for an id that has no vector yet

    @property
    def tuned(self) -> Ints:
        """The ids whose vectors training may change."""
        assert self.start is not None
        used = np.unique(self.bags.ids)
        if self.feature.options.frozen:
            used = used[np.isnan(self.start[used, 0])]
        return np.union1d(used, [UNKNOWN])

    def coverage(self) -> dict[str, float]:
        assert self.start is not None
        has_vector = ~np.isnan(self.start[:, 0])
        counts = np.bincount(self.bags.ids, minlength=len(has_vector))
        return {
            "coverage": 100 * float(counts[has_vector].sum() / max(counts.sum(), 1)),
            "used": int((counts[has_vector] > 0).sum()),
            "unseen": int((counts[has_vector] == 0).sum()),
        }


def files_of(recipe: Recipe) -> Iterator[str]:
    """Yield the paths of the word lists and tables that a recipe names."""
    for name, part in recipe.embedders.items():
        kind, options = part.resolve(FEATURES, f"embedders.{name}")
        yield from kind.files(options)
    yield from (path for _, path in recipe.training.lists_by_label)


def read_segmenter(
    name: str, fingerprint: object = None
) -> tuple[ModelData | None, Segmenter | None]:
    """Return the named word model (None for jieba), and the function that segments with it."""
    model = None if name == JIEBA else as_begun(load(name).data, fingerprint)
    if model and model.recipe.task.kind != "words":
        raise OptionError(f"segmenter is {name!r}; expected a model of words, or {JIEBA!r}.")
    return model, segmenter_of(name, model)


def fit_features(
    recipe: Recipe, text: TrainingText, given: InitialParts
) -> dict[str, FittedFeature]:
    views = Views(text.units, given.segment)
    fitted = {}
    for index, (name, part) in enumerate(recipe.embedders.items()):
        kind, options = part.resolve(FEATURES, f"embedders.{name}")
        vectors, own = given.vectors.get(name), views.text(kind.unit, text)
        base: Any = (
            given.base.features[name] if given.base else _spelling_of(vectors, kind, options)
        )
        feature, bags = kind.fit(options, own, base)
        start = None
        if vectors is not None:
            feature, ids = feature.adopt(vectors.names, text.normaliser)
            bags = feature.encode(own.units)
            # Of names that are alike, the first is the commonest.
            ids, firsts = np.unique(ids, return_index=True)
            start = np.full((feature.size, options.width), np.nan, np.float32)
            start[ids] = vectors.matrix[firsts]
            start[UNKNOWN] = np.nan
        elif given.base and kind.is_table and (options.frozen or base.options.vectors):
            start = np.full((feature.size, options.width), np.nan, np.float32)
            old = given.base.weights[f"embedders.{index}.vectors"]
            start[: len(old)] = old
        fitted[name] = FittedFeature(feature, views.aligned(bags), start)
        if vectors is not None and not fitted[name].coverage()["used"]:
            raise OptionError(
                f"embedders.{name}.vectors: {options.vectors} has no vector for anything in the "
                f"training text. Expected vectors of the unit that a {part.kind} embedder has."
            )
    return fitted


def _read_vectors(recipe: Recipe) -> Iterator[tuple[str, Vectors]]:
    for name, part in recipe.embedders.items():
        kind, options = part.resolve(FEATURES, f"embedders.{name}")
        if options.frozen and kind.is_table and not options.vectors:
            raise OptionError(f"embedders.{name}.frozen is true. Name its vectors too.")
        if not options.vectors:
            continue
        if kind.adopt is Feature.adopt:
            raise OptionError(
                f"embedders.{name}.vectors is set, but the ids of a {part.kind} embedder have no "
                "names to look up. Leave it out."
            )
        vectors = load_vectors(options.vectors, limit=options.max_vectors or None)
        if (width := vectors.matrix.shape[1]) != options.width:
            raise OptionError(
                f"{os.fspath(options.vectors)}: the vectors are {width} wide, but embedders.{name}"
                f".width is {options.width}. Set that to {width}."
            )
        if isinstance(vectors, Composed) and kind is not type(vectors.feature):
            if not vectors.units or kind.unit != vectors.feature.unit or part.kind in COMPOSED:
                raise OptionError(
                    f"{options.vectors}: these are vectors for a {vectors.kind} embedder, and "
                    f"embedders.{name} is a {part.kind} one."
                )
            vectors = vectors.wholes()
        elif isinstance(vectors, Composed) and kind is Radical:
            for key in ("source", "depth", "order"):
                if (value := getattr(vectors.feature.options, key)) != getattr(options, key):
                    raise OptionError(
                        f"{options.vectors}: the vectors were learnt with the {key} {value!r}. "
                        f"Set embedders.{name}.{key} to that."
                    )
        yield name, vectors


def _spelling_of(vectors: Vectors | None, kind: type, options: Any) -> Feature | None:
    """Return a feature with the subword model or table that composed vectors were trained with."""
    if isinstance(vectors, Composed) and type(vectors.feature) is kind:
        return type(vectors.feature)(options, source=vectors.feature.source)
    return None
