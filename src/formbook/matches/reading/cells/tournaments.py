"""Finals tournaments: their names, and who plays at home."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from formbook.matches.names import facts
from formbook.matches.reading.sides import turned
from formbook.matches.results import SIDES
from formbook.tables.table import Table

_OWN_WORD = ("neutral", "hosts")
_ONE_OFF_FINAL = pl.all_horizontal(
    pl.col("league").str.contains(facts("competitions")["neutral_finals"]),
    pl.col("stage").str.contains(r"(?i)(^|, )final$"),
)


def place_tournaments(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Name the league and season of a tournament's file, and put its hosts at home."""
    if "title" in table:
        rows = _named_by_title(rows, table.text("title"))
    leagues = set(rows["league"].unique().drop_nulls())
    for tournament in facts("hosts").values():
        if tournament["league"] in leagues:
            rows = _with_known_hosts(rows, table, tournament)
    if "hosts" in table:
        hosts = pl.lit(table.text("hosts").str.split(", "))
        first, second = rows.select(hosts.list.contains(pl.col(it)).alias(it) for it in SIDES)
        rows = _hosts_at_home(rows, first, second)
    if "stage" in rows:
        rows = rows.with_columns(pl.col("neutral") | _ONE_OFF_FINAL.fill_null(False))
    return rows


def _named_by_title(rows: pl.DataFrame, titles: pl.Series) -> pl.DataFrame:
    for title in titles.unique().drop_nulls():
        name, _, year = title.rpartition(" ")
        if name in facts("hosts") and year.isdigit():
            own = pl.when(titles.eq_missing(title))
            rows = rows.with_columns(
                pl.col("league").fill_null(own.then(pl.lit(facts("hosts")[name]["league"]))),
                pl.col("season").fill_null(own.then(pl.lit(year))),
            )
    return rows


def _with_known_hosts(
    rows: pl.DataFrame, table: Table, tournament: Mapping[str, Any]
) -> pl.DataFrame:
    """For sheets that do not themselves say which matches are neutral."""
    is_silent = table.of_sheets(
        lambda it: not it.header.shape and it.header.positions.keys().isdisjoint(_OWN_WORD)
    )
    years = (
        rows["date"]
        .dt.year()
        .set(~is_silent | rows["league"].ne_missing(tournament["league"]), None)
    )
    in_group = pl.col("group").is_not_null() if "group" in rows else pl.lit(False)
    ground, hosts = pl.lit(table.text("ground")), tournament["hosts"]
    for year in years.unique().drop_nulls():
        cities = hosts.get(str(year - 1 if year in tournament.get("late", ()) else year))
        if cities or "title" in table:
            own = pl.when(years.eq_missing(year))
            first, second = rows.select(
                own.then(_is_at_home(side, cities or {}, ground, in_group)).alias(side)
                for side in SIDES
            )
            rows = _hosts_at_home(rows, first, second)
    return rows


def _hosts_at_home(rows: pl.DataFrame, first: pl.Series, second: pl.Series) -> pl.DataFrame:
    """Given whether each side is a host at home, or null for a row of no tournament."""
    rows = turned(rows, (second & ~first).fill_null(False))
    return rows.with_columns(neutral=(first == second).fill_null(rows["neutral"]))


def _is_at_home(
    side: str, hosts: Mapping[str, list[str]], ground: pl.Expr, in_group: pl.Expr
) -> pl.Expr:
    listed = [city for cities in hosts.values() for city in cities]
    if not listed:
        return pl.col(side).is_in(list(hosts))
    # Where the ground is not given, a co-host is sure to be at home only in its group.
    return pl.any_horizontal(
        (pl.col(side) == host)
        & (ground.str.contains_any(cities or listed) == bool(cities)).fill_null(in_group)
        for host, cities in hosts.items()
    )
