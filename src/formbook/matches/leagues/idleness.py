"""How little a team still has to play for, from the table on the morning of each match.

Late in a season, a team that can neither rise nor fall past a place that matters plays worse.
"""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.leagues.promotion import Entry
from formbook.matches.leagues.standings import points_for
from formbook.matches.results import MARGIN, PLAYED

PLACES = {1: 0.8, 2: 0.5, 4: 0.5, 6: 0.4, -4: 0.3, -3: 0.9, -2: 0.2}
"""How much it usually matters to finish within the top 1, 2, 4 or 6, or clear of the bottom few."""

_POINTS_A_MATCH = 1.35
_SWING = 1.9  # the spread of a gap in points, for the root of each match left
_RUN_IN = 5.0  # matches; the effect fades by 1/e over so many from the end
_TOO_EARLY = 20  # with more matches left, the effect is too small to work out
_FEWEST_TEAMS = 10


def season_lengths(matches: pl.DataFrame, entries: list[Entry]) -> pl.DataFrame:
    """The `teams` and `rounds` of each `league` and `season` in which places are fought over."""
    sizes = Counter((entry.league, entry.season) for entry in entries)
    regular = matches.lazy().filter(~pl.col("playoff"))
    seasons = regular.group_by("league", "season", maintain_order=True).len().collect()
    found = []
    last_length: dict[str, tuple[int, int]] = {}
    for league, season, count in seasons.iter_rows():
        if (teams := sizes[league, season]) >= _FEWEST_TEAMS:
            # Some leagues meet three or four times, as last season shows.
            last_teams, rounds = last_length.get(league, (0, 0))
            rounds = max(2 * (teams - 1), rounds if last_teams == teams else 0)
            found.append((league, season, teams, rounds))
            last_length[league] = teams, 2 * count // teams
    schema = {"league": pl.String, "season": pl.String, "teams": pl.Int32, "rounds": pl.Int32}
    return pl.DataFrame(found, schema, orient="row")


def idleness(matches: pl.DataFrame, lengths: pl.DataFrame) -> NDArray[np.float32]:
    """[match, 3]: each side's idleness, and how near the season is to its end, all from 0 to 1.

    They are 0 outside the seasons that `lengths` has. `home` and `away` must be enumerated.
    """
    keys = {name: matches.schema[name] for name in ("league", "season")}
    seasons = lengths.lazy().cast(pl.Schema(keys)).with_row_index("nth")
    rows = (
        matches.lazy()
        .with_row_index("row")
        .filter(~pl.col("playoff"))
        .select(
            "row",
            *keys,
            pl.col("date", "home", "away").to_physical(),
            played=PLAYED,
            sign=MARGIN.sign().fill_null(0),
        )
        .join(seasons, list(keys), maintain_order="left")
        .drop("season")
        .sort("nth", maintain_order=True)
        .collect()
    )
    found = np.zeros((len(matches), 3), np.float32)
    for own in rows.partition_by("league", "teams"):
        found[own["row"].to_numpy()] = _of_seasons(own, own["teams"][0])
    return found


def _of_seasons(rows: pl.DataFrame, teams: int) -> NDArray[np.float32]:
    """For seasons of so many teams, one after another."""
    nth, date, rounds, played, sign = (
        rows[name].to_numpy()[:, None] for name in ("nth", "date", "rounds", "played", "sign")
    )
    season = np.cumsum(np.diff(nth, axis=0, prepend=nth[0, 0]) != 0, axis=0)
    day = np.cumsum(np.diff(date, axis=0, prepend=date[0, 0]) != 0, axis=0) + season
    opening = np.zeros(day[-1, 0] + 2, np.intp)  # for each day, the first of its season
    opening[day] = day[np.searchsorted(season[:, 0], season[:, 0])]
    named = (season << 32) + rows["home", "away"].to_numpy()
    members, sides = np.unique(named, return_inverse=True)
    sides = sides.reshape(-1, 2) - np.searchsorted(members, season << 32)
    cells = ((day + 1) * teams + sides).ravel()

    def tables(gains: NDArray[Any]) -> NDArray[Any]:
        """[day, team]: the sum over the season's days before."""
        sums = np.bincount(cells, (gains * played).ravel(), len(opening) * teams)
        sums = sums.reshape(-1, teams).cumsum(axis=0)
        return sums - sums[opening]

    games = tables(np.ones(sides.shape))
    # Points above the going rate, so that games in hand count.
    points = (tables(points_for(sign * [1, -1])) - _POINTS_A_MATCH * games).astype(np.float32)
    left = (rounds - games[day, sides]).astype(np.float32)
    late = np.flatnonzero(np.minimum(*left.T) <= _TOO_EARLY)
    day, sides, left = day[late], sides[late], left[late]

    own, ranked = points[day, sides], np.sort(points, axis=1)[day[:, 0], ::-1]
    idle = run_in = np.exp((1 - np.abs(left)) / _RUN_IN) * (left > 0)
    spread = 2 * _SWING**2 * np.maximum(left, 1)
    for place, weight in PLACES.items():
        inside, outside = ranked[:, [place - 1]], ranked[:, [place]]
        gap = np.where(own >= inside, own - outside, inside - own)
        idle = idle * (1 - weight * np.exp(-(gap**2) / spread))
    found = np.zeros((len(rows), 3), np.float32)
    found[late] = np.column_stack([idle, np.add(*run_in.T) / 2])
    return found
