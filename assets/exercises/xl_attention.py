"""Attention with memory.

Work it by hand first: `byhand learn memory`.
Do not write into the arrays that you are given.
Your earlier work can be imported: `from rel_shift import rel_shift`.
"""

import numpy as np


def xl_attention(
    x: np.ndarray,
    memory: np.ndarray,
    r: np.ndarray,
    wq: np.ndarray,
    wk: np.ndarray,
    wv: np.ndarray,
    wr: np.ndarray,
    u: np.ndarray,
    v: np.ndarray,
) -> np.ndarray:
    """One head of Transformer-XL, for a whole segment.

    Queries come from x. Keys and values come from the memory followed by x. Add
    the four terms, with the two that use r @ wr shifted as in rel_shift. Then
    divide by sqrt(e), mask the future, take the softmax and blend the values.
    The argument v is not the values, so give those another name.

    x:              (..., L, d)  the segment
    memory:         (..., M, d)  the M >= 1 tokens before it
    r:              (M + L, d)   a row for each distance, from M + L - 1 down to 0
    wq, wk, wv, wr: (d, e)       applied as x @ wq
    u, v:           (e,)         u meets the tokens' keys, and v the distances'
    returns:        (..., L, e)

    `...` stands for any batch axes, or none.
    """
    raise NotImplementedError
