"""A causal mask, with memory.

Work it by hand first: `byhand learn memory`.
Do not write into the arrays that you are given.
"""

import numpy as np


def causal_mask(scores: np.ndarray) -> np.ndarray:
    """Put -inf wherever a key comes after its query. Keep the other scores.

    The first N - L keys are memory, and the last L are the queries' own tokens.
    Every query sees all the memory and itself, and the last sees every key.
    A very low score, such as -1e9, will do in place of -inf.

    scores:  (..., L, N)  a row for each query and a column for each key; N >= L
    returns: (..., L, N)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
