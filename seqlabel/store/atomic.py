"""Writes a file whole or not at all."""

import contextlib
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from seqlabel.errors import OptionError, OutputError
from seqlabel.paths import AnyPath


@contextlib.contextmanager
def replacing(path: AnyPath) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `path` if the block raises nothing."""
    with reporting(path):
        if _is_special(path):
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        with _draft_beside(target) as (draft, stream):
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            stream.close()
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)


def check_writable(path: AnyPath) -> None:
    """Raise if `path` cannot be written, before the work that is to be saved."""
    with reporting(path):
        if os.path.isdir(path) or os.fspath(path).endswith(os.sep):
            raise IsADirectoryError(0, "it is a folder")
        if not _is_special(path):
            with _draft_beside(Path(os.path.realpath(path))):
                pass


def check_name(path: AnyPath) -> None:
    """Refuse a name that promises standard output or compression, as we write plain files."""
    if path == "-":
        raise OptionError("cannot write this to standard output. Name a file.")
    if (suffix := Path(path).suffix.lower()) in (".gz", ".xz", ".bz2", ".zip"):
        raise OptionError(
            f"cannot write {os.fspath(path)} packed. Drop {suffix}, and pack it afterwards."
        )


def check_outputs(outputs: Sequence[AnyPath], inputs: Sequence[AnyPath | None]) -> None:
    """Raise unless each output is writable, and is neither an input nor another output."""
    present = [each for each in inputs if each and os.path.exists(each)]
    for index, output in enumerate(outputs):
        for role, others in (("an input", present), ("another output", outputs[:index])):
            if any(_is_same(output, other) for other in others):
                raise OutputError(
                    f"the output {os.fspath(output)} is also {role}. Name another file."
                )
        check_name(output)
        check_writable(output)


def _is_special(path: AnyPath) -> bool:
    """Return whether `path` is a pipe or a device, which has no content to replace."""
    return os.path.exists(path) and not os.path.isfile(path)


def _is_same(first: AnyPath, second: AnyPath) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


@contextlib.contextmanager
def _draft_beside(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            yield draft, stream
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def reporting(path: AnyPath) -> Iterator[None]:
    """Turn an OSError into an OutputError that says why `path` cannot be written."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = (
            "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        )
        raise OutputError(
            f"cannot write {os.fspath(path)}: {cause}. Name a file in a writable folder with room."
        ) from None
