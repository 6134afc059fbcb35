"""The loss.

Work it by hand first: `byhand learn teacher-forcing`.
Do not write into the arrays that you are given.
"""

import numpy as np


def cross_entropy(logits: np.ndarray, targets: np.ndarray) -> float:
    """The mean surprise at the right tokens, in nats.

    A token's surprise is -ln(softmax(its logits)[its target]). It must be exact
    even for logits near 1000, or a target's logit 1000 below the largest.

    logits:  (..., n, V)  a score for each of V words, at each of n places
    targets: (..., n)     whole numbers: each place's right word, shifted already
    returns: one number, the mean over all places and all leading axes

    `...` stands for any batch axes, or none.
    """
    raise NotImplementedError
