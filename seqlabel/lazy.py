"""Tables of classes and functions whose modules are imported on first use."""

import importlib
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def imported(path: str, package: str) -> Any:
    """Return what a dotted path names. With a leading dot, the path starts from `package`."""
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module, package), name)


class LazyTable(Mapping[str, T]):
    """Maps each name to what its dotted path names, as `imported` finds it."""

    def __init__(self, package: str, paths: Mapping[str, str]) -> None:
        self._package, self._paths = package, paths

    def __getitem__(self, name: str) -> T:
        return imported(self._paths[name], self._package)  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
