"""Puts a finished model among the bundled ones, and stores once the large arrays that they share.

The first time that a released model is replaced, what resumed runs need of it moves to a folder
named after the release: see `seqlabel.training.replaced`.
"""

import argparse
import dataclasses
import hashlib
import subprocess
from pathlib import Path

from seqlabel import __version__, bundled
from seqlabel.store.archive import Archive
from seqlabel.store.model_data import ModelData

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "models"
RELEASED = "9d3c043"  # the commit of the last release
SHARED_FROM = 50_000  # bytes of an array
# These lend their arrays, in this order, and the others only borrow.
LENDERS = ("zh-words-open", "zh-words", "zh-pos-open", "zh-entities-open", "en-entities")


def bundle(name: str, model: Archive) -> None:
    target = FOLDER / f"{name}.safetensors"
    paths = [*bundled.models().values(), *bundled.replaced_models()]
    archives = {path: Archive.read(path, "model") for path in paths}
    kept = FOLDER / __version__ / target.name
    if target in archives and kept not in archives and _was_released(target):
        old = ModelData.of(archives[target], {})
        is_same = old.fingerprint() == ModelData.of(model, {}).fingerprint()
        # The word models of that release are kept already, as the segmenters of its taggers.
        if not is_same and old.recipe.task.kind != "words":
            card = {**old.card, "fingerprint": old.fingerprint()}
            archives[kept] = dataclasses.replace(old, weights={}, card=card).archive()
    archives[target] = model
    _write(archives)


def _was_released(path: Path) -> bool:
    command = ["git", "ls-tree", "--name-only", RELEASED, path.name]
    return bool(subprocess.run(command, cwd=FOLDER, capture_output=True, check=True).stdout)


def _write(archives: dict[Path, Archive]) -> None:
    lenders = [path for name in LENDERS if (path := FOLDER / f"{name}.safetensors") in archives]
    stored: dict[object, tuple[str, str]] = {}
    for path in [*lenders, *sorted(archives.keys() - lenders)]:
        archive = archives[path]
        digests = {
            key: (array.dtype, array.shape, hashlib.sha256(array.tobytes()).digest())
            for key, array in sorted(archive.arrays.items())
            if array.nbytes >= SHARED_FROM
        }
        is_whole = path.stem.startswith(("zh-words", "sentences"))  # users copy these the most
        shared = {key: stored[digest] for key, digest in digests.items() if digest in stored}
        archive.write(path, None if is_whole else shared)
        if path in lenders:
            stored = {digest: (path.stem, key) for key, digest in digests.items()} | stored


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("name")
    arguments = parser.parse_args()
    bundle(arguments.name, Archive.read(arguments.file, "model"))
