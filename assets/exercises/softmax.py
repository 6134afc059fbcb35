"""Scores into weights.

Work it by hand first: `byhand learn attention`.
Do not write into the arrays that you are given.
"""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn each row of scores into weights that sum to 1.

    weight = exp(score) / the sum of exp(score) along the last axis.

    scores:  (..., L, N)  They may be as large as 1000 or as low as -1000. A
                          masked score is -inf, but no row is all masked.
    returns: (..., L, N)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
