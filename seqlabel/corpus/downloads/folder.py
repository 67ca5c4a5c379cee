"""Where corpora are kept, and which of their files are there."""

import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from seqlabel.corpus.downloads.entries import Entry, File
from seqlabel.corpus.lines import read_chunks
from seqlabel.errors import InputError


class Splits(NamedTuple):
    train: Path
    dev: Path | None
    test: Path
    vocabulary: Path | None
    is_official: bool  # whether `train` is no stand-in


def root() -> Path:
    if named := os.environ.get("SEQLABEL_DATA"):
        return Path(named).expanduser()
    return platformdirs.user_cache_path("seqlabel", appauthor=False, opinion=False)


def place_of(entry: Entry, file: File) -> Path:
    return root() / entry.name / file.name


def find(entry: Entry, file: File) -> Path | None:
    """Return the path of a file, which may be compressed, or None if it is absent."""
    paths = (f"{place_of(entry, file)}{suffix}" for suffix in ("", ".xz", ".gz", ".bz2"))
    return next((Path(path) for path in paths if os.path.isfile(path)), None)


def verified(entry: Entry, file: File) -> Path | None:
    """Find a file, and raise if it has other content. It may be the user's, so it stays."""
    path = find(entry, file)
    if path and (mismatch := file.checksum.mismatch(b"".join(read_chunks(path)))):
        raise InputError(
            f"{path}: its {mismatch}. Move it away, and run: seqlabel data get {entry.name}"
        )
    return path


def splits_of(entry: Entry) -> Splits:
    """Return the files to train and test on, without downloading any."""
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
