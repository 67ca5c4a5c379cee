"""Reads an address, or a member of a zip archive, into memory. Nothing here touches the disk."""

import http.client
import io
import lzma
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PureWindowsPath

from seqlabel.errors import excerpt
from seqlabel.version import __version__

MAX_SIZE = 1 << 28  # bytes, of a download and of what is unpacked from one
PATIENCE = 30  # seconds of silence

_CHUNK = 1 << 16


class Failure(Exception):
    """Why one source is of no use."""


def download(url: str, advance: Callable[[float], None]) -> bytes:
    """`advance` is given each chunk's share of the whole, if the server states a size."""
    content = bytearray()
    try:
        request = urllib.request.Request(url, headers={"User-Agent": f"seqlabel/{__version__}"})
        with urllib.request.urlopen(request, timeout=PATIENCE) as response:
            stated = response.headers.get("Content-Length", "")
            total = int(stated) if stated.isdecimal() else 0
            while chunk := response.read(_CHUNK):
                content += chunk
                _check_size(max(len(content), total))
                advance(len(chunk) / total if total else 0)
    except urllib.error.HTTPError as error:
        error.close()
        raise Failure(f"the server answered {error.code}") from None
    except http.client.IncompleteRead:
        raise Failure("it was cut off") from None
    except (OSError, http.client.HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        raise Failure(f"it cannot be read ({excerpt(str(cause), 100)})") from None
    if len(content) < total:
        raise Failure(f"it was cut off after {len(content):,} of {total:,} bytes")
    return bytes(content)


def unpack(content: bytes, member: str) -> bytes:
    """The file whose path ends with `member`. No path is ever written to, but an archive with one
    that would leave its folder is not the archive that was meant."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in filter(_escapes, archive.namelist()):
                raise Failure(f"the archive has a path that leaves its folder, {excerpt(name)}")
            for name in archive.namelist():
                if f"/{name}".endswith(f"/{member}"):
                    _check_size(size := archive.getinfo(name).file_size)
                    with archive.open(name) as stream:
                        return stream.read(size)  # the archive may hold more than it states
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        RuntimeError,  # a password, or an unknown compression
        ValueError,
    ) as error:
        raise Failure(f"the archive is damaged ({excerpt(str(error), 100)})") from None
    raise Failure(f"the archive has no {member}")


def _escapes(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both slashes, and drives
    return bool(path.anchor) or ".." in path.parts


def _check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise Failure(f"it is over {MAX_SIZE:,} bytes")
