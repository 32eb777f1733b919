"""The default method's inputs: features in columns that mean the same at every position."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from formbook.draft.features.catalogue import DRILLS, OWN, SCOUTS, Feature
from formbook.draft.positions import BY_CODE, POSITIONS, Position
from formbook.draft.training import Floats, Mask, PlayerPool

ERA = 4
"""A player is measured against the past players of his class and of this many before it."""
_ERA_PRIOR = 10  # players' worth of the all-time mean, which steadies a thin era
_LIMIT = 2.5  # standard deviations: no one number makes a player
_OTHER_YARDS = "other yards"


class Inputs(NamedTuple):
    z: Floats
    """[player, column], in standard deviations, signed so that more is better; 0 where blank."""
    known: Mask
    features: dict[str, dict[int, Feature]]
    """For each position, the feature in each column that it fills."""
    either_way: Mask
    """The columns in which more may also be worse."""

    def columns(self, wanted: Callable[[Feature], bool]) -> Mask:
        found = [k for own in self.features.values() for k, it in own.items() if wanted(it)]
        return np.isin(np.arange(self.z.shape[1]), found)

    def usable(self) -> Mask:
        """[player, column]: false for the drills if he has none, and for a blank own column.

        Such a player is graded by a fit without them, in which his other numbers count for more.
        """
        usable = self.known | ~self.columns(lambda it: it.theme == OWN or it is SCOUTS)
        drills = self.columns(lambda it: it.name in (*DRILLS, "speed_score"))
        usable[:, drills] = self.known[:, drills].any(axis=1, keepdims=True)
        return usable


def inputs(pool: PlayerPool) -> Inputs:
    columns: dict[str, int] = {}
    features: dict[str, dict[int, Feature]] = {}
    for position, usable in pool.learnable.items():
        named = {_column_name(it, BY_CODE[position]): it for it in usable}
        if _OTHER_YARDS in named:
            named[_OTHER_YARDS] = named[_OTHER_YARDS]._replace(theme="versatility")
        if SCOUTS in pool.features:
            named[SCOUTS.name] = SCOUTS
        features[position] = {
            columns.setdefault(name, len(columns)): it for name, it in named.items() if name
        }

    z = np.full((len(pool.players), len(columns)), np.nan)
    either_way = np.zeros(len(columns), np.bool_)
    year, past = pool.numbers("draft_year"), pool.mask("past")
    for position, own in features.items():
        rows, better = pool.at[position], np.array([it.better for it in own.values()])
        x = pool.table([*own.values()], rows)
        skewed = [it.theme == "versatility" for it in own.values()]
        x[:, skewed] = np.sqrt(x[:, skewed].clip(0))  # most have next to none, and a few a lot
        measured = np.where(better < 0, -1, 1) * _against_his_era(x, year[rows], past[rows])
        if SCOUTS in pool.features:  # the last, on a scale of its own, as it may have no past
            seen = x[past[rows] & ~np.isnan(x[:, -1]), -1]
            measured[:, -1] = x[:, -1] - seen.sum() / (len(seen) + _ERA_PRIOR)
        filled = np.fromiter(own, np.intp)
        z[np.ix_(rows, filled)], either_way[filled] = measured, better == 0
    known = ~np.isnan(z)
    return Inputs(np.where(known, z, 0), known, features, either_way)


def _column_name(feature: Feature, position: Position) -> str | None:
    """A passer's passing yards share a column with a runner's rushing yards."""
    main = position.roles[0]
    by_role = {
        f"recent_{main.yards}": "own yards",
        f"recent_{position.second_yards}": _OTHER_YARDS,
    }
    by_role |= {f"{span}_{main.efficiency}": f"{span} efficiency" for span in ("career", "last")}
    if feature.theme in ("production", "efficiency"):
        kept = feature.positions == POSITIONS or feature.name in main.extras
        return by_role.get(feature.name, feature.name if kept else None)
    return None if feature.name in ("college_seasons", SCOUTS.name) else feature.name


def _against_his_era(x: Floats, year: Floats, past: Mask) -> Floats:
    """[player, feature] against past players of his era, as passing yards and forty times drift."""
    years, era = np.unique(year, return_inverse=True)
    ago = years[:, None] - years
    peers = ((ago >= 0) & (ago <= ERA))[:, era].astype(np.float64)  # [era, player]
    seen = past[:, None] & ~np.isnan(x)
    count = seen.sum(axis=0).clip(1)

    def mean(values: Floats) -> Floats:
        return np.where(seen, values, 0).sum(axis=0) / count

    usual = (peers @ np.where(seen, x, 0) + _ERA_PRIOR * mean(x)) / (peers @ seen + _ERA_PRIOR)
    gap = x - usual[era]
    spread = np.sqrt(mean((gap - mean(gap)) ** 2))
    return np.clip(gap / np.where(spread > 0, spread, 1), -_LIMIT, _LIMIT)
