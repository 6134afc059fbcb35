"""The loss.

Work it by hand first: `byhand learn teacher-forcing`. Leave the arguments unchanged.
"""

import numpy as np


def cross_entropy(logits: np.ndarray, targets: np.ndarray) -> float:
    """The mean surprise at the right tokens, in nats.

    A token's surprise is -ln(softmax(its logits)[its target]). It must be exact
    even if the target's logit is 1000 below the largest.

    logits:  (..., n, V)  a score for each of V words, at each of n places
    targets: (..., n)     whole numbers: the right word at each place, shifted already
    returns: one number, the mean over all places and all leading axes

    `...` stands for any batch axes, or none.
    """
    raise NotImplementedError
