"""Rebuilds resources/tables/idf.txt from the table in the package jieba.

pip install jieba && python scripts/build_idf.py
"""

from collections import defaultdict
from pathlib import Path

import jieba
from tables import write

from seqlabel.compat.jieba.idf import Idf

# A word that the table lacks gets the median, so those that are this near to it need no room.
TOLERANCE = 0.05


def main() -> None:
    weights, median = Idf.read(Path(jieba.__file__).parent / "analyse" / "idf.txt")
    by_weight = defaultdict(list)
    for word, weight in weights.items():
        if abs(weight - median) > TOLERANCE * median:
            by_weight[weight].append(word)
    write(
        "idf.txt",
        [
            "Inverse document frequencies: their median, then on each line one and its words.",
            f"Words within {TOLERANCE:.0%} of the median are left out.",
            f"From analyse/idf.txt of jieba {jieba.__version__}, copyright (c) Sun Junyi.",
            "MIT licence: see ../licences/jieba.txt and ../NOTICE.md.",
        ],
        [
            str(median),
            *(f"{weight} {' '.join(sorted(words))}" for weight, words in sorted(by_weight.items())),
        ],
    )


if __name__ == "__main__":
    main()
