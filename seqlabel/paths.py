"""The type of a file's path, as users may give it."""

import os
from collections.abc import Iterable, Mapping

AnyPath = str | os.PathLike[str]
Corpora = AnyPath | Iterable[AnyPath] | Mapping[str, AnyPath | Iterable[AnyPath]]

GRAIN_NAME = r"[^\W\d][\w-]*"


class GrainPath(os.PathLike[str]):
    """The path of a segmented corpus, with the name of the standard that the corpus follows."""

    def __init__(self, grain: str, path: AnyPath) -> None:
        self.grain, self._path = grain, os.fspath(path)

    def __fspath__(self) -> str:
        return self._path


def corpus_paths(paths: Corpora) -> list[AnyPath]:
    """Return one corpus, several, or those of each grain as a list."""
    if isinstance(paths, Mapping):
        return [GrainPath(grain, path) for grain, own in paths.items() for path in listed(own)]
    return listed(paths)


def listed(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    """Return one path or several as a list."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
