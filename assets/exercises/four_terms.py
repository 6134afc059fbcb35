"""The four terms of a score.

Work it by hand first: `byhand learn xl`.
Do not write into the arrays that you are given.
"""

import numpy as np


def four_terms(
    q: np.ndarray,
    k: np.ndarray,
    r: np.ndarray,
    u: np.ndarray,
    v: np.ndarray,
) -> np.ndarray:
    """Score the last token's query against every key, as Transformer-XL does.

    score[j] = q . k[j]  +  q . r[j]  +  u . k[j]  +  v . r[j], with no scale.

    q:       (..., 1, e)  the query
    k:       (..., N, e)  a key for each token
    r:       (..., N, e)  a key for each token's distance from the query
    u, v:    (e,)         the two learned queries that all tokens share
    returns: (..., 1, N)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
