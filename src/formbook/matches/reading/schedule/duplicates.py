"""The same match more than once: in two files, or in one."""

import numpy as np
import polars as pl

from formbook.matches.reading.cells.odds import MARKET_BLOCKS
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.ordering import by_date
from formbook.matches.reading.sides import turned
from formbook.matches.results import PLAYED, SIDES
from formbook.messages import counted
from formbook.tables.table import Table

# Sources disagree on who is at home at a neutral venue, so a match is known by its two teams.
_PAIR = pl.col("home").hash() ^ pl.col("away").hash()
_NEAR = 3  # days
_MATCH = ["date", "pair"]
_COUNTS = PLAYED & pl.col("status").is_null()
_FORWARD = pl.col("home") < pl.col("away")
_BLOCKS = [
    *MARKET_BLOCKS,
    *([name] for name in ("season", "playoff", "stage", "group", "number", "overtime")),
]
"""Columns that one copy of a match may take from another, each block whole. So may any pair."""


def _score(what: str = "score") -> pl.Expr:
    """One number for a score, whichever team is named first."""
    home, away = (pl.col(f"{side}_{what}").cast(pl.Int32) for side in SIDES)
    return pl.when(_FORWARD).then(home * 1000 + away).otherwise(away * 1000 + home)


def without_repeated_ids(table: Table, decisions: Decisions) -> Table:
    """A row that repeats another, with the publisher's id of the match, is no second meeting."""
    if "match_id" not in table or not table.cells("match_id").is_duplicated().any():
        return table
    again = ~pl.struct(pl.exclude("_row")).is_first_distinct() & pl.col("match_id").is_not_null()
    repeated = table.frame.select(again).to_series()
    if repeated.any():
        decisions.tell(
            f"{counted(int(repeated.sum()), 'row')} with the id and cells of an earlier one: "
            f"counted once (first {table.place(repeated.arg_true()[0])})."
        )
    return table.filter(~repeated)


