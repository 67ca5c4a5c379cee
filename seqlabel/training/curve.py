"""A run's learning curve: a record for each epoch, as JSON lines and as a picture."""

import json
import os
from collections.abc import Sequence
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.store.atomic import replacing
from seqlabel.store.pictures import figure, save

Record = dict[str, Any]


def path_beside(output: AnyPath) -> str:
    return os.fspath(output) + ".curve.jsonl"


def write(curve: Sequence[Record], path: AnyPath) -> None:
    with replacing(path) as stream:
        stream.write("".join(json.dumps(record) + "\n" for record in curve).encode())


def plot(curve: Sequence[Record], main_scores: Sequence[str], path: AnyPath) -> None:
    """Draw each stage's loss, and beside it the dev score if there is one."""
    scored = [record for record in curve if "dev" in record]
    picture = figure(8 if scored else 4.5, 3.2)
    panels = picture.subplots(1, 2 if scored else 1, squeeze=False)[0]
    for stage in dict.fromkeys(record["stage"] for record in curve):
        points = [(each["epoch"], each["loss"]) for each in curve if each["stage"] == stage]
        panels[0].plot(*zip(*points, strict=True), marker=".", label=stage)
    panels[0].set(ylabel="training loss for each unit")
    if len(panels[0].lines) > 1:
        panels[0].legend()
    if scored:
        main = next(name for name in main_scores if name in scored[0]["dev"])
        points = [(record["epoch"], record["dev"][main]) for record in scored]
        panels[1].plot(*zip(*points, strict=True), marker=".")
        panels[1].set(ylabel=f"{main} on dev")
    for panel in panels:
        panel.set(xlabel="epoch")
        panel.locator_params(axis="x", integer=True)
        panel.grid(alpha=0.3)
    save(picture, path)
