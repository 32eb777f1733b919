"""Big boards and grade sheets, as one score a prospect, and short lists as an order."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from formbook.draft.positions import BY_CODE, POSITIONS
from formbook.draft.reading.people import LIKELY, find, people, read_sheet
from formbook.draft.reading.tables import Tables
from formbook.messages import InputError, counted, notice, some
from formbook.tables.headers import Layout
from formbook.tables.numbers import integers, numbers
from formbook.tables.sources import Source, find_sources
from formbook.tables.table import Table

# These are all the columns that are read. `pick`, `overall`, `round` and `draft_grade` may have
# been filled in after the draft.
LAYOUT = Layout(
    "scouting sheet",
    {
        "name": ["player name", "player", "full name", "prospect"],
        "position": ["pos", "pos abbr"],
        "school": ["college", "university", "college name"],
        "draft_year": ["year", "draft class", "season"],
        "ovr_rk": ["overall rank", "ovr rank", "big board rank", "consensus rank", "rank"],
        "rk": ["ranking", "#"],
        "grade": ["scout grade", "prospect grade", "rating", "score"],
        "pos_rk": ["position rank", "pos rank"],
    },
    required=["name"],
)
_ORDERS = {"ovr_rk": 1, "grade": -1, "rk": 1, "pos_rk": 1}
"""The first of these that a sheet has is its order. `Rk` is often only the row's number."""
_PLACES = pl.col("position").replace_strict({code: it.invited for code, it in BY_CODE.items()})
_HEAD = 0.03  # added to each share, or the very first names would tower over the next
_BOARD = 25  # names, from which on a sheet is taken to rank the top of its class
_IN_CLASS = ("draft_year", "position")


def with_scouting(tables: Tables, sheets: Any, year: int) -> Tables:
    """The tables with the sheets' mean score. A sheet that names no year is of `year`."""
    sources = find_sources(sheets)
    if not sources:
        return tables
    prospects = tables.prospects.select("player_id", "name", "school", "pick", *_IN_CLASS)
    each = [_ranked(source, prospects, tables, year) for source in sources]
    scouts = (
        pl.concat(_scores(rows.filter("is_board"), prospects) for rows in each)
        .group_by("player_id", maintain_order=True)
        .agg(pl.col("score").sort().mean().round(9), pl.col("scouted").any())
    )
    short_lists = pl.concat(
        rows.remove("is_board").select("player_id", "order", sheet=number).drop_nulls()
        for number, rows in enumerate(each)
    )
    return replace(
        tables,
        scouts=scouts if len(scouts) else None,
        short_lists=short_lists if len(short_lists) else None,
        files=(*tables.files, *(source.path for source in sources if source.path)),
    )


def _ranked(source: Source, prospects: pl.DataFrame, tables: Tables, year: int) -> pl.DataFrame:
    """The sheet's players at our positions, each with his `order` and any `player_id`."""
    table = read_sheet([source], LAYOUT)
    rows = people(table).with_columns(order=_order(table), draft_year=_years(table, year))
    rows = rows.filter(pl.col("draft_year").is_in(tables.classes))
    rows = rows.unique(["name", "school", *_IN_CLASS, "order"], keep="first", maintain_order=True)
    same = find(rows, prospects, "player_id", LIKELY).join(prospects, on="player_id")
    rows = rows.join(same.select("row", "player_id", "pick", ours="position"), on="row", how="left")
    ranked = (
        rows.drop_nulls("order")
        .with_columns(position=pl.coalesce("ours", "position"), names=pl.len().over("draft_year"))
        .filter(pl.col("position").is_in(POSITIONS).fill_null(True))
    )
    if not ranked["player_id"].count():
        raise InputError(
            f"{source.name} ranks none of the prospects. Check its year: a sheet with no year "
            f"column is taken for the class of {year}."
        )
    _tell_unmatched(
        source, ranked.sort(-pl.col("draft_year"), "order"), ranked["player_id"].count()
    )
    ranked = ranked.drop_nulls("position")
    _refuse_draft_order(source, ranked)
    _refuse_upside_down(source, ranked, tables.college_seasons)
    ranked = ranked.with_columns(is_board=_is_board(), order=_across_positions())
    if years := sorted(set(ranked.remove("is_board")["draft_year"])):
        notice(
            f"{source.name} ranks too little of the class of {some(map(str, years))} to tell where "
            "its players stand in it. So it only reorders them among themselves, at each position."
        )
    return ranked


