"""Parts of speech: a label for each token. By character, the model finds the words too."""

from collections.abc import Sequence
from typing import Any

from seqlabel.tasks.tagging.predict import TaggingOptions, TaggingPredictor
from seqlabel.text.tags import PLAIN, Segment, Tagset

SPACE = "_"  # the tag of a given token that is only white space, from a model of characters


class PosPredictor(TaggingPredictor):
    Options = TaggingOptions

    @classmethod
    def tagset_of(cls, options: Any) -> Tagset:
        return Tagset(options.labels, "BIES" if options.unit == "char" else PLAIN)

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        """Give each character of a word the word's label."""
        tags = [SPACE] * length
        for start, end, label in segments:
            tags[start:end] = [label] * (end - start)
        return tags
