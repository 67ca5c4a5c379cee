"""Bundled models that a later release has replaced, kept so that the runs on them can resume.

A run takes its vocabularies from its starting model and from its segmenter's words, so it can go on
only with the very same ones. Its checkpoint has the weights, so a large model is kept without them.
"""

from collections.abc import Iterator

from seqlabel import bundled
from seqlabel.loading import load
from seqlabel.store.archive import Archive, read_card, read_header
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.segmenters import with_segmenter


class WithoutWeights(ModelData):
    """A model whose weights have been left out. Its card has the whole model's fingerprint."""

    def fingerprint(self) -> str:
        return str(self.card["fingerprint"])


def as_begun(model: ModelData, fingerprint: object) -> ModelData:
    """Return the model with this fingerprint if the bundled `model` replaced it, else `model`."""
    if fingerprint in (None, own := model.fingerprint()):
        return model
    cards = {name: read_card(path) for name, path in bundled.models().items()}
    alike = (name for name, card in cards.items() if card == model.card)
    names = (name for name in alike if load(name).data.fingerprint() == own)
    earlier = (each for name in names for each in earlier_models(name))
    return next((each for each in earlier if each.fingerprint() == fingerprint), model)


def earlier_models(name: str) -> Iterator[ModelData]:
    """Yield the models that once had this name. Some live on as the segmenters of taggers."""
    for path in [*bundled.replaced_models(), *bundled.models().values()]:
        header = read_header(path, "model")
        if header["recipe"].get("segmenter") == name:
            segmenter = ModelData.of(Archive.read(path, "model"), {}).segmenter
            assert segmenter is not None
            yield with_segmenter(segmenter)
        elif path.stem == name and path != bundled.models()[name]:
            kind = WithoutWeights if "fingerprint" in header["card"] else ModelData
            yield with_segmenter(kind.of(Archive.read(path, "model"), {}))
