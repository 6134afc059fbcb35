"""The relative shift.

Work it by hand first: `byhand learn shift`.
Do not write into the arrays that you are given.
"""

import numpy as np


def rel_shift(x: np.ndarray) -> np.ndarray:
    """Move each row's scores from the columns of distances to those of keys.

    The columns of x run from distance N - 1 down to 0. Query i stands at position
    N - L + i, so key j is (N - L + i) - j back. Cell [i, j] of the result is the
    cell of row i of x for that distance.

    Where key j comes after the query, the cell may hold anything: the causal mask
    will hide it.

    x:       (..., L, N)  N >= L
    returns: (..., L, N)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
