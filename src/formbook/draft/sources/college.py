"""Each prospect's college seasons, summed from box scores.

The join sees a name, a school, a position and a year, and nothing else. ESPN's id is also in the
NFL's records, but using it would give fuller histories to those who later succeeded.
"""

import polars as pl

from formbook.draft.sources import names
from formbook.draft.sources.pairing import Rule, pair
from formbook.messages import notice

MIN_TEAM_GAMES = 4
"""Small schools appear only when they meet a large one, and those few games are no season."""
LONGEST_CAREER = 7
REGULAR_PLAYS = 15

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
_MAIN_PLAY = {"QB": "attempts", "RB": "carries", "WR": "receptions", "TE": "receptions"}
_CONFERENCES = {
    "American Athletic": "American",
    "Conference USA": "CUSA",
    "FBS Independents": "Ind",
    "Mid-American": "MAC",
    "Mountain West": "MWC",
    "Western Athletic": "WAC",
}


def athlete_seasons(
    player_box: pl.DataFrame, team_box: pl.DataFrame, conferences: pl.DataFrame
) -> pl.DataFrame:
    """Every college player's season totals. `games` counts those in which he had a statistic."""
    lines = (
        player_box.filter(
            pl.col("game_id").n_unique().over("team_id", "season") >= MIN_TEAM_GAMES,
            pl.col("athlete_id") > 0,  # The others are plays charged to the team.
        )
        .unique(["athlete_id", "game_id", "category"], keep="last", maintain_order=True)
        .with_columns(_statistic(name) for name in _STATISTICS)
    )
    if unreadable := lines.filter(pl.any_horizontal(pl.col(*_STATISTICS).is_null())).height:
        notice(f"{unreadable:,} college box score lines lack a number, which the totals leave out.")
    schools = (
        team_box.drop_nulls()
        .sort("season")
        .group_by("team_id")
        .agg(school=names.school_of_team(pl.col("team_name").last()))
    )
    return (
        lines.group_by("athlete_id", "season")
        .agg(
            pl.col("athlete_name").last(),
            pl.col("team_id").mode().min(),
            *map(_total, _STATISTICS),
            games=pl.col("game_id").n_unique(),
        )
        .join(schools, on="team_id", how="left")
        .join(
            conferences.unique(["team_id", "season"], keep="first"), ["team_id", "season"], "left"
        )
        .with_columns(pl.col("conference").replace(_CONFERENCES))
    )


def college_seasons(prospects: pl.DataFrame, athletes: pl.DataFrame) -> pl.DataFrame:
    """The seasons of `athletes` that are the prospects', at earlier schools too."""
    known = prospects.select(
        *["player_id", "position", "school", "draft_year", "combine_invite"],
        *names.name_keys(pl.col("name")),
    )
    years_before = pl.col("draft_year") - pl.col("season")
    plays = pl.coalesce(
        pl.when(position=position).then(column) for position, column in _MAIN_PLAY.items()
    )
    last_season = years_before == 1
    rules = [
        Rule("full_name school", last_season & (plays > 0)),
        # He may have sat out a year or two, or have changed position.
        Rule("full_name school", years_before.is_between(1, 3) & (plays > 0)),
        Rule("full_name school", last_season),
        # Nicknames, such as Cam for Cameron and Woody for Jo'Quavious.
        Rule("surname initial school", last_season & (plays > 0)),
        Rule("surname school", last_season & (plays >= REGULAR_PLAYS)),
    ]
    free = athletes.with_columns(names.name_keys(pl.col("athlete_name")))
    found = []
    # The uninvited are here only for having been drafted, so they must not affect the others.
    for invited in (1, 0):
        same = pair(known.filter(combine_invite=invited), free, ("player_id", "athlete_id"), rules)
        free = free.join(same, on="athlete_id", how="anti")
        found.append(same)
    return (
        athletes.join(pl.concat(found), on="athlete_id")
        .join(known.select("player_id", "draft_year"), on="player_id")
        .filter(years_before.is_between(1, LONGEST_CAREER))
        .sort("player_id", "season")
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
