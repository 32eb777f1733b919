"""College rows made comparable: which of them count, and a stand-in for a missing last season."""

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
    rows = rows.join(before, on="player_id", how="left", maintain_order="left").with_columns(
        estimated=(c("ago") == 0) & ~c("counted") & ~c("small") & c("gap").is_not_null(),
        pair=c("training") & c("counted") & (c("ago") == 0) & c("gap").eq_missing(1),
    )
    if not rows["estimated"].any():
        return rows

    def expected(name: str) -> pl.Expr:
        x, y = c(f"before_{name}").filter("pair"), c(name).filter("pair")
        slope = (pl.cov(x, y) / x.var()).fill_nan(1).clip(0, 1)
        line = y.mean() + slope * (c(f"before_{name}") - x.mean())
        return pl.when(x.len() >= FEWEST).then(line).otherwise(f"before_{name}").over("position")

    return rows.with_columns(
        *(
            pl.when("estimated").then(expected(name).clip(0)).otherwise(name).alias(name)
            for name in STATISTICS
        ),
        counted=c("counted") | c("estimated"),
        share=pl.when(~c("estimated")).then("share"),
    )
