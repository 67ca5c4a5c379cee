"""The errors that seqlabel raises for a user's mistake.

A message says where, what was found, what was expected and what to do.
"""

from collections.abc import Iterable


class SeqlabelError(Exception):
    """The base of every error that seqlabel raises on purpose."""


class InputError(SeqlabelError):
    """A text, corpus or word list cannot be read."""


class InputWarning(UserWarning):
    """A line of a file is ambiguous. The message names it, and says how it was read."""


class OutputError(SeqlabelError):
    """A file cannot be written."""


class OptionError(SeqlabelError):
    """A recipe, a setting or an argument is wrong."""


class ModelError(SeqlabelError):
    """A model or checkpoint file is missing, damaged or too new."""


class TrainingError(SeqlabelError):
    """Training cannot go on."""


class Inconsistent(ValueError):
    """The parts of a stored file do not fit together. `store.archive` names the file, in a
    ModelError. Any other exception from building a model is a bug, and not its file's fault."""


class MissingExtraError(SeqlabelError, ImportError):
    """An optional dependency is not installed."""

    @classmethod
    def of(cls, package: str, extra: str) -> "MissingExtraError":
        return cls(
            f"this needs the package {package}, which is not installed. "
            f"In seqlabel's checkout, run: pip install '.[{extra}]'"
        )


def suggest(found: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, and the choices."""
    import difflib

    choices = sorted(known)
    nearest = difflib.get_close_matches(found, choices, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Expected one of: {', '.join(choices)}." if choices else "None is expected."


def excerpt(text: str, limit: int = 40) -> str:
    """Text in quotes, short enough for a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
