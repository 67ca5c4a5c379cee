"""Fits features to made-up sentences."""

import itertools

import numpy as np

from seqlabel.features import FEATURES
from seqlabel.features.base import TrainingText
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import CODE_POINTS, code_points
from seqlabel.text.windows import WindowOptions, Windows

IDENTITY = Normaliser(np.arange(CODE_POINTS, dtype=np.uint32))


def units(name, texts):
    """For a feature of tokens, each text has spaces between them."""
    if FEATURES[name].unit == "token":
        return Windows.of(texts, WindowOptions(), IDENTITY).units
    texts = [text.replace(" ", "") for text in texts]
    return IDENTITY.units(code_points("".join(texts)), np.array([len(text) for text in texts]))


def fit(name, sentences, base=None, unit_labels=None, **options):
    found = units(name, [" ".join(words) for words in sentences])
    starts = np.array([not at for words in sentences for word in words for at in range(len(word))])
    if FEATURES[name].unit == "token":
        starts = np.ones(len(found), bool)
    everywhere = np.ones(len(found), bool)
    text = TrainingText(found, starts, everywhere, everywhere, IDENTITY, unit_labels)
    return FEATURES[name].fit(FEATURES[name].Options(**options), text, base)


def listed(bags):
    return [sorted(bags.ids[a:b].tolist()) for a, b in itertools.pairwise(bags.offsets)]


def encode(feature, *texts):
    name = next(name for name, kind in FEATURES.items() if kind is type(feature))
    return listed(feature.encode(units(name, texts)))
