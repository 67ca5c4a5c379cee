"""How the catalogue describes a corpus."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seqlabel.terms import UNKNOWN


class Checksum(NamedTuple):
    """A git blob id is what `git hash-object` prints: a SHA-1 of the size and the content."""

    kind: Literal["sha256", "git blob id"]
    value: str

    def of(self, content: bytes) -> str:
        if self.kind == "sha256":
            return hashlib.sha256(content).hexdigest()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()

    def mismatch(self, content: bytes) -> str:
        """Describe how the content's checksum differs. Return "" if it does not."""
        found = self.of(content)
        return "" if found == self.value else f"{self.kind} is {found}; expected {self.value}"


class Address(NamedTuple):
    url: str
    member: str | None = None  # where the address is a zip archive's, the end of a path in it


class File(NamedTuple):
    name: str  # in the corpus's folder
    checksum: Checksum
    addresses: tuple[Address, ...] = ()  # each is tried in turn


class StandIn(NamedTuple):
    """What the benchmarks' folder has in place of the official training file."""

    file: File
    description: str


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    tasks: tuple[str, ...]  # that it serves
    credit: str
    terms: str  # in a few words
    conditions: str  # the rest of them
    files: Mapping[str, File]  # by role: train, dev, test, vocabulary and so on
    stand_in: StandIn | None = None
    needs: str | None = None  # a corpus whose files its own refer to
    use: str = UNKNOWN  # its terms as a model's card lists them: open, unknown or research

    @property
    def full_terms(self) -> str:
        return f"{self.terms}. {self.conditions}".strip()
