"""The plug-ins that installed packages offer, as entry points in the group `seqlabel.parts`."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from seqlabel.errors import SeqlabelError


class _Installed(Mapping[str, type]):
    """The installed plug-ins by name. They are listed, and each is imported, on first use."""

    @functools.cached_property
    def _entries(self) -> dict[str, Any]:
        from importlib import metadata

        return {entry.name: entry for entry in metadata.entry_points(group="seqlabel.parts")}

    def __getitem__(self, name: str) -> type:
        entry = self._entries[name]
        try:
            return entry.load()  # type: ignore[no-any-return]
        except (ImportError, AttributeError) as error:
            raise SeqlabelError(
                f"the plug-in {name} ({entry.value}) cannot be imported: {error}. Install it again."
            ) from error

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


INSTALLED = _Installed()
