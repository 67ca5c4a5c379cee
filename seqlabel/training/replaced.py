"""Bundled models that a later release has replaced, kept so that the runs on them can resume.

A run takes its vocabularies from its starting model and from its segmenter's words, so it can go on
only with the very same ones.
"""

from collections.abc import Iterator

from seqlabel import bundled
from seqlabel.model import load
from seqlabel.store.model_data import ModelData

# These taggers hold the earlier word models, as their segmenters.
_HOLDERS = {"zh-words": "zh-pos", "zh-words-open": "zh-roles"}


def as_begun(model: ModelData, fingerprint: object) -> ModelData:
    """Return the model with this fingerprint if the bundled `model` replaced it, else `model`."""
    if fingerprint in (None, own := model.fingerprint()):
        return model
    for name, earlier in _replaced_models():
        if earlier.fingerprint() == fingerprint and load(name).data.fingerprint() == own:
            return earlier
    return model


def _replaced_models() -> Iterator[tuple[str, ModelData]]:
    for path in bundled.replaced_models():
        yield path.stem, load(path).data
    for name, holder in _HOLDERS.items():
        if segmenter := load(holder).data.segmenter:
            yield name, segmenter
