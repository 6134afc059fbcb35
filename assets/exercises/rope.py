"""Rotary positions.

Work it by hand first: `byhand learn rope`.
Do not write into the arrays that you are given.
"""

import numpy as np


def rope(x: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Turn each pair of neighbouring columns by an angle that grows with position.

    Pair i is columns 2i and 2i + 1. Its angle is position / 10000 ** (2 * i / e).
    A pair (a, b) becomes (a cos - b sin, a sin + b cos), in the same two columns.

    x:         (..., n, e)  queries or keys; e is even
    positions: (n,)         whole numbers: where each row's token stands
    returns:   (..., n, e)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
