"""Several standards of what a word is, or grains, in one network.

The grains share all but the output layer. Each has four tags of its own, S/B/I/E, and no transition
leads from one grain's tags to another's. A training sentence allows only the tags of its grain.
"""

import re
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.errors import OptionError, suggest
from seqlabel.paths import GRAIN_NAME
from seqlabel.text.tags import WORD_TAGS

SEARCH = "search"  # the grain that every model has, and that no corpus teaches
MAX_GRAINS = 8


@dataclass(frozen=True)
class WordOptions:
    grains: tuple[str, ...] = ()  # the default first; none in a model of one standard
    nested: bool = False  # whether each grain's words consist of whole words of the grain before
    variants: bool = False  # whether 瞭, 覆 and the like are read as 了 and 复
    fold_script: bool = True  # whether traditional characters are read as simplified ones
    technical: bool = False  # whether tokens such as C++ and 2024-03-15 are protected

    def __post_init__(self) -> None:
        names = {name for name in self.grains if re.fullmatch(GRAIN_NAME, name)} - {SEARCH}
        if not len(names) == len(self.grains) <= MAX_GRAINS:
            raise OptionError(
                f"grains is {list(self.grains)}; expected up to {MAX_GRAINS} different names that "
                f"begin with a letter and have no spaces, other than {SEARCH!r}."
            )

    @property
    def count(self) -> int:
        return len(self.grains) or 1

    def passes(self, grain: str | None) -> list[range]:
        """Return, for each standard that a grain has words of, the grains to decode in turn."""
        if grain == SEARCH:
            numbers = list(range(self.count))
        elif grain is None or grain in self.grains:
            numbers = [self.grains.index(grain) if grain else 0]
        else:
            remedy = suggest(str(grain), [*self.grains, SEARCH])
            others = "" if self.grains else " `zh-words-open` also has fine and coarse."
            raise OptionError(f"the model has no grain {grain!r}. {remedy}{others}")
        return [range(0 if self.nested else number, number + 1) for number in numbers]


def allowed_transitions(grains: int) -> Bools:
    """Return [previous tag, tag] for the tags of all the grains, and last the sequence's edge."""
    allowed = np.zeros((grains * len(WORD_TAGS) + 1,) * 2, bool)
    for grain in range(grains):
        tags = [*range(grain * len(WORD_TAGS), (grain + 1) * len(WORD_TAGS)), -1]
        allowed[np.ix_(tags, tags)] = WORD_TAGS.allowed_transitions
    return allowed
