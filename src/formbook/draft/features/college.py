"""College seasons summed up as one row a prospect: totals, spans of a career, and rates."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import polars as pl

from formbook.draft.features.seasons import season_rows
from formbook.draft.reading.tables import Tables


class Span(NamedTuple):
    words: str
    of: Callable[[pl.Expr], pl.Expr]
    """A statistic of a player's seasons, which are in order, as one number."""


_WEIGHT = pl.col("weight")
SPANS = {
    "career": Span("in college", pl.Expr.sum),
    "last": Span("in his last season", pl.Expr.last),
    "best": Span("in his best season", pl.Expr.max),
    "first": Span("in his first season", pl.Expr.first),
    "early": Span(
        "in the best of his first three years", lambda x: x.filter(pl.col("year") <= 3).max()
    ),
    "recent": Span(
        "a season, the latest counting most", lambda x: (x * _WEIGHT).sum() / _WEIGHT.sum()
    ),
    "change": Span("gained on the season before", lambda x: x.diff().last()),
}


class Rate(NamedTuple):
    events: str
    chances: str
    prior: int
    """The average chances that are added, so that a few plays cannot make an extreme rate."""


RATES = {
    "completion_rate": Rate("completions", "attempts", 100),
    "yards_per_attempt": Rate("passing_yards", "attempts", 100),
    "adjusted_yards_per_attempt": Rate("adjusted_yards", "attempts", 100),
    "interception_rate": Rate("interceptions", "attempts", 200),
    "yards_per_carry": Rate("rushing_yards", "carries", 50),
    "yards_per_catch": Rate("receiving_yards", "receptions", 20),
    "yards_per_play": Rate("yards", "plays", 40),
    "touchdown_rate": Rate("touchdowns", "plays", 40),
}

NO_BREAKOUT = 6
"""The breakout year of a player who never had one."""
_BREAKOUT_SHARE = 0.2
_FULL_CAREERS = 0.35
"""About 60% of a class stay four years. Far fewer means that quiet seasons were not recorded."""


def careers(tables: Tables, names: Iterable[str], training: pl.Series) -> pl.DataFrame:
    """For each prospect, in order: his time in college, and columns such as `best_production`.

    A name is a span and a statistic or rate. Rates shrink toward the `training` players' mean.
    """
    wanted = [name.split("_", 1) for name in names]
    rates = {f"{span}_{what}": (span, RATES[what]) for span, what in wanted if what in RATES}
    sums = {(span, what) for span, what in wanted if what not in RATES}
    sums |= {(span, what) for span, rate in rates.values() for what in rate[:2]}

    c = pl.col
    players = tables.prospects.select(
        "player_id", "position", "draft_year", "combine_invite", "school", training=training
    )
    seasons = season_rows(tables.college_seasons, players)
    numbers = (
        seasons.filter("counted")
        .group_by("player_id")
        .agg(
            *(SPANS[span].of(c(what)).alias(f"{span}_{what}") for span, what in sums),
            opposition=c("opposition").drop_nulls().last(),
            last_share=c("share").last(),
            best_share=c("share").max(),
            breakout=c("ago").filter(c("share") >= _BREAKOUT_SHARE).max(),
            estimated=c("estimated").any(),
        )
    )
    stays = seasons.group_by("player_id").agg(
        college_seasons=pl.when(c("listed").any()).then((c("listed") | c("estimated")).sum()),
        years=c("ago").filter("listed").max() + 1,
        # Publishers overwrite a class year with the player's latest, so only the last one is sound.
        class_year=c("class_year").last(),
        began_major=c("major").first(),
        moved=c("key").drop_nulls().n_unique() > 1,
        # A blank between two seasons at one school hides no move, but a blank before them may.
        placed=c("key").first().is_not_null() & c("key").last().is_not_null(),
        major_conference=c("major").last(),
        small_school=c("small").last(),
        last_school=c("key").last(),
    )
    return (
        players.join(numbers, on="player_id", how="left", maintain_order="left")
        .join(stays, on="player_id", how="left", maintain_order="left")
        .with_columns(
            *(_shrunk(*rate).alias(name) for name, rate in rates.items()),
            transferred=pl.when(c("years").is_not_null(), c("moved") | c("placed")).then("moved"),
        )
        .with_columns(years_in_college=_years_in_college())
        .with_columns(breakout_year=_breakout_year())
        .drop(players.columns)
    )


def _shrunk(span: str, rate: Rate) -> pl.Expr:
    events, chances = pl.col(f"{span}_{rate.events}"), pl.col(f"{span}_{rate.chances}")
    usual = (events.filter("training").sum() / chances.filter("training").sum()).over("position")
    return (events + rate.prior * usual) / (chances + rate.prior)


def _years_in_college() -> pl.Expr:
    """From 3 to 5, or null where unseen years could pass a senior off as having left early.

    A class year settles it. Without one, only three years at one major school make an early
    entrant, as the tables may miss a player's first years.
    """
    years, year = pl.col("years"), pl.col("draft_year")
    invitees = years.filter("combine_invite")
    whole = ((invitees.count() < 20) | ((invitees >= 4).mean() >= _FULL_CAREERS)).over(year)
    # The newest class may be any list of names, so the one before it answers for its records.
    earlier = year < year.max()
    whole = pl.when(earlier).then(whole).otherwise(whole.filter(earlier).last().fill_null(True))
    # Those who come from a junior college or a small school mostly surface outside the majors,
    # or move again.
    major, stayed = pl.col("began_major"), ~pl.col("moved") & ~pl.col("small_school")
    unbroken = (years > 3) | ((years == 3) & major & stayed)
    sure = pl.col("class_year").is_not_null() | (whole & unbroken)
    # By their ages, these fall halfway between early entrants and seniors.
    perhaps = whole & (((years == 3) & (major | stayed)) | ((years == 2) & major & stayed))
    return (
        pl.when(sure)
        .then(pl.max_horizontal(years, "class_year").clip(3, 5))
        .when(perhaps)
        .then(3.5)
    )


def _breakout_year() -> pl.Expr:
    """The year of college in which he first had a large share of his team's yards."""
    year = (pl.col("years_in_college") - pl.col("breakout")).clip(lower_bound=1)
    known = pl.col("best_share").is_not_null() & pl.col("years_in_college").is_not_null()
    return pl.when(known).then(year.fill_null(NO_BREAKOUT))
