"""Rebuilds resources/tables/frequencies.txt from the dictionary in the package jieba.

pip install jieba && python scripts/build_frequencies.py
"""

import re
from collections import defaultdict

import jieba
from tables import write

from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.text.language import HAN
from seqlabel.text.script import simplified

# A model's lexicon has bands of frequency, which are close enough for words up to this one.
RARE = 100


def main() -> None:
    entries = sorted(jieba_entries(), key=lambda entry: entry.frequency)
    commonest = {simplified(entry.word): entry for entry in entries}  # of a word's spellings
    groups = defaultdict(list)
    for word, (_, frequency, tag) in sorted(commonest.items()):
        if len(word) == 1 or frequency > RARE or re.search(f"[^{HAN}]", word):
            groups[frequency, tag].append(word)
    write(
        "frequencies.txt",
        [
            "Frequencies: the dictionary's total, then on each line one, a tag and their words.",
            f"Words of several Han characters with a frequency of {RARE} or less are left out.",
            f"From dict.txt of jieba {jieba.__version__}, copyright (c) Sun Junyi.",
            "MIT licence: see ../licences/jieba.txt and ../NOTICE.md.",
        ],
        [
            str(sum(entry.frequency for entry in entries)),
            *(
                " ".join([str(count), tag, *words])
                for (count, tag), words in sorted(groups.items())
            ),
        ],
    )


if __name__ == "__main__":
    main()
