"""Ridge regression whose weights may not be negative, with leave-one-out fits."""

from itertools import count

import numpy as np

from formbook.draft.training import Floats, Mask

PENALTY = 40.0
_ROUNDING = 1e-9
_BLOCK_STEPS = 20  # five or so are usual


def solve(design: Floats, target: Floats, either_way: Mask) -> tuple[Floats, Floats]:
    """The weights, and each row's fit had it been left out.

    Only a column that may go `either_way` can have a negative weight, so a faster time or more
    yards never count against a player.
    """
    gram = design.T @ design + PENALTY * np.eye(design.shape[1])
    weights = _not_negative(gram, design.T @ target, either_way)
    is_used = weights != 0
    used = design[:, is_used]
    leverage = np.einsum("ij,ij->i", used @ np.linalg.inv(gram[np.ix_(is_used, is_used)]), used)
    return weights, (design @ weights - leverage * target) / (1 - leverage)


def _not_negative(gram: Floats, right: Floats, either_way: Mask) -> Floats:
    """By block principal pivoting. SciPy's `nnls` takes longer to import than a board to make.

    Each step solves for some weights and holds the rest at 0. Those that come out negative are held
    next, and held ones that would help are freed.
    """
    free, steps = np.ones_like(either_way), count()
    while True:
        weights = np.zeros(len(right))
        weights[free] = np.linalg.solve(gram[np.ix_(free, free)], right[free])
        slack = np.where(free, weights, gram @ weights - right)
        wrong = np.flatnonzero(~either_way & (slack < -_ROUNDING))
        if not len(wrong):
            return weights
        # Changing all at once can go round in a circle. Changing only the last never does.
        free[wrong if next(steps) < _BLOCK_STEPS else wrong[-1]] ^= True
