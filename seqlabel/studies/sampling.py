"""Draws a run's share of the training data, and withholds characters from it."""

import dataclasses
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from seqlabel.corpus.labelled import Snippet
from seqlabel.errors import OptionError
from seqlabel.text.language import HAN
from seqlabel.training.data import TrainingData

_FEWEST_WITHHELD = 20  # characters, so that no single common one takes up the whole share


def han_counts(examples: Iterable[Any]) -> Counter[str]:
    """Count the Han characters of some examples, as they are written."""
    counts = Counter(itertools.chain.from_iterable(each.text for each in examples))
    return Counter({each: counts[each] for each in re.findall(f"[{HAN}]", "".join(counts))})


def sampled(data: TrainingData, share: float, withhold: float, seed: int) -> TrainingData:
    """Return the same share of each corpus. With one seed, a larger share holds a smaller one."""
    if share == 1 and not withhold:
        return data
    random = np.random.default_rng(seed)
    withheld = _withheld(han_counts(data.everything), withhold, random) if withhold else set()
    fraction = share if share <= 1 else share / sum(len(each.sentences) for each in data.corpora)
    corpora = []
    for corpus in data.corpora:
        examples = corpus.sentences
        allowed = (at for at in _order(examples, random) if withheld.isdisjoint(examples[at].text))
        chosen = sorted(itertools.islice(allowed, max(round(fraction * len(examples)), 1)))
        if not chosen:
            raise OptionError(
                f"{corpus.name}: every example holds a withheld character. Lower withhold, or "
                "give a corpus of shorter sentences."
            )
        corpora.append(dataclasses.replace(corpus, sentences=[examples[at] for at in chosen]))
    reports = [*map(data.examples.check, corpora), *data.reports[len(corpora) :]]
    return dataclasses.replace(data, corpora=corpora, reports=reports)


def _order(examples: Sequence[Any], random: np.random.Generator) -> list[int]:
    """Shuffle the examples' indices. A sentence splitter's paragraphs stay together."""
    opens = [not isinstance(each, Snippet) or each.opens_paragraph for each in examples]
    keys = random.random(len(examples) + 1)[np.cumsum(opens)]
    return np.argsort(keys, kind="stable").tolist()  # type: ignore[no-any-return]


def _withheld(counts: Counter[str], share: float, random: np.random.Generator) -> set[str]:
    """Draw characters until they make up a share of the Han text."""
    if not counts:
        raise OptionError("withhold is set, but the training text has no Han characters.")
    wanted = share * counts.total()
    candidates = [each for each in sorted(counts) if counts[each] <= wanted / _FEWEST_WITHHELD]
    candidates = [candidates[at] for at in random.permutation(len(candidates))]
    totals = np.cumsum([counts[each] for each in candidates])
    return set(candidates[: 1 + np.searchsorted(totals, wanted)])
