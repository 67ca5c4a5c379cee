"""What a study's folder keeps of each run, under a digest of all that the run depends on."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from seqlabel import bundled
from seqlabel.errors import InputError, ModelError
from seqlabel.paths import AnyPath, GrainPath, InMemory
from seqlabel.store.atomic import replacing
from seqlabel.store.recipe import read_toml
from seqlabel.studies.plan import Run

RUNS = "runs"  # the folder of the models and their records


@dataclass
class Record:
    """A trained run, and its scores so far."""

    parameters: int
    examples: int
    seconds: float  # of training, since it last resumed
    matched: int | None  # the value that `match` chose
    characters: dict[str, int]  # the Han characters of its training data, with their counts
    # By the key of a test: what `scoring.scored` returns.
    tests: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Record | None":
        if not path.exists():
            return None
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise ModelError(f"{path} is damaged. Delete it, and that run is repeated.") from None

    def write(self, path: Path) -> None:
        with replacing(path) as stream:
            stream.write(json.dumps(vars(self), separators=(",", ":")).encode())


class Outcome(NamedTuple):
    """One run of a condition, on one test set."""

    condition: str
    test: str
    share: float
    variant: str
    seed: int
    key: str
    record: Record
    scored: Mapping[str, Any]


class Keys:
    """Names runs and tests by their content. A file that is edited makes another run, and a file
    that is moved or a variant that is renamed does not."""

    def __init__(self, format: str | None, encoding: str | None) -> None:
        self._reading = [format, encoding]
        self._digests: dict[str, str] = {}

    def of_run(self, run: Run) -> str:
        recipe = run.recipe
        if not isinstance(recipe, Mapping):
            recipe = read_toml(recipe, bundled.recipes(), "recipe")
        init = run.init and self._file(bundled.models().get(os.fspath(run.init), run.init))
        match = run.match and [self.of_run(run.match[0]), run.match[1]]
        corpora = [list(map(self._corpus, each)) for each in (run.train, run.dev)]
        sample = float(run.share), float(run.withhold)
        return self._key([self._contents([recipe, run.settings]), corpora, init, sample, match])

    def of_test(self, name: str, path: AnyPath, vocabulary: AnyPath | None) -> str:
        return self._key([name, self._corpus(path), vocabulary and self._file(vocabulary)])

    def _key(self, value: object) -> str:
        text = json.dumps([value, self._reading], default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _contents(self, value: Any) -> Any:
        """Replace the name of each file in some settings, such as one of vectors, by its digest."""
        if isinstance(value, Mapping):
            return {key: self._contents(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._contents, value))
        is_file = isinstance(value, str | os.PathLike) and os.path.isfile(value)
        return self._file(value) if is_file else value

    def _corpus(self, path: AnyPath) -> object:
        if isinstance(path, GrainPath):
            return path.grain, self._corpus(path.path)
        return self._key(path.items) if isinstance(path, InMemory) else self._file(path)

    def _file(self, path: AnyPath) -> str:
        name = os.fspath(path)
        if name not in self._digests:
            if not os.path.isfile(name):
                raise InputError(
                    f"{name}: no such file. A study reads its files again, so a pipe will not do."
                    if os.path.exists(name) and not os.path.isdir(name)
                    else f"{name}: no such file. Check the name."
                )
            digest = hashlib.sha256()
            with open(name, "rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
            self._digests[name] = digest.hexdigest()
        return self._digests[name]
