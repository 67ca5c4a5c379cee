"""Puts a finished model among the bundled ones, and stores once the large arrays that they share.

What resumed runs need of the model that it replaces moves to a folder named after that model's
fingerprint: see `seqlabel.training.replaced`.
"""

import argparse
import dataclasses
import hashlib
from pathlib import Path

from benchmarks import precompile
from seqlabel import bundled
from seqlabel.store.archive import Archive
from seqlabel.store.model_data import ModelData

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "models"
SHARED_FROM = 50_000  # bytes of an array
# These lend their arrays, in this order, and the others lend only to replaced models.
LENDERS = ("zh-words-open", "zh-words", "zh-pos-open", "zh-entities-open", "en-entities")


def bundle(name: str, model: Archive, keeps_replaced: bool = True) -> None:
    target = FOLDER / f"{name}.safetensors"
    paths = [*bundled.models().values(), *bundled.replaced_models()]
    archives = {path: Archive.read(path, "model") for path in paths}
    if keeps_replaced and target in archives:
        old = ModelData.of(archives[target], {})
        if (fingerprint := old.fingerprint()) != ModelData.of(model, {}).fingerprint():
            if old.recipe.task.kind != "words":  # which a resumed run may need as its segmenter
                card = {**old.card, "fingerprint": fingerprint}
                old = dataclasses.replace(old, weights={}, card=card)
            archives[FOLDER / f"replaced-{fingerprint[:8]}" / target.name] = old.archive()
    archives[target] = model
    _write(archives)
    if precompile.NAME in bundled.models():  # its file has just been written again
        precompile.write()


def _write(archives: dict[Path, Archive]) -> None:
    lenders = [path for name in LENDERS if (path := FOLDER / f"{name}.safetensors") in archives]
    stored: dict[object, tuple[str, str]] = {}
    others = sorted(archives.keys() - lenders, key=lambda path: (path.parent != FOLDER, path))
    for path in [*lenders, *others]:
        archive, is_current = archives[path], path.parent == FOLDER
        digests = {
            key: (array.dtype, array.shape, hashlib.sha256(array.tobytes()).digest())
            for key, array in sorted(archive.arrays.items())
            if array.nbytes >= SHARED_FROM
        }
        shared = {key: stored[digest] for key, digest in digests.items() if digest in stored}
        if is_current:
            stored = {digest: (path.stem, key) for key, digest in digests.items()} | stored
            shared = {key: each for key, each in shared.items() if each[0] in LENDERS}
        is_whole = is_current and path.stem.startswith(("zh-words", "sentences"))  # often copied
        path.parent.mkdir(exist_ok=True)
        archive.write(path, None if is_whole else shared)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("name")
    parser.add_argument("--forget", action="store_true", help="the replaced model was a draft")
    arguments = parser.parse_args()
    bundle(arguments.name, Archive.read(arguments.file, "model"), not arguments.forget)
