"""Gold data as bags of ids, dealt into batches."""

from collections.abc import Callable

from seqlabel.tasks.base import gold
from seqlabel.training.batching import tagged, texts
from seqlabel.training.batching.base import Batcher

__all__ = ["BATCHERS", "Batcher"]

# Each takes the gold, its bags by embedder, the recipe's `training`, and the device.
BATCHERS: dict[type[gold.Gold], Callable[..., Batcher]] = {
    gold.TaggedUnits: tagged.SequenceBatcher,
    gold.TaggedGaps: tagged.WindowBatcher,
    gold.ClassifiedTexts: texts.ClassificationBatcher,
    gold.JudgedTexts: texts.RankingBatcher,
    gold.TranslatedTexts: texts.TranslationBatcher,
}
