"""Layer norm.

Work it by hand first: `byhand learn block`.
Do not write into the arrays that you are given.
"""

import numpy as np


def layer_norm(x: np.ndarray, gain: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Give each row a mean of 0 and a variance of 1, then a gain and a bias.

    (x - mean) / sqrt(variance + 1e-5) * gain + bias, along the last axis. The
    variance is the mean of the squared differences from the mean.

    x:          (..., n, d)
    gain, bias: (d,)
    returns:    (..., n, d)

    `...` stands for any batch and head axes, or none.
    """
    raise NotImplementedError
