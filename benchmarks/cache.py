"""Keeps the results of long runs, so that a benchmark can be stopped and started again.

Delete the folder to measure afresh, as after a change to the code.
"""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import seqlabel
from benchmarks import corpora
from seqlabel.store.atomic import replacing

FOLDER = (Path(__file__).parent / ".cache").resolve()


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


def chinese_vectors(method: str, unit: str, **settings: Any) -> str:
    """The path of vectors that were learnt on zh-raw."""
    path = path_for(f"{method}-{unit}", settings, ".safetensors")
    if not path.exists():
        text = corpora.raw_files("zh-raw")
        seqlabel.pretrain(method, unit=unit, train=text, output=path, settings=settings)
    return str(path)
