"""How far each coming match moves the odds, from the runs in which it went each way."""

from typing import Any

import numpy as np
import polars as pl

from formbook.matches.competition.counts import Counts, Tally

SCHEMA = {"date": pl.Date, "league": pl.String, "home": pl.String, "away": pl.String}
SCHEMA |= {"importance": pl.Float64, "team": pl.String, "race": pl.String}
SCHEMA |= dict.fromkeys(["p_now", "p_if_home", "p_if_draw", "p_if_away"], pl.Float64)
_BEYOND_CHANCE = 3  # standard errors, within which a move is only the noise of the runs
_FEWEST_RUNS = 100  # with a result, for the odds that follow it to be given


def importance(tally: Tally, counts: Counts) -> pl.DataFrame:
    """A row for each match, most important first, with the one chance that it moves most.

    Importance is the chance that is expected to change hands, added over the races that matter.
    """
    season, now = tally.stages.season, counts.races / counts.runs
    # Later rounds would count one stake many times, so only the next to be settled is kept.
    unsettled = [it for it in tally.steps if (now[tally.races.index(it)] % 1).any()]
    matters = np.array([it not in unsettled[1:] for it in tally.races], bool)[:, None]
    rows: list[tuple[Any, ...]] = []
    for match, runs, won in zip(tally.coming, counts.results, counts.races_by_result, strict=True):
        expected = runs[:, None, None] * now  # [result, race, team]
        gaps = np.abs(won - expected)
        is_real = (gaps**2 > _BEYOND_CHANCE**2 * expected * (1 - now)).any(axis=0)
        moved = gaps.sum(axis=0) / counts.runs * is_real * matters
        if not moved.any():
            rows.append((match.date, season.league, *match[1:], 0.0, *[None] * 6))
            continue
        race, team = np.unravel_index(moved.argmax(), moved.shape)
        given = [
            w / n if n >= _FEWEST_RUNS else None
            for w, n in zip(won[:, race, team], runs, strict=True)
        ]
        stake = (season.teams[team], tally.races[race].removeprefix("p_"), now[race, team])
        rows.append((match.date, season.league, *match[1:], moved.sum() / 2, *stake, *given))
    found = pl.DataFrame(rows, SCHEMA, orient="row")
    return found.sort("importance", descending=True, maintain_order=True)
