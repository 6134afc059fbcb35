"""Causal attention.

Work it by hand first: `byhand learn attention`.
Do not write into the arrays that you are given.
Your earlier work can be imported: `from softmax import softmax`.
"""

import numpy as np


def attention(q: np.ndarray, k: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Blend the values by how well each query matches each key.

    Score every query with every key, divide by sqrt(e), hide the future as
    causal_mask does, and take the softmax. Those weights blend the rows of v.
    The scores may be in the thousands.

    q:       (..., L, e)  the queries, which are the last L of the N tokens
    k:       (..., N, e)
    v:       (..., N, f)
    returns: (..., L, f)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
