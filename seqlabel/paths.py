"""The type of a file's path, as users may give it."""

import os
from collections.abc import Iterable

AnyPath = str | os.PathLike[str]


def listed(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    """Return one path or several as a list."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
