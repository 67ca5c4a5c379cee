"""Gold data as bags of ids, dealt into batches."""

from collections.abc import Callable

from seqlabel.tasks import gold
from seqlabel.training.examples import tagged, texts
from seqlabel.training.examples.base import Examples

__all__ = ["EXAMPLES", "Examples"]

# Each takes the gold, its bags by embedder, the recipe's `training`, and the device.
EXAMPLES: dict[type[gold.Gold], Callable[..., Examples]] = {
    gold.TaggedUnits: tagged.Sequences,
    gold.TaggedGaps: tagged.Windows,
    gold.ClassifiedTexts: texts.Classified,
    gold.JudgedTexts: texts.Judged,
    gold.TranslatedTexts: texts.Translated,
}
