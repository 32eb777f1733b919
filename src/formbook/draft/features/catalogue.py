"""The features of each position, with the names that people read."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import polars as pl

from formbook.draft.features.college import NO_BREAKOUT, RATES, SPANS, careers
from formbook.draft.features.schools import school_pedigree
from formbook.draft.positions import BY_CODE, CATCHER, PASSER, POSITIONS, RUNNER, Role
from formbook.draft.reading.schema import MEASUREMENTS
from formbook.draft.reading.tables import Tables

OWN = "your columns"
ESTIMATED, CURRENT = "last season estimated", "last season in the top division"


def _rounded(value: float) -> str:
    return f"{round(value, 0 if abs(value) >= 50 else 1 if abs(value) >= 12 else 2):z,.10g}"


def yes_or_no(value: float) -> str:
    return {0.0: "no", 1.0: "yes"}.get(value, "perhaps")


def _feet(inches: float) -> str:
    return "{}-{}".format(*divmod(round(inches), 12))


def _years(years: float) -> str:
    return f"{years:.0f}" if years.is_integer() else f"{int(years)} or {int(years) + 1}"


def _breakout(year: float) -> str:
    return "none" if year == NO_BREAKOUT else _years(year)


_EIGHTHS, _SECONDS = "{:.5g}".format, "{:.2f}".format


class Feature(NamedTuple):
    name: str
    title: str
    theme: str
    """Features of one theme say much the same, so reasons are given by theme."""
    positions: Sequence[str] = POSITIONS
    better: int = 1
    """1 if more is better, -1 if less is, 0 if only the data can say."""
    text: Callable[[float], str] = _rounded
    """A value as people read it."""


def _college(what: str, spans: str, positions: Sequence[str] = POSITIONS) -> list[Feature]:
    words = what.replace("_tds", " touchdowns").replace("_", " ").replace("attempts", "passes")
    theme = "efficiency" if what in RATES else "production"
    better = -1 if what.startswith("interception") else 1
    text = "{:.1%}".format if what.endswith("_rate") else _rounded
    return [
        Feature(f"{span}_{what}", f"{words} {SPANS[span].words}", theme, positions, better, text)
        for span in spans.split()
    ]


def _who(role: Role, mainly: bool = False) -> tuple[str, ...]:
    return tuple(code for code, it in BY_CODE.items() if role in it.roles[: 1 if mainly else None])


_PASS, _RUN, _CATCH = _who(PASSER), _who(RUNNER), _who(CATCHER)
_MAINLY_RUN, _MAINLY_CATCH = _who(RUNNER, mainly=True), _who(CATCHER, mainly=True)
_SHARERS = (*_MAINLY_RUN, *_MAINLY_CATCH)

_FROM_SEASONS = [
    *_college("production", "career last best first early recent change"),
    *_college("touchdowns", "recent"),
    *_college("plays", "recent"),
    *_college("touchdown_rate", "career"),
    *_college("yards_per_play", "last"),
    *_college("passing_yards", "career last best recent change", _PASS),
    *_college("passing_tds", "career last change", _PASS),
    *_college("attempts", "career last", _PASS),
    *_college("completions", "career", _PASS),
    *_college("interceptions", "career last", _PASS),
    *_college("completion_rate", "career last", _PASS),
    *_college("yards_per_attempt", "career last", _PASS),
    *_college("adjusted_yards_per_attempt", "career last", _PASS),
    *_college("interception_rate", "career last", _PASS),
    *_college("rushing_yards", "recent"),
    *_college("rushing_yards", "career", _RUN),
    *_college("rushing_yards", "last change", _MAINLY_RUN),
    *_college("rushing_tds", "career", _RUN),
    *_college("carries", "career", _MAINLY_RUN),
    *_college("yards_per_carry", "career", _RUN),
    *_college("yards_per_carry", "last", _MAINLY_RUN),
    *_college("receiving_yards", "recent", _CATCH),
    *_college("receiving_yards", "career last change", _MAINLY_CATCH),
    *_college("receiving_tds", "career", _MAINLY_CATCH),
    *_college("receptions", "career", _CATCH),
    *_college("receptions", "last", _MAINLY_CATCH),
    *_college("yards_per_catch", "career last", _MAINLY_CATCH),
]

FEATURES = (
    Feature("height", "height", "size", text=_feet),
    Feature("weight", "weight", "size"),
    Feature("body_mass", "body mass index", "size"),
    Feature("hand_size", "hand size", "size", text=_EIGHTHS),
    Feature("arm_length", "arm length", "size", text=_EIGHTHS),
    Feature("forty", "40-yard dash", "speed", better=-1, text=_SECONDS),
    Feature("speed_score", "speed for his weight", "speed"),
    Feature("vertical", "vertical jump", "power"),
    Feature("broad_jump", "broad jump", "power"),
    Feature("bench", "bench press", "power", tuple(k for k in BY_CODE if BY_CODE[k].lifts)),
    Feature("cone", "three-cone drill", "agility", better=-1, text=_SECONDS),
    Feature("shuttle", "20-yard shuttle", "agility", better=-1, text=_SECONDS),
    Feature("wonderlic", "Wonderlic score", "testing"),
    Feature("age", "age", "career path", better=-1),
    Feature("college_seasons", "college seasons played", "career path", better=0),
    Feature("years_in_college", "years in college", "career path", better=-1, text=_years),
    Feature("early_entry", "three college years at most", "career path", text=yes_or_no),
    Feature(
        "breakout_year", "college year of his breakout", "market share", _SHARERS, -1, _breakout
    ),
    *(
        Feature(
            f"{span}_share",
            f"share of team yards {SPANS[span].words}",
            "market share",
            _SHARERS,
            text="{:.0%}".format,
        )
        for span in ("last", "best")
    ),
    Feature(
        "transferred", "a change of school on record", "career path", better=-1, text=yes_or_no
    ),
    Feature("major_conference", "finished in a major conference", "school", text=yes_or_no),
    Feature("school_pedigree", "his school's record in earlier drafts", "school"),
    Feature("opposition", "his last opponents' mean Elo rating", "school"),
    Feature("yearly_production", "production for each year in college", "production"),
    Feature("surplus_yards", "yards beyond the usual for his plays", "efficiency"),
    Feature("major_production", "production in a major conference", "school"),
    *_FROM_SEASONS,
)
_BY_POSITIONS = {
    positions: [it.name for it in FEATURES if it.positions == positions]
    for positions in dict.fromkeys(it.positions for it in FEATURES)
}
SCOUTS = Feature("scouts' score", "scouts' rank", "scouts")
"""From `--scouting`. The space keeps its name apart from those of the user's columns."""
DRILLS = ("forty", "vertical", "bench", "broad_jump", "cone", "shuttle")


