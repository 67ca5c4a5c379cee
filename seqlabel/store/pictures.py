"""Makes and writes matplotlib figures, without pyplot and its global state."""

from pathlib import Path
from typing import TYPE_CHECKING

from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import MissingExtraError, OptionError
from seqlabel.store.atomic import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")


def figure(width: float, height: float) -> "Figure":
    """Return an empty figure. Its size is in inches."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise MissingExtraError.of("matplotlib", "plot") from error
    return Figure((width, height), dpi=150, layout="constrained")


def check_drawable(path: AnyPath) -> None:
    """Raise if a figure cannot be saved to `path`, before the work that is to be drawn."""
    if Path(path).suffix.lower() not in _FORMATS:
        raise OptionError(f"cannot draw {path}. Name a file that ends in {', '.join(_FORMATS)}.")
    check_writable(path)
    figure(1, 1)


def save(picture: "Figure", path: AnyPath) -> None:
    with replacing(path) as stream:
        picture.savefig(stream, format=Path(path).suffix[1:].lower())
