"""The generation layer: founding, mating and mutating populations of subsets.

Every subset here is sorted and free of repeats, so equal subsets are equal rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.numerics.compile import inline, kernel
from formbook.selection.subsets import Floats, Indices, Subsets

Streams = NDArray[np.uint64]


class Civilizations(NamedTuple):
    """Any number of civilizations, of any number of worlds, that advance together."""

    members: Subsets
    """[civilization, member, slot]"""
    sizes: Indices
    streams: Streams
    """The state of each civilization's own random numbers."""
    features: int


@kernel
def found(civilizations: Civilizations) -> None:
    """Fill each population with random subsets of its size."""
    members, sizes, streams, features = civilizations
    for c in range(len(members)):
        for m in range(members.shape[1]):
            subset = members[c, m]
            for size in range(sizes[c]):
                _insert(subset, size, _absent(subset, size, _below(features - size, streams, c)))


@kernel
def breed(civilizations: Civilizations, fitness: Floats, ranking: Indices) -> None:
    """The best two mate, their children replace the worst two, and the others mutate.

    `fitness` is [civilization, member], and `ranking` is room for one population.
    """
    members, sizes, streams, features = civilizations
    for c in range(len(members)):
        _rank(fitness[c], ranking)
        mother, father = members[c, ranking[0]], members[c, ranking[1]]
        for place in range(2, len(ranking)):
            subset = members[c, ranking[place]]
            if place >= len(ranking) - 2:
                _mate(mother, father, subset, sizes[c], streams, c)
            elif sizes[c] < features:
                newcomer = _absent(subset, sizes[c], _below(features - sizes[c], streams, c))
                for slot in range(_below(sizes[c], streams, c), sizes[c] - 1):
                    subset[slot] = subset[slot + 1]
                _insert(subset, sizes[c] - 1, newcomer)


@inline
def _rank(fitness: Floats, ranking: Indices) -> None:
    """The members from best to worst; equals keep their order."""
    for member in range(len(fitness)):
        place = 0
        for other in range(len(fitness)):
            tied = (fitness[other] == fitness[member]) & (other < member)
            place += (fitness[other] > fitness[member]) | tied
        ranking[place] = member


@inline
def _mate(
    mother: Subsets, father: Subsets, child: Subsets, size: int, streams: Streams, c: int
) -> None:
    """Draw the child evenly from the union of its parents, by reservoir sampling."""
    for slot in range(size):
        child[slot] = mother[slot]
    seen = size
    for slot in range(size):
        shared = False
        for other in range(size):
            shared |= mother[other] == father[slot]
        if not shared:
            seen += 1
            place = _below(seen, streams, c)
            if place < size:
                child[place] = father[slot]
    for slot in range(size):
        _insert(child, slot, child[slot])


@inline
def _absent(subset: Subsets, size: int, nth: int) -> int:
    """The nth feature that the subset lacks."""
    for slot in range(size):
        nth += subset[slot] <= nth
    return nth


@inline
def _insert(subset: Subsets, size: int, feature: int) -> None:
    while size and subset[size - 1] > feature:
        subset[size] = subset[size - 1]
        size -= 1
    subset[size] = feature


@inline
def _below(limit: int, streams: Streams, c: int) -> int:
    """A random whole number under `limit`, by SplitMix64 (Steele, Lea and Flood)."""
    streams[c] += np.uint64(0x9E3779B97F4A7C15)
    bits = streams[c]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))  # type: ignore[return-value]
