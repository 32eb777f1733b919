"""The thesis's value of a season, and the NFL's schedule against which games are missed."""

import polars as pl

from formbook.draft.positions import BY_CODE
from formbook.draft.reading.schema import STATISTICS

_LONGER_FROM = 2021


def production() -> pl.Expr:
    """The thesis's Z: a season's statistics, fumbles among them, as one number."""
    return pl.coalesce(
        pl.when(position=code).then(
            pl.sum_horizontal(weight * pl.col(name) for name, weight in position.value.items())
        )
        for code, position in BY_CODE.items()
    )


def season_values(pro_seasons: pl.DataFrame, prospects: pl.DataFrame) -> pl.DataFrame:
    """For each player and season: `games`, and `value`: Z less a share for missed games."""
    missed = (schedule(pl.col("season")) - pl.col("games")).clip(lower_bound=0)
    return (
        pro_seasons.group_by("player_id", "season")  # a traded player may have two rows
        .agg(pl.col("games", "fumbles", *STATISTICS).sum())
        .join(prospects.select("player_id", "position"), on="player_id")
        .select(
            "player_id", "season", "games", value=production() * (1 - (16 * missed).sqrt() / 64)
        )
    )


def schedule(season: pl.Expr) -> pl.Expr:
    """The games that a team plays."""
    return 16 + (season >= _LONGER_FROM).cast(pl.Int32)


def finished_seasons(pro_seasons: pl.DataFrame) -> dict[int, int]:
    """Each one's `schedule`. One with many players, and none near the end, is under way."""
    seasons = pro_seasons.group_by("season").agg(players=pl.len(), most=pl.col("games").max())
    games = schedule(pl.col("season")).alias("games")
    finished = seasons.filter((pl.col("players") < 20) | (pl.col("most") >= games - 1))
    return dict(finished.select("season", games).rows())
