"""Finds and reads a model by its bundled name or its path."""

import contextlib
import os
from collections.abc import Iterator

from seqlabel import bundled
from seqlabel.errors import ModelError, excerpt, suggest
from seqlabel.paths import AnyPath
from seqlabel.store.archive import Archive, building, checking
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Parts


@contextlib.contextmanager
def opened_model(name_or_path: AnyPath, parts: Parts) -> Iterator[ModelData]:
    """Yield a model's data. Whatever the block finds inconsistent is blamed on the file."""
    models = bundled.models()
    path = models.get(name_or_path, name_or_path) if isinstance(name_or_path, str) else name_or_path
    name = os.fspath(path)
    if os.path.isdir(path):
        raise ModelError(f"{name}: this is a folder. Expected a model file.")
    if not os.path.exists(path):
        raise ModelError(f"{name}: no such file or bundled model. {suggest(name, models)}")
    archive = Archive.read(path, "model")
    with checking(name, "model"):
        for kind in archive.header.get("plug_ins", ()):
            if kind not in parts:
                raise ModelError(
                    f"{name}: the model needs the plug-in {excerpt(kind)}. Pass its class to load, "
                    "in parts; for the command line, install the package that offers it."
                )
        data = ModelData.of(archive, parts)
    with building(name, "model"):
        yield data
