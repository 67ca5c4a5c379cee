"""Rebuilds the character tables in resources/tables from the packages opencc and jieba.

pip install opencc jieba && python scripts/build_tables.py
"""

from collections import Counter

import opencc
from tables import HAN, write

from seqlabel.corpus.wordlist import jieba_entries

COMMON = 3000


def character_counts() -> Counter[str]:
    counts: Counter[str] = Counter()
    for entry in jieba_entries():
        for character in entry.word:
            if "\u4e00" <= character <= "\u9fff":
                counts[character] += entry.frequency or 0
    return counts


def simplified_forms(counts: Counter[str]) -> dict[str, str]:
    """OpenCC's choice for each character alone, unless simplified text prefers the character."""
    converters = [opencc.OpenCC(variety) for variety in ("t2s", "tw2s", "hk2s")]
    forms = {}
    for source in (chr(code) for block in HAN for code in block):
        targets = (converter.convert(source) for converter in converters)
        target = next((target for target in targets if target != source), source)
        is_preferred = source.encode("gb2312", "ignore") and counts[source] > counts[target]
        if target != source and len(target) == 1 and not is_preferred:
            forms[source] = target
    return {source: forms.get(target, target) for source, target in forms.items()}


def main() -> None:
    counts = character_counts()
    forms = simplified_forms(counts)
    write(
        "simplified.txt",
        [
            "A character and its simplified form on each line.",
            f"Derived from OpenCC {opencc.__version__}, Apache License 2.0: see ../NOTICE.md.",
        ],
        [source + target for source, target in forms.items() if source != target],
    )
    write(
        "common.txt",
        [
            "The commonest simplified characters, by falling frequency.",
            "Counted from jieba's dictionary, MIT licence: see ../NOTICE.md.",
        ],
        [character for character, _ in counts.most_common() if character not in forms][:COMMON],
    )


if __name__ == "__main__":
    main()
