"""Rebuilds resources/tables/frequencies.txt from the dictionary in the package jieba.

pip install jieba && python scripts/build_frequencies.py
"""

from collections import defaultdict

import jieba
from tables import write

from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.text.script import simplified

# A model's lexicon has bands of frequency, which are close enough for words up to this one.
RARE = 100


def main() -> None:
    total, frequencies = 0, defaultdict(int)
    for word, frequency, _ in jieba_entries():
        total += frequency
        frequencies[simplified(word)] = max(frequency, frequencies[simplified(word)])
    by_frequency = defaultdict(list)
    for word, frequency in sorted(frequencies.items()):
        if len(word) == 1 or frequency > RARE:
            by_frequency[frequency].append(word)
    write(
        "frequencies.txt",
        [
            "Word frequencies: the dictionary's total, then on each line one and its words.",
            f"Words of several characters with a frequency of {RARE} or less are left out.",
            f"From dict.txt of jieba {jieba.__version__}, copyright (c) Sun Junyi.",
            "MIT licence: see ../licences/jieba.txt and ../NOTICE.md.",
        ],
        [
            str(total),
            *(f"{count} {' '.join(words)}" for count, words in sorted(by_frequency.items())),
        ],
    )


if __name__ == "__main__":
    main()