def own_features(tables: Tables) -> dict[str, Feature]:
    """The user's columns as features, by column. One with a built-in name keeps clear of it."""
    taken = {feature.name for feature in FEATURES}
    return {
        column: Feature(
            f"own_{column}" if column in taken else column, column.replace("_", " "), OWN, better=0
        )
        for column in tables.own_columns
    }


def feature_values(tables: Tables, training: pl.Series, left_out: Collection[str]) -> pl.DataFrame:
    """Every feature for each prospect, in order; null where it is not one of his position's.

    A `left_out` column of the prospects table is null, and so is all that is derived from it.
    The last two columns, `ESTIMATED` and `CURRENT`, are no features.
    """
    c = pl.col
    prospects = tables.prospects.with_columns(pl.lit(None, pl.Float64).alias(n) for n in left_out)
    college = careers(tables, [feature.name for feature in _FROM_SEASONS], training)
    on_record = c("career_production").is_not_null()
    usual_gain = c("last_yards_per_play").filter("training").mean().over("position")
    known = (
        prospects.select("position", *MEASUREMENTS, training=training)
        .hstack(college)
        .with_columns(school_pedigree(tables, college["last_school"]))
        .with_columns(
            # A school's name is no evidence for a player who is not known to have played there.
            pl.when(on_record).then("school_pedigree").otherwise(0),
            pl.when(on_record).then("major_conference"),
            yearly_production=c("career_production") / c("years_in_college").fill_null(4),
            major_production=c("recent_production") * c("major_conference"),
            surplus_yards=c("recent_plays") * (c("last_yards_per_play") - usual_gain),
            body_mass=703 * c("weight") / c("height") ** 2,
            speed_score=200 * c("weight") / c("forty") ** 4,
            early_entry=(4 - c("years_in_college")).clip(0, 1),
        )
    )
    values = known.select(
        pl.when(c("position").is_in(positions)).then(c(names).cast(pl.Float64))
        for positions, names in _BY_POSITIONS.items()
    ).select([feature.name for feature in FEATURES])
    own = [prospects[column].alias(it.name) for column, it in own_features(tables).items()]
    estimated = c("estimated").fill_null(False)
    marks = college.select(
        estimated.alias(ESTIMATED), (on_record & ~c("small_school") & ~estimated).alias(CURRENT)
    ).cast(pl.Float64)
    # Rounded, as the last bit of a sum can depend on which other rows the table holds.
    return values.fill_nan(None).select(pl.all().round(9)).hstack([*own, *marks])


def feature_table(tables: Tables) -> pl.DataFrame:
    """`player_id`, `position`, `draft_year` and every feature, learning from all invitees."""
    values = feature_values(tables, tables.prospects["combine_invite"], left_out=())
    return tables.prospects.select("player_id", "position", "draft_year").hstack(
        values.drop(ESTIMATED, CURRENT)
    )
