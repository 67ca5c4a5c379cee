"""Learns vectors from raw text. Only SENNA and the language model import torch."""

from collections.abc import Mapping, Sequence
from typing import Any

from seqlabel.paths import AnyPath, listed
from seqlabel.vectors.vectors import Vectors


def pretrain(
    method: str,
    *,
    unit: str,
    train: AnyPath | Sequence[AnyPath],
    output: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: bool = False,
) -> Vectors:
    """Pre-train word or character vectors on raw text, and save them to `output` if that is given.

    Args:
        method: `cbow`, `skipgram`, `senna` or `rnnlm`.
        unit: `char`, `bigram`, `word`, `trigram`, `radical` or `subword`.
        train: one file of raw text or several, of any size.
        output: a file, whose name chooses the format, as for `Vectors.save`.
        settings: values that replace the defaults, such as `{"width": 50}`.
        encoding: the text's encoding. The default is to detect it.
        device: for `senna` and `rnnlm`, `cpu` or `cuda`. The default is CUDA where there is one.
        progress: show a progress bar on standard error.
    """
    from seqlabel.pretraining.run import run

    return run(method, unit, listed(train), output, settings or {}, encoding, device, progress)
