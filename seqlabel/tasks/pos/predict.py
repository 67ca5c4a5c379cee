"""Parts of speech: a label for each token. By character, the model finds the words too."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from seqlabel.errors import OptionError
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.pos.tagsets import UPOS, PosOptions, are_universal, narrowed
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.tasks.words.grains import SEARCH
from seqlabel.text.tags import PLAIN, Segment, Tagset

SPACE = "_"  # the tag of a given token that is only white space, from a model of characters


class PosPredictor(TaggingPredictor):
    Options = PosOptions
    overridable = (*TaggingPredictor.overridable, "tagset", "grain")

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        self._whole, self._overrides = data, overrides
        options: PosOptions = self.options_of(data.recipe)
        if overrides.grain == SEARCH:
            raise OptionError(f"the words of the grain {SEARCH!r} overlap, so cannot be tagged.")
        if name := options.chosen(overrides.tagset):
            data = narrowed(data, self.tagset_of(options), name)
            if name != UPOS and options.xpos_grain and not overrides.grain:
                overrides = dataclasses.replace(overrides, grain=options.xpos_grain)
        super().__init__(data, overrides)

    def fitting(self, labels: Sequence[str]) -> "PosPredictor":
        """Return the predictor of the tagset that most of some labels are in, unless the user has
        chosen one."""
        options = self.options_of(self._whole.recipe)
        is_upos = 2 * are_universal(labels).sum() >= len(labels)
        if is_upos or len(options.tagsets) < 2 or self._overrides.tagset:
            return self
        return PosPredictor(self._whole, dataclasses.replace(self._overrides, tagset=options.xpos))

    @classmethod
    def complete(cls, recipe: Recipe) -> Recipe:
        if cls.options_of(recipe).xpos and recipe.encoder.kind == "tensor":
            raise OptionError("a tensor encoder reads the tags, so it cannot learn task.xpos too.")
        return super().complete(recipe)

    @classmethod
    def tagset_of(cls, options: Any) -> Tagset:
        return Tagset(options.labels, "BIES" if options.unit == "char" else PLAIN)

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        """Give each character of a word the word's label."""
        tags = [SPACE] * length
        for start, end, label in segments:
            tags[start:end] = [label] * (end - start)
        return tags
