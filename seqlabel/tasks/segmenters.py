"""What finds the words round characters, for embedders of words in a task of characters."""

import dataclasses
import functools
import warnings
from typing import Any

import numpy as np

from seqlabel.arrays import Ints, offsets_of
from seqlabel.errors import Inconsistent, MissingExtraError, OptionError
from seqlabel.features.views import Segmenter
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.base.predict import PredictOptions

JIEBA = "jieba"


def segmenter_of(name: str, model: ModelData | None) -> Segmenter | None:
    """What a recipe's `segmenter` names. Unless that is jieba, `model` is the model of words."""
    if not name:
        return None
    if name == JIEBA:
        return functools.partial(_starts, _jieba())
    if model is None or model.recipe.task.kind != "words":
        raise Inconsistent("its segmenter is not a model of words")
    from seqlabel.tasks.words.predict import WordPredictor  # most models have no segmenter

    return WordPredictor(with_segmenter(model), PredictOptions()).starts


def with_segmenter(data: ModelData) -> ModelData:
    """Ready to encode."""
    if data.segment or not data.recipe.segmenter:
        return data
    segment = segmenter_of(data.recipe.segmenter, data.segmenter)
    return dataclasses.replace(data, segment=segment)


def jieba_words(text: str) -> list[str]:
    return [word for word in _jieba().cut(text) if word.strip()]


def _starts(tokenizer: Any, text: str) -> Ints:
    return offsets_of(np.fromiter(map(len, tokenizer.cut(text)), np.int64))[:-1]


@functools.cache
def _jieba() -> Any:
    """A tokenizer of our own, which neither sees the user's words nor keeps a cache file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its use of pkg_resources
            import jieba
    except ImportError as error:
        raise MissingExtraError.of("jieba", "train") from error
    if jieba.__name__ != JIEBA:
        raise OptionError(
            "this model needs the cuts of jieba itself, and seqlabel.compat.jieba.install() has "
            "replaced jieba. Use the model in a process that does not call install()."
        )
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
