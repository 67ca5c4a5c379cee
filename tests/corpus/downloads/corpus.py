"""A made-up corpus for the catalogue."""

import hashlib
import io
import zipfile

from seqlabel.corpus.downloads.entries import Checksum, Entry, File
from tests import toy

TRAIN, TEST = (
    "".join(" ".join(words) + "\r\n" for words in toy.sentences(count, count)).encode()
    for count in (100, 20)
)


def file(name, content, *addresses):
    return File(name, Checksum("sha256", hashlib.sha256(content).hexdigest()), addresses)


def entry(files, name="toy", **more):
    return Entry(name, "Made up", ("words",), "By us.", "Tests only", "Tell no one.", files, **more)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
