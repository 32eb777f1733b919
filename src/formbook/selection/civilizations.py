"""The civilization layer: evolve the populations of a few worlds, and keep each world's best.

The search knows nothing of tables or learners. It sees only the fitness that `score` gives.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from formbook.selection.breeding import Civilizations, breed, found
from formbook.selection.seen_subsets import enter, none_seen
from formbook.selection.settings import Settings
from formbook.selection.subsets import EMPTY, Floats, Indices, Subsets

Score = Callable[[Subsets, Indices], Floats]
"""Given subsets and the world of each, their fitness. Higher is better."""


class Winner(NamedTuple):
    """The best subset of one world."""

    columns: tuple[int, ...]
    fitness: float
    scored: int
    """How many different subsets the world scored."""


def evolve(
    score: Score, features: int, settings: Settings, worlds: Sequence[np.random.Generator]
) -> list[Winner]:
    """Run a world for each generator, side by side. None of them affects another."""
    civilizations = begin(features, settings, worlds)
    members = civilizations.members
    homes = np.arange(len(worlds), dtype=np.int32).repeat(settings.civilizations)
    entries = np.empty(members.shape[:2], np.int32)
    ranking = np.empty(settings.population, np.int32)
    seen, count = none_seen(entries.size * settings.generations, members.shape[2]), 0
    for _ in range(settings.generations):
        new = slice(count, count := enter(seen, count, members, homes, entries))
        if new.start < new.stop:
            seen.fitness[new] = score(seen.subsets[new], seen.worlds[new])
        breed(civilizations, seen.fitness[entries], ranking)

    winners = []
    for world in range(len(worlds)):
        met = np.flatnonzero(seen.worlds[:count] == world)
        scores = seen.fitness[met]
        best = seen.subsets[met[scores == scores.max()]]
        smallest = min((subset[subset != EMPTY].tolist() for subset in best), key=len)
        winners.append(Winner(tuple(smallest), float(scores.max()), len(met)))
    return winners


def begin(
    features: int, settings: Settings, worlds: Sequence[np.random.Generator]
) -> Civilizations:
    """The first generation of every civilization."""
    count = settings.civilizations
    spread = settings.size_range + settings.size_growth * np.arange(count)
    sizes = np.concatenate([settings.min_size + rng.random(count) * spread for rng in worlds])
    sizes = np.minimum(sizes, features).astype(np.int32)
    streams = np.concatenate([rng.bit_generator.random_raw(count) for rng in worlds])
    members = np.full((len(sizes), settings.population, sizes.max()), EMPTY, np.int32)
    civilizations = Civilizations(members, sizes, streams, features)
    found(civilizations)
    return civilizations
