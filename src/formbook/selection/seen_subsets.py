"""Every subset that each world has met, so that none is scored twice on the same folds."""

from typing import NamedTuple

import numpy as np

from formbook.numerics.compile import inline, kernel
from formbook.selection.subsets import EMPTY, Floats, Indices, Subsets


class SeenSubsets(NamedTuple):
    """Entries in the order in which they were met, and a hash table that finds them."""

    worlds: Indices
    subsets: Subsets
    fitness: Floats
    buckets: Indices


def none_seen(capacity: int, slots: int) -> SeenSubsets:
    return SeenSubsets(
        worlds=np.empty(capacity, np.int32),
        subsets=np.empty((capacity, slots), np.int32),
        fitness=np.empty(capacity),
        buckets=np.full(2 << capacity.bit_length(), EMPTY, np.int32),
    )


@kernel
def enter(
    seen: SeenSubsets, count: int, members: Subsets, worlds: Indices, entries: Indices
) -> int:
    """Find or append the entry of each [civilization, member]. Returns the new count of entries."""
    for c in range(len(members)):
        for m in range(members.shape[1]):
            bucket = _bucket(seen, worlds[c], members[c, m])
            if seen.buckets[bucket] == EMPTY:
                seen.buckets[bucket] = count
                seen.worlds[count] = worlds[c]
                for slot in range(members.shape[2]):
                    seen.subsets[count, slot] = members[c, m, slot]
                count += 1
            entries[c, m] = seen.buckets[bucket]
    return count


@inline
def _bucket(seen: SeenSubsets, world: int, subset: Subsets) -> int:
    """The bucket that holds this subset's entry, or else the empty one where it belongs."""
    key = world + 1
    for slot in range(len(subset)):
        key = (key + subset[slot]) * 0x2545F4914F6CDD1D
    key >>= 32
    while True:
        bucket = key & (len(seen.buckets) - 1)
        entry = seen.buckets[bucket]
        if entry == EMPTY:
            return bucket
        same = seen.worlds[entry] == world
        for slot in range(len(subset)):
            same &= seen.subsets[entry, slot] == subset[slot]
        if same:
            return bucket
        key += 1
