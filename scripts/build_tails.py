"""Rebuilds resources/tables/tails.txt from the Unicode data of the package regex."""

import regex
from tables import write

TAIL = r"[[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]--\p{Emoji_Modifier}]+"

if __name__ == "__main__":
    runs = regex.findall(TAIL, "".join(map(chr, range(0x20000))), regex.V1)
    comment = [
        "The ranges of characters that belong to the grapheme before them, but for skin tones.",
        "From Unicode's Grapheme_Cluster_Break property: see ../NOTICE.md.",
    ]
    write("tails.txt", comment, [run[0] + run[-1] for run in runs])
