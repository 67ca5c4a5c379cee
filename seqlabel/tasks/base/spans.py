"""What the tasks that find spans in a text have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from seqlabel.arrays import Bools, offsets_of
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import Predictor
from seqlabel.text.packed import Columns
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of, over_units

if TYPE_CHECKING:
    from seqlabel.nn.runners import TorchNetwork


class SpanPredictor(Predictor):
    command: ClassVar[str] = "tag"
    joiner: ClassVar[str] = " "  # between given tokens

    @classmethod
    @abstractmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools: ...

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> Bools:
        return cls.allowed_transitions(recipe)

    @abstractmethod
    def split(self, text: str) -> list[str]: ...

    @abstractmethod
    def spans(self, text: str) -> list[Span]: ...

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        """See `Model.tag`. A token belongs to the first span that touches it."""
        text = self.joiner.join(tokens)
        sizes = np.fromiter(map(len, tokens), np.int64, len(tokens))
        starts = offsets_of(sizes + len(self.joiner))[:-1]
        segments = (Segment(span.start, span.end, span.label) for span in self.spans(text))
        return bio_of(over_units(segments, starts.tolist(), (starts + sizes).tolist()), len(tokens))

    def split_lazily(self, text: str) -> Iterator[list[str]]:
        """The texts of the spans, in lists that are not empty."""
        return filter(None, [self.split(text)])

    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        return filter(None, [self.spans(text)])

    def columns_lazily(self, text: str) -> Iterator[Columns]:
        return map(Columns.of, self.spans_lazily(text))

    def _in_torch(self, data: ModelData, device: str | None) -> "TorchNetwork | None":
        """Return the network in torch, or None if it needs none and no device is asked for."""
        if device is None and data.runs_without_torch:
            return None
        from seqlabel.nn.runners import TorchNetwork

        return TorchNetwork(data, self.allowed_transitions(data.recipe), device or "cpu")
