"""The parts of characters and words, and how well they tell a corpus's units apart."""

import functools
import os
from collections import Counter
from collections.abc import Sequence

from seqlabel.corpus.chunks import name_of
from seqlabel.corpus.decompositions import SOURCES
from seqlabel.errors import InputError
from seqlabel.features.radical import Radical, RadicalOptions
from seqlabel.features.symbols import Symbols
from seqlabel.features.words import CasedOptions, Trigram
from seqlabel.options import read_options
from seqlabel.paths import AnyPath, listed

TRIGRAM = "trigram"


def radicals(text: str, *, source: AnyPath = "components", depth: int = 1) -> list[list[str]]:
    """Return the parts of each character. A character that the table lacks stands for itself.

    Args:
        source: `components`, `kangxi`, `cangjie`, `wubi`, or a table of your own.
        depth: how many times parts are taken apart.
    """
    feature = _radical(source, depth)
    return [list(feature.symbols(character)) for character in text]


def report_parts(
    corpus: AnyPath | Sequence[AnyPath],
    *,
    source: AnyPath = "components",
    depth: int = 1,
    encoding: str | None = None,
) -> dict[str, float]:
    """Report how a corpus's Han characters come apart or, for `trigram`, its other words.

    `tokens`, `types` and `parts` are counts. From 0 to 100: the `coverage` of the tokens, and the
    `type_coverage`; and the `collision_rate`, which is the share of types, `collisions` of them,
    whose parts are those of an earlier one in any order.
    """
    import regex

    from seqlabel.pretraining.units import sequences

    is_trigram = source == TRIGRAM
    feature = feature_of(source, depth)
    pattern = regex.compile(r"[\p{L}--\p{Han}]+" if is_trigram else r"\p{Han}", regex.V1)
    counts: Counter[str] = Counter()
    for units in sequences(listed(corpus), encoding, lambda line: pattern.findall(line.lower())):
        counts.update(units)
    if not counts:
        names = ", ".join(map(name_of, listed(corpus)))
        wanted = "word of letters" if is_trigram else "Han character"
        raise InputError(f"{names}: the corpus has no {wanted}. Name another corpus or source.")

    bags = {unit: tuple(sorted(feature.symbols(unit))) for unit in counts}
    covered = [unit for unit in counts if not isinstance(feature, Radical) or unit in feature]
    collisions = len(bags) - len(set(bags.values()))
    return {
        "tokens": counts.total(),
        "types": len(counts),
        "parts": len({part for bag in bags.values() for part in bag}),
        "coverage": 100 * sum(counts[unit] for unit in covered) / counts.total(),
        "type_coverage": 100 * len(covered) / len(counts),
        "collisions": collisions,
        "collision_rate": 100 * collisions / len(counts),
    }


def feature_of(source: AnyPath, depth: int) -> Symbols:
    return Trigram(CasedOptions()) if source == TRIGRAM else _radical(source, depth)


def _radical(source: AnyPath, depth: int) -> Radical:
    """Return the radical feature of a table. A bundled table is read once, a user's each time."""
    options = read_options(RadicalOptions, {"source": os.fspath(source), "depth": depth}, "")
    return _built(options) if source in SOURCES else _built.__wrapped__(options)


@functools.lru_cache(maxsize=4)
def _built(options: RadicalOptions) -> Radical:
    return Radical(options, source=Radical.prepare(options, {}))
