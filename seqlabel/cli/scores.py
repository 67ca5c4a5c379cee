"""Prints what `evaluate` returns."""

import json
from collections.abc import Mapping
from typing import Any

from seqlabel.corpus.writing import aligned

_MOST_LABELS = 30  # of a confusion matrix that is printed


def print_scores(scores: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(scores))
        return
    scores = dict(scores)
    confusion = scores.pop("confusion", None)
    by_label: dict[str, dict[str, str]] = {}
    width = max([12, *(len(name) + 1 for name in scores if ":" not in name)])
    for key, score in scores.items():
        name, _, label = key.partition(":")
        if label:
            by_label.setdefault(label, {})[name] = f"{score:9.2f}"
        else:
            print(
                f"{name:<{width}}" + (f"{score:6,}" if isinstance(score, int) else f"{score:6.2f}")
            )
    if by_label:
        _print_table("", by_label)
    if confusion and len(confusion) > _MOST_LABELS:
        print(f"\nThe confusion matrix of {len(confusion):,} labels is printed only with --json.")
    elif confusion:
        _print_table("gold \\ found", confusion)


def _print_table(corner: str, rows: Mapping[str, Mapping[str, Any]]) -> None:
    table = [[corner, *next(iter(rows.values()))]]
    table += [[name, *map(str, cells.values())] for name, cells in rows.items()]
    print(f"\n{aligned(table)}")
