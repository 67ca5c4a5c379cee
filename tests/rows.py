"""Makes the units and tokens that tests of networks and marks need, without the predictor."""

import itertools
import re

import numpy as np

from seqlabel.text.marks import JOIN, SPACE
from seqlabel.text.units import Units, code_points


def units_of(rows, normaliser):
    """A string is a row of characters, and a list is a row of tokens."""
    lengths, sizes, text = np.array(list(map(len, rows))), None, None
    if isinstance(rows[0], str):
        text = "".join(rows)
    else:
        spaced = [" " + token for token in itertools.chain(*rows)]
        text, sizes = "".join(spaced), np.array(list(map(len, spaced)))
    raw = code_points(text)
    return Units(raw, normaliser.table[raw], lengths, sizes)


def tokens(text, marks):
    """The pieces that marks allow at the finest."""
    pieces = re.finditer(b"[^%c%c]%c*" % (JOIN, SPACE, JOIN), marks)
    return [text[slice(*piece.span())] for piece in pieces]