def _is_board() -> pl.Expr:
    """Whether the sheet ranks a class from the top. A few names, or late ranks, could be anyone."""
    names, places = pl.col("names"), _PLACES.filter(pl.col("position").is_first_distinct()).sum()
    is_long = (names >= _BOARD) | (2 * pl.len() >= places)
    from_the_top = pl.col("order").min() <= pl.max_horizontal(names, _BOARD)
    return (is_long & from_the_top).over("draft_year")


def _across_positions() -> pl.Expr:
    """Where ranks begin again at each position, the 5th of 15 QBs is as the 15th of 45 WRs."""
    order = pl.col("order")
    begin_again = pl.col("position").filter(order == 1).n_unique().over("draft_year") > 1
    return pl.when(begin_again).then((order - 0.5) / _PLACES).otherwise(order)


def _order(table: Table) -> pl.Series:
    """Lower is better. A rank or grade of 0 is none."""
    for column, sign in _ORDERS.items():
        if column in table:
            unranked = table.text(column).str.to_uppercase().is_in(["NR", "UR", "UNRANKED"])
            values = numbers(table.blanked(column, unranked.fill_null(False)), column, small=True)
            if (values != 0).any():
                return sign * values.replace(0, None)
    raise InputError(
        f"{table.origins[0].name}: a scouting sheet needs a column of numbers headed Rank "
        "(1 is best) or Grade (higher is better)."
    )


def _years(table: Table, year: int) -> pl.Series | pl.Expr:
    if "draft_year" not in table:
        return pl.lit(year, pl.Int32)
    years = integers(table, "draft_year", 1900, 2200)
    table.refuse(years.is_null(), "is blank. Fill it in, or remove the row.", "draft_year")
    return years


def _scores(ranked: pl.DataFrame, prospects: pl.DataFrame) -> pl.DataFrame:
    """For every prospect of the classes and positions that a big board ranks.

    The score is the log of his rank among our positions, as a share of their places at a combine.
    It is near 0 for a usual invitee and spreads by about 1, whatever the board's length.
    Only the order within a class counts, since grades change their scale between years.
    """
    c = pl.col
    classes = (
        ranked.group_by(_IN_CLASS)
        .agg(listed=pl.len())
        .with_columns(places=_PLACES)
        .with_columns(c("listed", "places").sum().over("draft_year"))
    )
    ranks = ranked.select("player_id", rank=c("order").rank().over("draft_year"))
    below_the_list = (c("listed") + 1 + pl.max_horizontal(c("listed") + 1, "places")) / 2
    usual = np.log(np.linspace(0.005, 0.995, 100) + _HEAD)
    log_share = (c("rank").fill_null(below_the_list) / c("places") + _HEAD).log()
    return (
        prospects.join(classes, on=_IN_CLASS, maintain_order="left")
        .join(ranks, on="player_id", how="left", maintain_order="left")
        .select(
            "player_id",
            score=(usual.mean() - log_share) / usual.std(),
            scouted=c("rank").is_not_null(),
        )
    )


def _tell_unmatched(source: Source, ranked: pl.DataFrame, matched: int) -> None:
    lost = ranked.filter(pl.col("player_id").is_null())
    if len(lost):
        who = some((f"{name} ({year})" for name, year in lost["name", "draft_year"].rows()), 25)
        notice(
            f"{source.name}: matched {counted(matched, 'player')}. Not among the prospects, or "
            f"not told apart from a namesake: {who}."
        )


def _refuse_draft_order(source: Source, ranked: pl.DataFrame) -> None:
    classes = (
        ranked.drop_nulls("pick")
        .group_by("draft_year")
        .agg(pl.len(), agreement=pl.corr("order", "pick", method="spearman").fill_nan(0))
    )
    for year, _, agreement in classes.filter(pl.col("len") >= 20).sort("draft_year").rows():
        if agreement > 0.99:
            raise InputError(
                f"{source.name}: its order for {year} is that of the draft itself, so it was made "
                "afterwards. Give a sheet from before the draft, or use --after-draft."
            )


def _refuse_upside_down(source: Source, ranked: pl.DataFrame, college: pl.DataFrame) -> None:
    """A round grade, in which 1 is best, would otherwise turn the board over."""
    yards = pl.sum_horizontal("passing_yards", "rushing_yards", "receiving_yards")
    both = ranked.join(college.group_by("player_id").agg(yards=yards.max()), on="player_id")
    places = both.select((pl.col("order", "yards").rank() / (pl.len() + 1)).over(_IN_CLASS))
    agreement = places.select(pl.corr("order", "yards").fill_nan(0).fill_null(0)).item()
    if agreement * len(both) ** 0.5 > 3:
        raise InputError(
            f"{source.name} puts the least productive players first. Head its column Rank if low "
            "numbers are best, and Grade if high ones are."
        )
