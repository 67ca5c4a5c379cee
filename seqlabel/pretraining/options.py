"""The settings of pre-training."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from seqlabel.errors import OptionError, suggest
from seqlabel.features import FEATURES, SymbolOptions
from seqlabel.options import between, look_up, read_options
from seqlabel.vectors.vectors import COMPOSED

RATES = {"cbow": 0.05, "skipgram": 0.025, "senna": 0.01, "rnnlm": 0.01}  # each method's default


@dataclass(frozen=True)
class PretrainOptions:
    width: int = between(1, 4096, default=100)
    epochs: int = between(1, 10_000, default=5)
    window: int = between(1, 64, default=5)  # units on each side
    negatives: int = between(1, 64, default=5)
    min_count: int = between(1, 10**9, default=5)
    sample: float = between(0.0, 1.0, default=0.001)
    learning_rate: float = between(1e-9, 10.0, default=0.025)
    hidden: int = between(1, 4096, default=100)
    threads: int = between(1, 1024, default=1)
    lower: bool = True
    segmenter: str = "zh-words"
    seed: int = between(0, 2**32 - 1, default=0)


def read_settings(
    method: str, unit: str, settings: Mapping[str, Any]
) -> tuple[PretrainOptions, Any]:
    """Return the pre-training options, and the options of the feature that spells the unit."""
    table = {"learning_rate": look_up(RATES, method, "method"), **settings}
    kind = FEATURES[unit].Options if unit in COMPOSED else SymbolOptions
    own, of_feature = _keys(PretrainOptions), _keys(kind) - _keys(SymbolOptions)
    for key in table.keys() - own - of_feature:
        raise OptionError(f"unknown setting {key}. {suggest(key, own | of_feature)}")
    options = read_options(PretrainOptions, {key: table[key] for key in table.keys() & own}, "")
    chosen = {key: table[key] for key in table.keys() & of_feature}
    return options, read_options(kind, chosen | {"width": options.width, "min_count": 1}, "")


def _keys(options: type) -> set[str]:
    return {field.name for field in dataclasses.fields(options)}
