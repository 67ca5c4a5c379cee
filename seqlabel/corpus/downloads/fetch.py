"""Downloads a corpus's files into memory, and verifies them. Nothing here writes to the disk."""

import io
import lzma
import math
import zipfile
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import PureWindowsPath
from types import SimpleNamespace
from typing import Any, Protocol
from urllib.request import urlopen

import pooch

from seqlabel.corpus.downloads.entries import Address, File
from seqlabel.errors import InputError, OptionError, excerpt
from seqlabel.version import __version__

MAX_SIZE = 1 << 28  # bytes, of a download and of what is unpacked from one
TIMEOUT = 30  # seconds of silence

# RuntimeError stands for a password, or an unknown compression.
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)

Advance = Callable[[float], None]


class Reporter(Protocol):
    def note(self, message: str) -> None: ...
    def bar(self, title: str, done: int, total: int) -> AbstractContextManager[Advance]: ...


class Failure(Exception):
    """Why one address is of no use."""


class Fetcher:
    """Asks for each URL once, as several files may share an archive."""

    def __init__(self, mirror: str | None, progress: Reporter) -> None:
        """A mirror has the file of `https://HOST/PATH` at `MIRROR/HOST/PATH`."""
        if mirror is not None and not mirror.startswith(("http://", "https://", "file://")):
            raise OptionError(
                f"the mirror is {mirror!r}; expected an address that starts with http://, "
                "https:// or file://."
            )
        self._mirror, self._progress = mirror, progress
        self._answers: dict[str, bytes | Failure] = {}

    def fetch(self, file: File, remedy: str) -> bytes:
        """Return the file's content, from the first address that has it with its checksum."""
        failures: list[str] = []
        for address in map(self._mirrored, file.addresses):
            try:
                content = self._answer(address.url)
                content = _unzip(content, address.member) if address.member else content
                if mismatch := file.checksum.mismatch(content):
                    raise Failure(f"the file's {mismatch}")
            except Failure as failure:
                failures.append(f"{address.url}: {failure}.")
                continue
            for each in failures:
                self._progress.note(f"warning: {each} {file.name} came from {address.url}.")
            return content
        raise InputError(f"cannot get {file.name}. {' '.join(failures)} {remedy}")

    def _answer(self, url: str) -> bytes:
        if url not in self._answers:
            self._progress.note(f"downloading {url}")
            try:
                with self._progress.bar("", 0, 1) as advance:
                    self._answers[url] = _download(url, advance)
            except Failure as failure:
                self._answers[url] = failure
        if isinstance(answer := self._answers[url], Failure):
            raise answer
        return answer

    def _mirrored(self, address: Address) -> Address:
        if self._mirror is None:
            return address
        return address._replace(url=f"{self._mirror.rstrip('/')}/{address.url.partition('://')[2]}")


def _download(url: str, advance: Advance) -> bytes:
    content = io.BytesIO()

    def update(size: int) -> None:
        _check_size(max(content.tell(), bar.total))
        advance(size / (bar.total or math.inf))

    bar: Any = SimpleNamespace(total=0, update=update, reset=lambda: None, close=lambda: None)
    headers = {"User-Agent": f"seqlabel/{__version__}"}
    try:
        if url.startswith("file://"):  # which pooch does not read
            with urlopen(url) as file:
                return bytes(file.read(MAX_SIZE))
        pooch.HTTPDownloader(bar, 1 << 16, timeout=TIMEOUT, headers=headers)(url, content, None)
    except (OSError, ValueError) as error:  # the errors of requests are OSErrors
        raise Failure(f"it cannot be read ({excerpt(str(error), 200)})") from None
    return content.getvalue()


def _unzip(content: bytes, member: str) -> bytes:
    """Return the file whose path ends with `member`. No path is ever written to, but an archive
    with a path that would leave its folder is not the archive that was meant."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                path = PureWindowsPath(name)  # which knows both slashes, and drives
                if path.anchor or ".." in path.parts:
                    raise Failure(f"the archive has a path that leaves its folder, {excerpt(name)}")
            for name in archive.namelist():
                if f"/{name}".endswith(f"/{member}"):
                    _check_size(size := archive.getinfo(name).file_size)
                    with archive.open(name) as stream:
                        return stream.read(size)  # the archive may hold more than it states
    except (*_DAMAGED, ValueError) as error:
        raise Failure(f"the archive is damaged ({excerpt(str(error), 100)})") from None
    raise Failure(f"the archive has no {member}")


def _check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise Failure(f"it is over {MAX_SIZE:,} bytes")
