"""Keeps the results of long runs, so that a benchmark can be stopped and started again.

Delete the folder to measure afresh, as after a change to the code.
"""

import contextlib
import hashlib
import json
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import seqlabel
from benchmarks import corpora, measure
from seqlabel import bundled
from seqlabel.paths import listed
from seqlabel.store.atomic import replacing
from seqlabel.store.recipe import parse_toml, read_recipe

FOLDER = (Path(__file__).parent / ".cache").resolve()

Paths = Path | list[Path]


def path_for(name: str, key: object, suffix: str) -> Path:
    """`key` is JSON, and holds all that the result depends on."""
    FOLDER.mkdir(exist_ok=True)
    digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
    return FOLDER / f"{name}-{digest[:12]}{suffix}"


def result(name: str, key: object, compute: Callable[[], Any]) -> Any:
    path = path_for(name, key, ".json")
    if not path.exists():
        content = json.dumps(compute()).encode()
        with replacing(path) as stream:
            stream.write(content)
    return json.loads(path.read_bytes())


def rows(
    path: Path, keys: Sequence[Any], compute: Callable[[list[Any]], Iterable[Mapping[str, bytes]]]
) -> Iterator[bytes]:
    """Yield the value of each key. `compute` takes the keys that are new, and yields their values
    by `str(key)`, a batch at a time."""
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS states (pieces TEXT PRIMARY KEY, states BLOB)")
        known = {key for (key,) in kept.execute("SELECT pieces FROM states")}
        new = {str(key): key for key in keys if str(key) not in known}
        for batch in compute(list(new.values())) if new else ():
            with kept:
                kept.executemany("REPLACE INTO states VALUES (?, ?)", batch.items())
        for key in keys:
            ((value,),) = kept.execute("SELECT states FROM states WHERE pieces = ?", [str(key)])
            yield value


def vectors(text: str, unit: str, **settings: Any) -> str:
    """The path of skip-gram vectors of some raw text. A narrow window suits tagging."""
    settings = {"window": 2, **settings}
    path = path_for(f"{text}-{unit}", settings, ".safetensors")
    if not path.exists():
        files = corpora.raw_files(text)
        seqlabel.pretrain("skipgram", unit=unit, train=files, output=path, settings=settings)
    return str(path)


def pretrained(recipe: str, text: str, names: Iterable[str], **settings: Any) -> dict[str, str]:
    """The settings that start some of a recipe's embedders from such vectors."""
    parts = read_recipe(recipe).embedders
    units = {name: "word" if name == "token" else name for name in names}
    return {
        f"embedders.{name}.vectors": vectors(
            text, unit, width=parts[name].options["width"], **settings
        )
        for name, unit in units.items()
    }


def trained(
    recipe: str,
    train: Paths,
    dev: Path | None,
    settings: Mapping[str, Any],
    score: Callable[[seqlabel.Model], dict[str, Any]],
) -> dict[str, Any]:
    """The scores, the cost and the size of a model that a new process trains."""

    def compute() -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            cost = _train(recipe, train, dev, settings, output := Path(folder, "model"))
            model = seqlabel.load(output)
        return score(model) | cost._asdict() | measure.parameters(model)

    return result(recipe, _key(recipe, train, settings), compute)


def kept(
    recipe: str, train: Paths, dev: Path | None, settings: Mapping[str, Any]
) -> tuple[seqlabel.Model, measure.Cost]:
    """A model that a new process trains, and that stays in the cache to be scored in many ways."""
    key = _key(recipe, train, settings)
    output = path_for(recipe, key, ".safetensors")
    cost = result(f"{recipe}-cost", key, lambda: _train(recipe, train, dev, settings, output))
    return seqlabel.load(output), measure.Cost(*cost)


def _train(
    recipe: str, train: Paths, dev: Path | None, settings: Mapping[str, Any], output: Path
) -> measure.Cost:
    options = [f"--train={path}" for path in listed(train)] + [f"--dev={dev}"] * bool(dev)
    options += [f"--set={key}={value}" for key, value in settings.items()]
    return measure.python("-m", "seqlabel", "train", recipe, "--output", output, *options)


def _key(recipe: str, train: Paths, settings: Mapping[str, Any]) -> list[Any]:
    table = parse_toml(bundled.recipes()[recipe].read_text(encoding="utf-8"))
    names = {key: Path(str(value)).name for key, value in settings.items()}
    return [table, *(Path(path).parts[-2:] for path in listed(train)), names]
