"""`seqlabel info`"""

import json
from collections.abc import Iterator
from importlib import metadata
from typing import Annotated, Any

import typer

from seqlabel import bundled, kernel
from seqlabel.cli.arguments import AsJson
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.corpus.lines import read_lines
from seqlabel.errors import OptionError
from seqlabel.loading import load
from seqlabel.store.other_files import RECIPE, recognise
from seqlabel.store.recipe import read_recipe
from seqlabel.terms import sources_of
from seqlabel.version import __version__

_TORCH_IS_FOR = "training, transformers, translation, plug-in networks and a choice of device"


def info(
    name: Annotated[str | None, typer.Argument(help="A model or a recipe.")] = None,
    as_json: AsJson = False,
) -> None:
    """Describe the installation, or show a model's card or a recipe."""
    if name is None:
        facts = _installation()
    elif name in bundled.recipes() or recognise(name) == RECIPE:
        try:
            facts = read_recipe(name, parts=INSTALLED).table()
        except OptionError as error:
            raise OptionError(f"recipe {name}: {error}") from None
        if not as_json:
            print(*read_lines(bundled.recipes().get(name, name)), sep="\n")
            return
    else:
        model = load(name, parts=INSTALLED)
        facts = {"use": model.terms, "runs": model.predictor.describe_path()}
        if lists := model.data.lists:
            facts["lists"] = {option: len(entries) for option, entries in lists.items()}
        facts |= model.card if as_json else _abridged(model.card)
    print(json.dumps(facts, ensure_ascii=False) if as_json else "\n".join(outline(facts)))


def _installation() -> dict[str, Any]:
    try:
        torch = metadata.version("torch")
    except metadata.PackageNotFoundError:
        torch = f"not installed (needed only for {_TORCH_IS_FOR})"
    return {
        "seqlabel": __version__,
        "kernel": kernel.describe(),
        "torch": torch,
        "models": sorted(bundled.models()),
        "recipes": sorted(bundled.recipes()),
        "plug_ins": sorted(INSTALLED),
    }


def _abridged(card: dict[str, Any]) -> dict[str, Any]:
    """Return a card that begins with its model's terms, and has a line for each source."""
    sources = sources_of(card)
    if "sources" in card:
        rows = ((each, "; ".join(filter(None, [each.role, each.licence]))) for each in sources)
        lines = "".join(f"\n  {each.terms:8}  {each.name} ({more})" for each, more in rows)
        first = {"terms": card.get("terms", ""), "sources": lines}
    else:
        first = {"terms": sources[0].licence, "sources": "not listed, so go by `use`"}
    return {**first, **_without_terms(card | {"terms": ""})}


def _without_terms(value: Any) -> Any:
    """A teacher's or a starting model's terms could be taken for this model's."""
    if isinstance(value, list):
        return list(map(_without_terms, value))
    if not isinstance(value, dict):
        return value
    hidden = ("terms", "sources") if "terms" in value else ()
    return {key: _without_terms(each) for key, each in value.items() if key not in hidden}


def outline(facts: dict[str, Any]) -> Iterator[str]:
    for key, value in facts.items():
        tables = value if isinstance(value, list) else [value]
        if not tables or value in ("", {}):
            continue
        if not isinstance(tables[0], dict):
            yield f"{key}: {', '.join(map(_plain, tables))}".replace(" \n", "\n")
            continue
        for table in tables:
            yield f"{key}:"
            yield from (f"  {line}" for line in outline(table))


def _plain(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