def count_once(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """One row for a match that several sheets have, with all that any of them knows of it."""
    meetings = by_date(rows.select(_PAIR).to_series(), rows["date"])
    near = meetings.within(_NEAR)
    if not near.any():
        return rows
    close = np.union1d(meetings.order[:-1][near], meetings.order[1:][near])
    # A source may give only the score after extra time, where another has both.
    score = pl.coalesce(_score("after_extra"), _score()) if "home_after_extra" in rows else _score()
    copies = rows[close].cast(dict.fromkeys(["league", "home", "away"], pl.String))
    copies = copies.with_columns(pair=_PAIR, score=score, own_date="date")
    copies = copies.with_columns(_aligned_dates(copies, rows))
    is_copy = copies.select(_MATCH).is_duplicated()
    if not is_copy.any():
        return rows
    copies = copies.filter(is_copy)
    repeated = pl.repeat(False, len(rows), eager=True).scatter(close[is_copy.to_numpy()], True)
    # The fullest copy leads, and ties go by content, so that the order of the files cannot matter.
    known = pl.sum_horizontal(pl.all().is_not_null())
    content = pl.struct(pl.exclude("sheet", "row", "status", "listed")).hash()
    copies = copies.sort(
        -_COUNTS.sum().over(*_MATCH, "sheet").cast(pl.Int32),
        ~PLAYED,
        pl.col("score") == _score(),
        -known.cast(pl.Int32),
        content,
    )
    leads = pl.col("sheet") == pl.col("sheet").first().over(_MATCH)
    kept, others = copies.filter(leads), copies.filter(~leads)
    _refuse_conflicts(kept, others, decisions)

    twice = kept.filter(PLAYED).sort("sheet", "row").filter(pl.int_range(pl.len()).over(_MATCH) > 0)
    _refuse_mirrored(kept, rows, decisions)
    decisions.report(twice, "with the date and teams of another in the same file: both kept")
    if len(others):
        played = others.filter(PLAYED)
        decisions.report(others, "also in another file: counted once", aloud=len(played) > 0)
        awarded = played.filter(status="awarded").join(kept, [*_MATCH, "score"], "anti")
        decisions.report(awarded, "with an awarded score: the played one is used")
        kept = _filled(kept, others)
    kept = kept.with_columns(date="own_date").select(rows.columns).cast(rows.schema)
    return pl.concat([rows.filter(~repeated), kept])


def _aligned_dates(keys: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    """Sources in different time zones date a match a day apart, and fixtures get moved."""
    if keys["sheet"].min() == keys["sheet"].max():
        return keys["date"]
    ordered = keys.select("sheet", "date", "pair", "score").with_row_index().sort("pair", "date")

    def near(step: int) -> pl.Expr:
        days = (pl.col("date") - pl.col("date").shift(step)).dt.total_days().abs()
        return ((pl.col("pair") == pl.col("pair").shift(step)) & (days <= _NEAR)).fill_null(False)

    score, before = pl.col("score"), pl.col("score").shift()
    # Two teams may also meet on several days running, with each month in its own file.
    lone_pair = near(1) & ~near(-1) & ~near(1).shift(fill_value=False)
    moved = ordered.with_columns(
        moved=lone_pair
        & (pl.col("sheet") != pl.col("sheet").shift())
        & (pl.col("date") != pl.col("date").shift())
        & (score.is_null() | before.is_null() | (score == before)),
        to=pl.col("date").shift(),
        other=pl.col("sheet").shift(),
    ).filter("moved")
    if moved.is_empty():
        return keys["date"]
    spans = rows.group_by("sheet").agg(start=pl.col("date").min(), end=pl.col("date").max())
    moved = moved.join(spans.drop("end"), "sheet").join(spans.select("end", other="sheet"), "other")
    moved = moved.filter(pl.col("start") <= pl.col("end"))
    return keys["date"].clone().scatter(moved["index"], moved["to"])


def _refuse_conflicts(kept: pl.DataFrame, others: pl.DataFrame, decisions: Decisions) -> None:
    conflicts = others.filter(_COUNTS).join(kept, [*_MATCH, "score"], "anti")
    conflicts = conflicts.with_columns(score=_score()).join(
        kept.select(*_MATCH, score=_score()), [*_MATCH, "score"], "anti"
    )
    conflicts = conflicts.sort("date", "home")
    if len(conflicts):
        one = conflicts.row(0, named=True)
        other = kept.filter(date=one["date"], pair=conflicts["pair"].head(1)).row(0, named=True)
        more = f" {len(conflicts) - 1:,} more differ." if len(conflicts) > 1 else ""
        decisions.refuse(
            f"The match on {one['date']} has two scores. {decisions.show(other)}; "
            f"{decisions.show(one)}. Correct one.{more}"
        )


def _refuse_mirrored(kept: pl.DataFrame, rows: pl.DataFrame, decisions: Decisions) -> None:
    """A table with a row for each team, taken for one with a row for each match."""
    mirrored = kept.filter(PLAYED, pl.col("home").n_unique().over(*_MATCH, "score") == 2)
    for sheet, count in mirrored["sheet"].value_counts().sort("sheet").iter_rows():
        if count > max((rows["sheet"] == sheet).sum() / 2, 4):
            decisions.refuse(
                f"{decisions.origins[sheet].name}: {count:,} rows give their match twice, once "
                "from each side. Say so with --column team=HEADER --column opponent=HEADER, "
                "and team_score, opponent_score and location, in place of home and away."
            )


def _filled(kept: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    same = [*_MATCH, "home"]
    hosts = kept.select(same).unique(_MATCH, keep="first")
    hosts = others.select(_MATCH).join(hosts, _MATCH, "left", maintain_order="left")
    others = turned(others, hosts["home"] != others["home"])
    names = [it[5:] for it in kept.columns if it.startswith("home_") and it != "home_score"]
    for block in _BLOCKS + [[f"home_{name}", f"away_{name}"] for name in names]:
        if block := [column for column in block if column in kept]:
            blank = pl.all_horizontal(pl.col(block).is_null())
            donors = others.filter(~blank).unique(same, keep="first").select(*same, *block)
            given = kept.select(same).join(donors, same, "left", maintain_order="left")
            lacks = pl.when(blank)
            kept = kept.with_columns(lacks.then(given[it]).otherwise(it).alias(it) for it in block)
    flags = others.group_by(_MATCH).agg(
        pl.col("listed", "neutral").any(), pl.col("status").filter(status="postponed").first()
    )
    given = kept.select(_MATCH).join(flags, _MATCH, "left", maintain_order="left")
    return kept.with_columns(
        *(pl.col(it) | given[it].fill_null(False) for it in ("listed", "neutral")),
        pl.col("status").fill_null(pl.when(~PLAYED).then(given["status"])),
    )
