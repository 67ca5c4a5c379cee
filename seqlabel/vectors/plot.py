"""Draws names on the plane along which their vectors differ most."""

import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.errors import InputError, OptionError, OutputError, excerpt
from seqlabel.paths import AnyPath
from seqlabel.store.pictures import check_drawable, figure, save


def plot(names: Sequence[str], vectors: Floats, path: AnyPath, font: AnyPath | None) -> None:
    check_drawable(path)
    if min(vectors.shape) < 2:
        raise OptionError("a plot needs two names or more, with vectors at least two wide.")
    centred = vectors - vectors.mean(axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T

    chosen, missing = _best_font({*"".join(names)}, font)
    is_left_to_viewer = bool(missing) and Path(path).suffix.lower() == ".svg"
    if missing and not is_left_to_viewer:
        raise OutputError(
            f"cannot draw {os.fspath(path)}: no font has {excerpt(''.join(sorted(missing)), 8)}. "
            "Install one, such as Noto Sans CJK; name its file with --font; or draw an .svg file, "
            "which uses the viewer's fonts."
        )
    from matplotlib import rc_context
    from matplotlib.font_manager import FontProperties

    picture = figure(8, 6.5)
    panel = picture.subplots()
    panel.scatter(points[:, 0], points[:, 1], s=9)
    panel.set(xlabel="first principal component", ylabel="second")
    panel.margins(0.08)
    style = FontProperties(fname=None if is_left_to_viewer else chosen, size=9)
    for name, point in zip(names, points.tolist(), strict=True):
        panel.annotate(
            name, point, (3, 3), textcoords="offset points", font=style, parse_math=False
        )
    with warnings.catch_warnings(), rc_context({"svg.fonttype": "none" if missing else "path"}):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        save(picture, path)


def _best_font(characters: set[str], given: AnyPath | None) -> tuple[str | None, set[str]]:
    """Return the file of the first font that lacks the fewest characters, and those characters."""
    from matplotlib.ft2font import FT2Font

    best, missing = None, {each for each in characters if each.isprintable()}
    wanted = set(missing)
    for path in [os.fspath(given)] if given else _installed_fonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            if given:
                raise InputError(
                    f"{path}: cannot read a font. Expected a .ttf or .otf file."
                ) from None
            continue
        lacking = {each for each in wanted if not font.get_char_index(ord(each))}
        if font.scalable and len(lacking) < len(missing):
            best, missing = path, lacking
        if not missing:
            break
    return best, missing


def _installed_fonts() -> Iterator[str]:
    """Yield the fonts on disk. matplotlib's own list is a cache, which misses new fonts."""
    from matplotlib import font_manager

    yield font_manager.findfont("DejaVu Sans")
    # A font of last resort has every character, as a box.
    paths = [each for each in font_manager.findSystemFonts() if "lastresort" not in each.lower()]
    yield from sorted(paths, key=lambda each: ("Sans" not in each, "Regular" not in each, each))
