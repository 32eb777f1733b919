"""College rows made comparable: which of them count, and a stand-in for a missing last season."""

import numpy as np
import polars as pl

from formbook.draft.features.leaks import FEWEST
from formbook.draft.features.schools import with_levels
from formbook.draft.positions import BY_CODE
from formbook.draft.reading.schema import STATISTICS
from formbook.draft.value import production


def season_rows(college: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """In order of season, and ending for every player with the season before his draft.

    A row is `listed` if the table has it, and `counted` if its statistics are features. Those of
    small schools are not: past classes have no such rows to show what a yard there is worth.
    """
    c = pl.col
    last = players.select("player_id", season=c("draft_year") - 1)
    unlisted = last.join(college, on=["player_id", "season"], how="anti")
    own_yards = pl.coalesce(
        pl.when(position=k).then(it.roles[0].yards) for k, it in BY_CODE.items()
    )
    rows = (
        pl.concat(
            [college.with_columns(listed=True), unlisted.with_columns(listed=False)], how="diagonal"
        )
        .join(players, on="player_id", suffix="_at_draft")
        .with_columns(ago=c("draft_year") - 1 - c("season"))
        .with_columns(school=pl.coalesce("school", pl.when(ago=0).then("school_at_draft")))
        .sort("season", ~c("listed"), "player_id")
        .pipe(with_levels)
        .with_columns(
            c(*STATISTICS).fill_null(0).cast(pl.Float64),
            counted=own_yards.is_not_null() & ~c("small"),
            year=c("season") - c("season").min().over("player_id") + 1,
            fumbles=0,  # colleges do not publish them
        )
        .with_columns(share=_share())
        .pipe(_with_last_season)
    )
    return rows.with_columns(
        production=production(),
        yards=c("passing_yards") + c("rushing_yards") + c("receiving_yards"),
        touchdowns=c("passing_tds") + c("rushing_tds") + c("receiving_tds"),
        plays=c("attempts") + c("carries") + c("receptions"),
        adjusted_yards=c("passing_yards") + 20 * c("passing_tds") - 45 * c("interceptions"),
        weight=0.5 ** c("ago"),
    )


def _share() -> pl.Expr:
    """His part of the team's passing yards or, for a runner, of all its yards."""
    c = pl.col
    runners = [code for code, it in BY_CODE.items() if it.roles[0].yards == "rushing_yards"]
    runs = c("position").is_in(runners)
    his = c("receiving_yards") + pl.when(runs).then("rushing_yards").otherwise(0)
    teams = c("team_passing_yards") + pl.when(runs).then("team_rushing_yards").otherwise(0)
    return pl.when(teams > 0).then((his / teams).clip(0, 1))


def _with_last_season(rows: pl.DataFrame) -> pl.DataFrame:
    """A missing last season is `estimated`, by how the training players' followed the one before.

    Left out, it would shorten his totals and pass a younger season off as his last.
    """
    c = pl.col
    before = (
        rows.filter("counted", c("ago") > 0)
        .group_by("player_id")
        .agg(c(*STATISTICS).last().name.prefix("before_"), c("ago").last().alias("gap"))
    )
    last = rows.with_row_index().filter(ago=0).join(before, on="player_id", maintain_order="left")
    lacking, pairs = (
        last.filter(~c("counted"), ~c("small")),
        last.filter("training", "counted", gap=1),
    )
    earlier = [f"before_{name}" for name in STATISTICS]
    numbers = rows.select(*STATISTICS).to_numpy(writable=True)
    for (position,), players in lacking.group_by("position"):
        taught = pairs.filter(position=position)
        numbers[players["index"]] = _expected(
            players[earlier].to_numpy(),
            taught[earlier].to_numpy(),
            taught[[*STATISTICS]].to_numpy(),
        )
    estimated = pl.int_range(pl.len()).is_in(lacking["index"].implode())
    return rows.with_columns(
        *pl.DataFrame(numbers, [*STATISTICS], orient="row"),
        estimated=estimated,
        counted=c("counted") | estimated,
        share=pl.when(~estimated).then("share"),
    )


def _expected(before: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each column, by the line through past players' `x` and their next season's `y`."""
    if len(x) < FEWEST:
        return before.clip(0)
    centred = x - x.mean(axis=0)
    with np.errstate(invalid="ignore"):  # no receiver has thrown a pass, say
        slope = np.nan_to_num((centred * y).sum(axis=0) / (centred**2).sum(axis=0), nan=1)
    return (y.mean(axis=0) + slope.clip(0, 1) * (before - x.mean(axis=0))).clip(0)
