"""Where corpora are kept, and which of their files are there."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from seqlabel.corpus.lines import read_chunks
from seqlabel.downloads.entries import Entry, File
from seqlabel.errors import InputError


class Splits(NamedTuple):
    train: Path
    dev: Path | None
    test: Path
    vocabulary: Path | None
    is_official: bool  # the training file


def root() -> Path:
    if named := os.environ.get("SEQLABEL_DATA"):
        return Path(named).expanduser()
    if sys.platform == "win32":
        cache = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        cache = "~/Library/Caches"
    else:
        cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(cache).expanduser() / "seqlabel"


def place_of(entry: Entry, file: File) -> Path:
    return root() / entry.name / file.name


def find(entry: Entry, file: File) -> Path | None:
    """A file may also be kept compressed."""
    paths = (f"{place_of(entry, file)}{suffix}" for suffix in ("", ".xz", ".gz", ".bz2"))
    return next((Path(path) for path in paths if os.path.isfile(path)), None)


def verified(entry: Entry, file: File) -> Path | None:
    """As `find`, but a file with other content is an error. It may be the user's, so it stays."""
    path, checksum = find(entry, file), file.checksum
    if path and (found := checksum.of(b"".join(read_chunks(path)))) != checksum.value:
        raise InputError(
            f"{path}: its {checksum.kind} is {found}; expected {checksum.value}. Move it away, and "
            f"run: seqlabel data get {entry.name}"
        )
    return path


def splits_of(entry: Entry) -> Splits:
    """The files to train and test on. None is downloaded."""
    paths = {role: verified(entry, file) for role, file in entry.files.items()}
    is_official = bool(paths.get("train"))
    if not is_official and entry.stand_in:
        paths["train"] = verified(entry, entry.stand_in.file)
    train, test = paths.get("train"), paths["test"]
    if not train and "train" not in entry.files:
        raise InputError(
            f"the corpus {entry.name} comes without a training file. Name your own with --train."
        )
    if missing := [file.name for role, file in entry.files.items() if not paths[role]]:
        raise InputError(
            f"{root() / entry.name} lacks {', '.join(missing)}. Run: seqlabel data get {entry.name}"
        )
    assert train
    assert test
    return Splits(train, paths.get("dev"), test, paths.get("vocabulary"), is_official)
