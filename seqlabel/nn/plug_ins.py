"""Checks the parts that a user has written, before a network is built of them."""

from typing import Any

from seqlabel.errors import OptionError
from seqlabel.features import Feature
from seqlabel.nn.encoders import Encoder
from seqlabel.nn.objectives import Objective
from seqlabel.options import check_fields, options_of
from seqlabel.store.recipe import Part, Recipe


def check_plug_ins(recipe: Recipe) -> None:
    """Check the plug-ins: an embedder is a class; an encoder or objective may be a function."""
    roles: list[tuple[Part, type]] = [(part, Feature) for part in recipe.embedders.values()]
    for part, base in [*roles, (recipe.encoder, Encoder), (recipe.objective, Objective)]:
        made: Any = part.plug_in
        if made is None:
            continue
        if not (
            issubclass(made, base)
            if isinstance(made, type)
            else callable(made) and base is not Feature
        ):
            raise OptionError(
                f"the plug-in {part.kind!r} is {made!r}; expected a subclass of {base.__name__}."
            )
        if base is Feature and made.unit not in ("char", "token"):
            raise OptionError(
                f"the plug-in {part.kind!r} has the unit {made.unit!r}; expected 'char' or 'token'."
            )
        check_fields(options_of(made), part.kind)
