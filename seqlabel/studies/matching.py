"""Finds the size of a layer at which a network has a given number of parameters."""

from collections.abc import Callable

from seqlabel.errors import OptionError


def matched(parameters_at: Callable[[int], int], start: int, wanted: int, setting: str) -> int:
    """Return the value whose count of parameters is nearest to `wanted`.

    Each trial builds a network. The count is linear or quadratic in the value, so the secant
    method needs only a few.
    """
    excess = {start: parameters_at(start) - wanted}
    last, guess = start, start + 1
    while guess not in excess:
        excess[guess] = parameters_at(guess) - wanted
        slope = (excess[guess] - excess[last]) / (guess - last)
        if slope <= 0:
            raise OptionError(
                f"a larger {setting} gives the network no more parameters. Match by a width, "
                "such as embedders.char.width or encoder.hidden."
            )
        step = min(round(-excess[guess] / slope), 3 * guess)  # a tangent overshoots a parabola
        last, guess = guess, max(guess + step, 1)
    return min(excess, key=lambda each: abs(excess[each]))
