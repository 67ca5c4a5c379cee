"""Tells the encoding of a file from a sample of its bytes."""

import codecs
import functools
import math

from seqlabel import bundled

BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, which it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)

# Windows' code page comes first among the kinds of Big5, as most such files come from there.
_LEGACY = (("gb18030",), ("cp950", "big5hkscs"))
_WIDE = (("utf-16-le",), ("utf-16-be",))
_PUNCTUATION = "\u3000，。、；：？！“”‘’「」『』（）《》…—·"
_RARE = 20_000  # the rank that a character outside the table is given
_PLAUSIBLE = 5_000  # the worst geometric mean rank that still passes for Chinese
_MARGIN = math.log(50)  # how much likelier one reading must be than the next


def from_bom(sample: bytes) -> str | None:
    return next((name for bom, name in BOMS if sample.startswith(bom)), None)


def guess(sample: bytes) -> str | None:
    """The encoding of bytes that have no BOM, or None if that is in doubt.

    Most Big5 also decodes as GB18030, so that it decodes proves nothing: the reading must be made
    of common characters, and be far likelier than any other.
    """
    if b"\0" in sample and (wide := _likeliest(sample, _WIDE) or _by_zeros(sample)):
        return wide
    if _decode(sample, "utf-8") is not None:
        return "utf-8"
    # A damaged file gets its encoding too, so that the error names the line of the damage.
    if _is_damaged_utf8(sample):
        return "utf-8"
    return _likeliest(sample, _LEGACY) or _likeliest(sample, _LEGACY, "replace")


def _by_zeros(sample: bytes) -> str | None:
    """In UTF-16 of any language, the ASCII characters all have their zero on the same side."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) >= max(8, len(sample) / 20, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _likeliest(
    sample: bytes, families: tuple[tuple[str, ...], ...], errors: str = "strict"
) -> str | None:
    readings = []
    for family in families:
        for name in family:
            if (text := _decode(sample, name, errors)) is not None:
                readings.append((*_cost(text), name))
                break
    if not readings:
        return None
    (cost, count, name), *others = sorted(readings)
    is_clear = all(other[0] - cost > _MARGIN for other in others)
    return name if is_clear and cost <= count * math.log(_PLAUSIBLE) else None


def _cost(text: str) -> tuple[float, int]:
    """The negative log-likelihood, by Zipf's law, of the characters past ASCII, and their count."""
    ranks = _ranks()
    unusual = [character for character in text if not character.isascii() or character == "\0"]
    return sum(math.log(ranks.get(character, _RARE)) for character in unusual), len(unusual)


@functools.cache
def _ranks() -> dict[str, int]:
    ranks = {character: rank for rank, character in enumerate(bundled.table("common.txt"), 10)}
    ranks |= {
        pair[0]: ranks[pair[1]] for pair in bundled.table("simplified.txt") if pair[1] in ranks
    }
    ranks |= {chr(code): 500 for code in range(0xFF01, 0xFF5F)}
    return ranks | dict.fromkeys(_PUNCTUATION, 30)


def _decode(sample: bytes, encoding: str, errors: str = "strict") -> str | None:
    """The sample may stop in the middle of a character, but it must hold a whole one."""
    try:
        text = codecs.getincrementaldecoder(encoding)(errors).decode(sample)
    except UnicodeError:
        return None
    return text or None


def _is_damaged_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    return sum("\u4e00" <= character <= "\u9fff" for character in text) > 2 * text.count("\ufffd")
