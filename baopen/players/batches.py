"""Arrays in the one form that kernels are compiled for."""

import numpy as np
from numpy.typing import ArrayLike

from baopen.engine.planes import Ints


def each_deal(values: ArrayLike, *shape: int) -> Ints:
    """A fresh array of this shape, from one value for all deals or one for each."""
    batch = np.empty(shape, np.int64)
    batch[...] = values
    return batch


def joined(cards: Ints, more: Ints) -> Ints:
    """The sum of two arrays of planes."""
    planes = cards | more
    planes[..., 1] |= cards[..., 0] & more[..., 0]
    return planes
