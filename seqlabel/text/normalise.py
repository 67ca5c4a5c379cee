"""Maps characters one to one before a model sees them, so offsets never move.

A model stores its own table: a later Unicode version or Python changes none of its answers.
"""

import functools
import unicodedata
import weakref
from collections import defaultdict

import numpy as np

from seqlabel import bundled, mapped
from seqlabel.arrays import Arrays, Ints, compact, ranges, stored_indices
from seqlabel.text import gaps
from seqlabel.text.units import CODE_POINTS, Units, code_points, count_codes, text_of

_LOOK_ALIKES = {"〇": "○", "·": "•‧・･", "“": "「", "”": "」", "‘": "『", "’": "』", "—": "―─"}
_MARKS = {
    '"': "“”「」«»„",
    "'": "‘’『』",
    "。": "｡",
    "☺": "\u200b\u200d\u20e3\ufe0f\ufeff",
    "0": "⁰¹²³⁴⁵⁶⁷⁸⁹",
}
# Traditional text spells some words with the first character of a pair, as in 瞭解 and 回覆. The
# table of simplified forms leaves these alone, since simplified text has a few uses for them too.
_VARIANTS = "瞭了 藉借 覆复 彷仿 伕夫 甦苏 揹背 薰熏 暱昵 妳你 牠它 祂他"
_HAN_NAMES = ("CJK", "IDEOGRAPHIC")
# The planes that hold scripts and symbols, and the tag characters. The others are Han or empty.
_SCANNED = (range(0x3400), range(0xA000, 0x20000), range(0xE0000, 0xE01F0))

# A table takes 4 MB, and most models have the same one.
_TABLES: "weakref.WeakValueDictionary[bytes, Ints]" = weakref.WeakValueDictionary()


class Normaliser:
    def __init__(self, table: Ints) -> None:
        self.table = table  # uint32 [code point]

    @classmethod
    def fit(cls, codes: Ints) -> "Normaliser":
        """Fold width and script, make every digit `0` and every letter `a`, and replace each
        punctuation mark or symbol that `codes` has at most once by a common one of its kind.

        Without that last step an unseen symbol would share its vector with unseen Han characters,
        and be glued to its neighbours as they are.
        """
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        symbols: dict[str, list[Ints]] = {"Ps": [], "Pe": [], "": []}  # opening, closing, other
        for category, members in _categories().items():
            if category == "Nd":
                table[members] = ord("0")
            elif category[0] in "LM":
                table[members] = ord("a")
            elif category[0] in "PSC" or category == "No":
                symbols[category if category in symbols else ""].append(members)
        _fold_width_and_script(table)
        for usual, others in _LOOK_ALIKES.items():
            table[code_points(others)] = ord(usual)

        counts = count_codes(table[part] for part in mapped.parts_of(codes))
        for members in (np.sort(np.concatenate(kind)) for kind in symbols.values()):
            seen = counts[table[members]]
            if seen.max() > 1:
                table[members[seen <= 1]] = table[members[seen.argmax()]]
        return cls(table)

    @classmethod
    def keeping_case(cls) -> "Normaliser":
        """Fold width and script, and make every digit `0`, every letter past ASCII `a` or `A`,
        every quote straight, every emoji the same and all white space a space."""
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        classes = np.frombuffer(gaps.classes_of(table), np.uint8)
        for category, members in _categories().items():
            if category == "Nd":
                table[members] = ord("0")
            elif category[0] in "LM":
                letters = members[(members > 0x7F) & (classes[members] != ord("h"))]
                table[letters] = ord("A" if category == "Lu" else "a")
        _fold_width_and_script(table)
        table[np.isin(classes, list(b" rn"))] = ord(" ")
        table[classes == ord("e")] = table[0xE0020:0xE0080] = ord("☺")
        for usual, others in _MARKS.items():
            table[code_points(others)] = ord(usual)
        return cls(table)

    @classmethod
    def keeping_letters(cls, lower: bool) -> "Normaliser":
        """Fold width and script, and if asked the case of ASCII. To the sense of a whole text it
        matters which digit or letter it has."""
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        if lower:
            table[ord("A") : ord("Z") + 1] += ord("a") - ord("A")
        _fold_width_and_script(table)
        return cls(table)

    def folding_variants(self) -> "Normaliser":
        """Return a copy that also reads each variant character as the commoner one."""
        table = self.table.copy()
        for pair in _VARIANTS.split():
            table[self.table == ord(pair[0])] = ord(pair[1])
        return Normaliser(table)

    def keeping_script(self) -> "Normaliser":
        """Return a copy that leaves traditional characters as they are."""
        table = self.table.copy()
        traditional = code_points("".join(pair[0] for pair in bundled.table("simplified.txt")))
        table[traditional] = traditional
        return Normaliser(table)

    def units(self, raw: Ints, lengths: Ints) -> Units:
        return Units(raw, self.table[raw], lengths)

    def __call__(self, text: str) -> str:
        return text_of(self.table[code_points(text)])

    def arrays(self) -> Arrays:
        """Runs of consecutive characters that map to the same one."""
        changed = np.flatnonzero(self.table != np.arange(CODE_POINTS))
        targets = self.table[changed].astype(np.int64)
        is_first = (np.diff(changed, prepend=-2) != 1) | (np.diff(targets, prepend=-1) != 0)
        firsts = np.flatnonzero(is_first)
        return {
            "starts": compact(changed[firsts]),
            "lengths": compact(np.diff(firsts, append=len(changed))),
            "targets": compact(targets[firsts]),
        }

    @classmethod
    def restore(cls, arrays: Arrays) -> "Normaliser":
        stored = stored_indices(arrays, "starts", "lengths", "targets")
        starts, lengths, targets = (array.astype(np.int64) for array in stored)
        limits = np.append(starts[1:], CODE_POINTS)
        if np.any(starts + lengths > limits) or np.any(targets >= CODE_POINTS):
            raise ValueError("the normaliser's runs overlap or leave Unicode")
        key = b"".join(array.tobytes() for array in (starts, lengths, targets))
        if (table := _TABLES.get(key)) is None:
            table = np.arange(CODE_POINTS, dtype=np.uint32)
            table[ranges(starts, lengths)] = np.repeat(targets, lengths)
            _TABLES[key] = table
        return cls(table)


@functools.cache
def _categories() -> dict[str, Ints]:
    """Return the code points of each Unicode category, without the Han letters."""
    members = defaultdict(list)
    for code in (code for block in _SCANNED for code in block):
        category = unicodedata.category(chr(code))
        if category[0] not in "LM" or not unicodedata.name(chr(code), "").startswith(_HAN_NAMES):
            members[category].append(code)
    return {category: np.array(codes) for category, codes in members.items()}


def _fold_width_and_script(table: Ints) -> None:
    table[0xFF01:0xFF5F] = table[0x21:0x7F]
    for pair in bundled.table("simplified.txt"):
        table[ord(pair[0])] = ord(pair[1])
