"""The arrays that the search and the learners hand each other."""

import numpy as np
from numpy.typing import NDArray

from formbook.numerics.compile import inline

Table = NDArray[np.float64]
"""[row, feature], with NaN for a missing value."""
Labels = NDArray[np.bool_]
"""[row], true for the class that is looked for."""
Indices = NDArray[np.int32]
Subsets = NDArray[np.int32]
"""[..., slot]: the column numbers of each subset, then `EMPTY` in the slots left over."""

EMPTY = -1


@inline
def size_of(subset: Subsets) -> int:
    size = len(subset)
    while size and subset[size - 1] == EMPTY:
        size -= 1
    return size
