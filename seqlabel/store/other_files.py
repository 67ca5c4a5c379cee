"""Recognises the files that users give by mistake for a model, so that the error can be true."""

import os
import re

from seqlabel.paths import AnyPath

RECIPE = "a recipe, which `seqlabel train` makes a model from"

_SIGNS = {
    rb"(?ms).*^\s*(\[task\]|task(\.kind)?\s*=)": RECIPE,
    rb"version https://git-lfs": "a pointer of Git LFS. Run `git lfs pull` to get the file itself",
    rb"PK\x03\x04": "a zip archive, or a file of PyTorch",
    rb"\x80[\x02-\x05]": "a pickle",
    rb"\x1f\x8b|\xfd7zXZ|BZh": "compressed. Unpack it",
    rb"\xff\xfe|\xfe\xff|[^\0]+\Z": "text",
}


def recognise(path: AnyPath) -> str | None:
    """Return what a file is, or None if it may be a safetensors file, whole or damaged."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        head = file.read(4096).removeprefix(b"\xef\xbb\xbf")
    # A safetensors file begins with the length of its JSON in 8 bytes, and then the JSON.
    is_cut_short = len(head) <= 8 and head[-1:] in b"\0"
    if is_cut_short or head[4:9] == b"\0\0\0\0{" or b"__metadata__" in head[:32]:
        return None
    if os.fspath(path).lower().endswith(".toml"):
        return RECIPE
    found = (what for sign, what in _SIGNS.items() if re.match(sign, head))
    return next(found, "not a safetensors file")
