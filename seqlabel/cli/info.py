"""`seqlabel info`"""

import json
from collections.abc import Iterator
from importlib import metadata
from typing import Annotated, Any

import typer

from seqlabel import bundled, kernel
from seqlabel.cli.arguments import AsJson
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.model import load
from seqlabel.store.recipe import read_recipe
from seqlabel.version import __version__


def info(
    name: Annotated[str | None, typer.Argument(help="A model, or a bundled recipe.")] = None,
    as_json: AsJson = False,
) -> None:
    """Describe the installation, or show a model's card or a recipe."""
    if name is None:
        facts = _installation()
    elif name not in bundled.recipes():
        facts = load(name, parts=INSTALLED).card
    elif as_json:
        facts = read_recipe(name).table()
    else:
        print(bundled.recipes()[name].read_text(encoding="utf-8"), end="")
        return
    print(json.dumps(facts, ensure_ascii=False) if as_json else "\n".join(outline(facts)))


def _installation() -> dict[str, Any]:
    try:
        torch = metadata.version("torch")
    except metadata.PackageNotFoundError:
        torch = "not installed (only training needs it)"
    return {
        "seqlabel": __version__,
        "kernel": kernel.describe(),
        "torch": torch,
        "models": sorted(bundled.models()),
        "recipes": sorted(bundled.recipes()),
        "plug_ins": sorted(INSTALLED),
    }


def outline(facts: dict[str, Any]) -> Iterator[str]:
    for key, value in facts.items():
        tables = value if isinstance(value, list) else [value]
        if not tables or value in ("", {}):
            continue
        if not isinstance(tables[0], dict):
            yield f"{key}: {', '.join(map(_plain, tables))}"
            continue
        for table in tables:
            yield f"{key}:"
            yield from (f"  {line}" for line in outline(table))


def _plain(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
