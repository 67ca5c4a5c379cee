"""A run of pre-training: read the text, learn, save."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from seqlabel.errors import OptionError, TrainingError
from seqlabel.features import FEATURES, Symbols
from seqlabel.features.base import Bags
from seqlabel.paths import AnyPath
from seqlabel.pretraining import word2vec
from seqlabel.pretraining.options import read_settings
from seqlabel.pretraining.spool import spooled
from seqlabel.pretraining.units import UNITS, sequences, tokenizer_of
from seqlabel.store.atomic import check_outputs
from seqlabel.training.progress import Progress
from seqlabel.vectors.vectors import COMPOSED, Composed, Vectors


def run(
    method: str,
    unit: str,
    paths: Sequence[AnyPath],
    output: AnyPath | None,
    settings: Mapping[str, Any],
    encoding: str | None,
    device: str | None,
    is_shown: bool,
) -> Vectors:
    options, feature_options = read_settings(method, unit, settings)
    cut = tokenizer_of(unit, options.segmenter, options.lower)
    is_word2vec = method in ("cbow", "skipgram")
    if not paths:
        raise OptionError("train is empty. Name at least one file of text.")
    if is_word2vec and device not in (None, "cpu"):
        raise OptionError(
            f"device is {device!r}, but {method} runs on the CPU. Set threads instead."
        )
    if not is_word2vec:
        from seqlabel.nn.devices import choose_device
        from seqlabel.pretraining import networks

        chosen = choose_device(device)
    if output is not None:
        files = FEATURES[unit].files(feature_options)
        check_outputs([output], [*paths, options.segmenter, *files])

    progress, began = Progress(is_shown), time.monotonic()
    with contextlib.ExitStack() as stack:
        with progress.bar("reading", 0, None) as advance:
            text = sequences(paths, encoding, cut)
            spool = stack.enter_context(spooled(text, options.min_count, advance))
        progress.note(
            f"{spool.counts.sum():,} {UNITS[unit]}s, of {len(spool.names):,} kinds that occur "
            f"{options.min_count} times or more"
        )
        feature, bags = None, Bags.of_one(np.arange(len(spool.names)))
        if unit in COMPOSED:
            counts = dict(zip(spool.names, spool.counts.tolist(), strict=True))
            feature = cast(type[Symbols], FEATURES[unit]).of_counts(feature_options, counts)
            bags = feature.bags_of(spool.names)
            bags = Bags(bags.ids - 1, bags.offsets)  # none is UNKNOWN
        with progress.bar("training", 0, options.epochs) as advance:
            if is_word2vec:
                matrix = word2vec.train(method == "cbow", spool, bags, options, advance)
            else:
                matrix = networks.train(method, spool, bags, options, chosen, advance)

    if not np.isfinite(matrix).all():
        raise TrainingError("training diverged: a vector is not finite. Lower learning_rate.")
    vectors = (
        Composed(unit, feature, matrix, spool.names) if feature else Vectors(spool.names, matrix)
    )
    progress.note(f"learnt {len(vectors):,} vectors in {time.monotonic() - began:.0f} s")
    if output is not None:
        vectors.save(output)
        progress.note(f"saved {os.fspath(output)}")
    return vectors
