"""Gold data as bags of ids, dealt into batches."""

from collections.abc import Callable

from seqlabel.lazy import imported
from seqlabel.tasks.base.gold import Gold
from seqlabel.training.batching.base import Batcher

__all__ = ["Batcher", "batcher_of"]


def batcher_of(gold: Gold) -> Callable[..., Batcher]:
    """Return the class that takes the gold, its bags by embedder, `training` and the device."""
    return imported(gold.batcher_path, __name__)  # type: ignore[no-any-return]
