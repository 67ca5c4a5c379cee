"""Detects the encoding of a file from a sample of its bytes."""

import re

from seqlabel import bundled

_CANDIDATES = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5")
# Other text that happens to decode as GB18030 or Big5 scores less, and two Chinese characters more.
_MIN_CONFIDENCE = 0.015


def detect(sample: bytes) -> str | None:
    """Return the name of the sample's codec, or None if it is in doubt."""
    import chardet

    # chardet gives up on text that is mostly ASCII or repeats itself, as tables and corpora do.
    if b"\0" not in sample and not sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        sample = b" ".join(dict.fromkeys(re.findall(rb"[\x80-\xff][0-9@-\xff]*", sample)))
    found = chardet.detect(
        sample, include_encodings=_CANDIDATES, no_match_encoding=None, compat_names=False
    )
    name = found["encoding"] if found["confidence"] >= _MIN_CONFIDENCE else None
    # chardet has one name for all Big5. Windows' kind maps some punctuation differently.
    if name == "big5hkscs" and "\ufffd" not in sample.decode("cp950", "replace")[:-1]:
        return "cp950"
    return name or (_with_zeros(sample) if b"\0" in sample else None)


def _with_zeros(sample: bytes) -> str | None:
    """Recognise Chinese UTF-16 with no byte order mark, which chardet often takes for binary.
    This is here only because earlier releases opened such files."""
    common = {*bundled.table("common.txt"), *"\r\n ，。"}
    count, name = max(
        (sum(character in common for character in sample.decode(name, "ignore")), name)
        for name in ("utf-16-le", "utf-16-be")
    )
    if sample.isascii():  # English beside a zero byte also pairs up into Chinese characters
        return name if count > 0.75 * len(sample) / 2 else "utf-8"
    return name if count > 0.25 * len(sample) / 2 else None
