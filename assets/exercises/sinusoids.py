"""Positions as waves.

Work it by hand first: `byhand learn positions`.
Do not write into the arrays that you are given.
"""

import numpy as np


def sinusoids(positions: np.ndarray, width: int) -> np.ndarray:
    """Give each position a row of sines and cosines.

    Pair i = 0, 1, ... has the angle position / 10000 ** (2 * i / width), in
    radians. Column 2i holds its sine, and column 2i + 1 its cosine.

    positions: (n,)  whole numbers, in any order
    width:     an even number
    returns:   (n, width)
    """
    raise NotImplementedError
