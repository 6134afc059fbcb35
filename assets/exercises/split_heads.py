"""Splitting into heads.

Work it by hand first: `byhand learn heads`.
Do not write into the arrays that you are given.
"""

import numpy as np


def split_heads(x: np.ndarray, heads: int) -> np.ndarray:
    """Cut each token's row into equal blocks, one for each head.

    Head 0 gets the first e columns of every token, head 1 the next e, and so on.

    x:       (..., n, heads * e)
    returns: (..., heads, n, e)

    `...` stands for any batch axes, or none.
    """
    raise NotImplementedError
