"""A match that was moved, and stands at its old date as well as its new one."""

import polars as pl

from formbook.matches.reading.cells.scores import CALLED_OFF
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.ordering import by_date
from formbook.matches.results import PLAYED


def drop_replayed(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Without the unplayed rows whose match stands again at another date. Needs the seasons."""
    if not rows["home_score"].has_nulls():
        return rows
    season = ["league", "season"]
    meeting = [*season, "home", "away"]
    date = pl.col("date")
    passed = (date <= pl.when(PLAYED).then(date).max().over("league")).fill_null(False)
    own = rows.select(*meeting, "date", "status", "home_score", "sheet", "listed").with_row_index()
    own = own.with_columns(stale=~PLAYED & (CALLED_OFF | passed)).filter(
        (~PLAYED).any().over(season)
    )
    own = own.with_columns(
        times=pl.len().over(meeting), start=date.min().over("sheet"), end=date.max().over("sheet")
    )
    usual = pl.col("times").filter(pl.struct("home", "away").is_first_distinct()).median().ceil()
    own = own.with_columns(usual=usual.over(season)).filter(pl.col("times") > pl.col("usual"))
    # Results first, then the newest word on a fixture.
    own = own.sort(
        [~PLAYED, pl.col("stale"), ~pl.col("listed"), date], descending=[False, False, False, True]
    )
    overlap = (pl.col("start").max() <= pl.col("end").min()) | pl.col("listed").any()
    redated = ((pl.col("sheet").n_unique() > 1) & overlap & ~PLAYED.any()).over(meeting)
    twice = (pl.len().over(*meeting, "date") > 1) & ~PLAYED
    spare = pl.int_range(pl.len()).over(meeting) >= pl.col("usual")
    gone = pl.repeat(False, len(rows), eager=True).scatter(
        own.filter(spare & ~pl.col("listed") & (pl.col("stale") | redated | twice))["index"], True
    )
    what = "unplayed, of a match that stands again in another row: counted once"
    decisions.report(rows.filter(gone), what, aloud=False)
    return rows.filter(~gone)


def drop_relisted(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """A result that stands twice, days apart, in a round robin with room for only one."""
    meeting = ["league", "season", "home", "away"]
    meetings = by_date(rows["home"].hash() ^ rows["away"].hash(1), rows["date"])
    order, near = meetings.order, meetings.within(3) & ~meetings.within(0)
    if not near.any():
        return rows
    own = rows.select(
        *meeting,
        "sheet",
        "row",
        "playoff",
        score=pl.col("home_score") * 1000 + pl.col("away_score"),
    ).with_row_index()
    repeats = own[order[:-1][near]].with_columns(later=order[1:][near])
    later = own[repeats["later"]]
    repeats = repeats.with_columns(
        same=(pl.col("score") == later["score"]) & (pl.col("league") == later["league"])
    )
    # Where teams play series, as in baseball, the same score twice running is only chance.
    repeats = repeats.filter(~pl.col("playoff")).filter(pl.col("same").all().over("league"), "same")
    if repeats.is_empty():
        return rows
    seasons = own.filter(~pl.col("playoff")).join(repeats, meeting[:2], "semi")
    pairings = seasons.group_by(meeting).len("times")
    teams = pl.col("home").append(pl.col("away")).n_unique()
    is_round_robin = pl.len() >= pl.max_horizontal(15, 0.4 * teams * (teams - 1))
    is_spare = (pl.col("times") > pl.col("times").median()) & is_round_robin
    spare = repeats.join(pairings.filter(is_spare.over(meeting[:2])), meeting, "semi")
    if spare.is_empty():
        return rows
    first, second = (rows.row(spare.sort("index")[it][0], named=True) for it in ("index", "later"))
    more = f" So do {len(spare) - 1:,} more." if len(spare) > 1 else ""
    decisions.tell(
        f"{decisions.show(first)} stands again in row {second['row']}, dated {second['date']}, and "
        f"counts once, at that date.{more}"
    )
    return rows.filter(~pl.int_range(pl.len()).is_in(spare["index"].to_list()))
