"""From named rows to the table that `Results` holds."""

import polars as pl

from formbook.matches.reading.cells.odds import EARLY_LINES
from formbook.matches.reading.cells.scores import CALLED_OFF
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.ordering import in_order, numbered
from formbook.matches.reading.schedule.duplicates import count_once
from formbook.matches.reading.schedule.rescheduled import drop_relisted, drop_replayed
from formbook.matches.reading.schedule.seasons import add_seasons
from formbook.matches.reading.sides import is_backward, turned
from formbook.matches.results import (
    BEYOND_FULL_TIME,
    MATCH,
    PLAYED,
    SCHEMA,
    SIDES,
    STATISTICS,
    other_pairs,
)


def scheduled(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Each match once, in order, with its season. Empties `rows`.

    If all matches are neutral, this is blind to who comes first.
    """
    rows = numbered(rows)
    rows = rows.with_columns(backward=is_backward(rows))
    rows = count_once(turned(rows, rows["backward"]), decisions)
    rows = add_seasons(in_order(rows))
    rows = drop_relisted(drop_replayed(rows, decisions), decisions)
    names = pl.col("league", "home", "away").cast(pl.String)
    return turned(rows, rows["backward"]).with_columns(names)


def as_matches(rows: pl.DataFrame) -> pl.DataFrame:
    """The columns of `SCHEMA`, and then the other pairs in the order of their names."""
    rows = rows.drop("home_assumed", "away_assumed", strict=False)
    rows = rows.with_columns(postponed=~PLAYED & CALLED_OFF)
    if rows["home_score"].has_nulls():  # a fixture's figures can only be placeholders
        figures = [it for it in ("overtime", *STATISTICS, *BEYOND_FULL_TIME) if it in rows]
        rows = rows.with_columns(pl.when(PLAYED).then(it) for it in figures)
    return rows.select(
        *(it if it in rows else pl.lit(None, dtype).alias(it) for it, dtype in SCHEMA.items()),
        *(f"{side}_{name}" for name in other_pairs(rows) for side in SIDES),
    )


def early_lines(rows: pl.DataFrame) -> pl.DataFrame | None:
    """For `Results.early_lines`."""
    if not (columns := [it for it in EARLY_LINES if it in rows]):
        return None
    return rows.select(*MATCH, *columns)
