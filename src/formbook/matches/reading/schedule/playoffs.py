"""Play-offs that no column marks: the matches after every team has played its full share."""

import numpy as np

_LARGE = 16
"""A league of this many teams does not go on to a third round robin."""


def find_playoffs(
    day: np.ndarray, home: np.ndarray, away: np.ndarray, season: np.ndarray, said: np.ndarray
) -> np.ndarray:
    """For one league in date order. A season with any row `said` is left as its file has it."""
    playoff = np.zeros(len(day), bool)
    order = np.argsort(season, kind="stable")
    seasons = np.split(order, np.flatnonzero(np.diff(season[order])) + 1)
    last_share = 0
    for own in seasons:
        counts = np.unique(np.concatenate([home[own], away[own]]), return_counts=True)[1]
        # Teams with under half the usual matches are guests from another tier.
        members = counts > np.sort(counts)[len(counts) // 2] / 2
        share, size = counts[members].min(), members.sum()
        # In a season under way, a team with more matches than the rest is only ahead of them.
        twice_round = share == 2 * (size - 1)
        finished = own is not seasons[-1] or share == last_share or (twice_round and size >= _LARGE)
        last_share = share
        if counts.max() == share or said[own].any() or not finished or share < 6:
            continue
        if (counts == share).sum() < size / 5 or (counts.max() == share + 1 and not twice_round):
            continue
        sides = np.column_stack([home[own], away[own]]).ravel()
        earlier = np.empty(len(sides), np.intp)  # each side's matches before this one
        starts = np.repeat(np.cumsum(counts) - counts, counts)
        earlier[np.argsort(sides, kind="stable")] = np.arange(len(sides)) - starts
        extra = (earlier >= share).reshape(-1, 2).any(axis=1)
        if extra.mean() < 0.2 and day[own][extra].min() >= day[own][~extra][-3:].min():
            playoff[own] = extra
    return playoff
