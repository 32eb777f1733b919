"""College box scores, a line of text for each player, game and category, summed by season."""

import polars as pl

MIN_TEAM_GAMES = 4
"""Small schools appear only when they meet a large one, and those few games are no season."""

# Our column: the box score's category, its column, and the one that some games use instead.
_STATISTICS = {
    "completions": ("passing", "completions/passingAttempts", "stat_1"),
    "attempts": ("passing", "completions/passingAttempts", "stat_1"),
    "passing_yards": ("passing", "passingYards", "stat_2"),
    "passing_tds": ("passing", "passingTouchdowns", "stat_4"),
    "interceptions": ("passing", "interceptions", "stat_5"),
    "carries": ("rushing", "rushingAttempts", "stat_1"),
    "rushing_yards": ("rushing", "rushingYards", "stat_2"),
    "rushing_tds": ("rushing", "rushingTouchdowns", "stat_4"),
    "receptions": ("receiving", "receptions", "stat_1"),
    "receiving_yards": ("receiving", "receivingYards", "stat_2"),
    "receiving_tds": ("receiving", "receivingTouchdowns", "stat_4"),
}


def season_totals(player_box: pl.DataFrame) -> pl.DataFrame:
    """A row a player and season. `games` counts those in which he had any statistic."""
    return (
        player_box.lazy()
        .filter(
            pl.col("game_id").n_unique().over("team_id", "season") >= MIN_TEAM_GAMES,
            pl.col("athlete_id") > 0,  # The others are plays charged to the team.
        )
        .unique(["athlete_id", "game_id", "category"], keep="last", maintain_order=True)
        .with_columns(*map(_statistic, _STATISTICS))
        .with_columns(unreadable=pl.any_horizontal(pl.col(*_STATISTICS).is_null()))
        .group_by("athlete_id", "season")
        .agg(
            pl.col("athlete_name").last(),
            pl.col("team_id").mode().min(),
            pl.col("unreadable").sum(),
            *map(_total, _STATISTICS),
            games=pl.col("game_id").n_unique(),
        )
        .collect()
    )


def _statistic(name: str) -> pl.Expr:
    """The number in a line of its category, null if unreadable, and 0 in any other line."""
    category, column, stand_in = _STATISTICS[name]
    pattern = {"completions": r"^(\d+)/", "attempts": r"/(\d+)$"}.get(name, r"^(-?\d+)(?:\.0)?$")
    number = pl.coalesce(column, stand_in).str.extract(pattern).cast(pl.Int64)
    return pl.when(category=category).then(number).otherwise(0).alias(name)


def _total(name: str) -> pl.Expr:
    """Blank, and not 0, where all that is known is that some number is missing."""
    column = pl.col(name)
    return pl.when((column.sum() != 0) | (column.null_count() == 0)).then(column.sum())
