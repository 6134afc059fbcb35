"""A whole layer.

Work it by hand first: `byhand learn xl-layer`.
Do not write into the arrays that you are given.
Your earlier work can be imported: `from xl_attention import xl_attention`.
"""

import numpy as np


def xl_layer(
    x: np.ndarray,
    memory: np.ndarray,
    r: np.ndarray,
    wq: np.ndarray,
    wk: np.ndarray,
    wv: np.ndarray,
    wr: np.ndarray,
    u: np.ndarray,
    v: np.ndarray,
    wo: np.ndarray,
    w1: np.ndarray,
    w2: np.ndarray,
    heads: int,
) -> np.ndarray:
    """One layer of Transformer-XL.

    Each head is xl_attention on its own block of e = d // heads columns of wq,
    wk, wv, wr, u and v. With the heads' outputs side by side in o:

        n = norm(x + o @ wo)
        result = norm(n + relu(n @ w1) @ w2)

    norm is layer_norm with a gain of 1 and a bias of 0.

    x:                  (..., L, d)
    memory:             (..., M, d)  M >= 1
    r:                  (M + L, d)   distances from M + L - 1 down to 0
    wq, wk, wv, wr, wo: (d, d)
    u, v:               (d,)
    w1:                 (d, f)
    w2:                 (f, d)
    returns:            (..., L, d)

    `...` stands for any batch axes, or none.
    """
    raise NotImplementedError
