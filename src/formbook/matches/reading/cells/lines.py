"""Spreads and totals, however they are written."""

import re

import polars as pl

from formbook.matches.results import SIDES
from formbook.tables.numbers import small_number
from formbook.tables.table import Table

_PICK = ("pk", "pick", "pick'em", "pickem", "even", "ev")  # a line of 0


def read_line(table: Table, column: str) -> pl.Series:
    """A spread or a total. Nothing needs one, so a cell that is no number is only unknown."""

    def parse(text: str) -> float | None:
        # Tidying has made 3½ into 31/2, but with a slash that only such fractions have.
        return 0 if text.casefold() in _PICK else small_number(re.sub(" ?1\u20442", ".5", text))

    if column in table:
        cells = table.cells(column).cast(pl.String)
        plain = cells.cast(pl.Float32, strict=False)
        if (plain.abs() < 1000).sum() == cells.count():
            return plain
    return table.convert(column, parse, pl.Float32)


def read_spread(table: Table) -> pl.Series:
    """As the home team's margin, from that, its handicap, or the favourite's line."""
    spread = read_line(table, "spread")
    if "favourite" in table:
        named = table.text("favourite").str.to_lowercase()
        home, away = (
            (named == side) | (named == table.text(side).str.to_lowercase()) for side in SIDES
        )
        if not (home | away).any():
            home, away = _favoured_by_code(table)
        signed = spread.abs() * (home.cast(pl.Float32) - away.cast(pl.Float32))
        signed = signed.set(((home == away) & (spread != 0)).fill_null(False), None) + 0
        spread = signed.zip_with(named.is_not_null(), spread)
    return spread.fill_null(0 - read_line(table, "handicap"))


def _favoured_by_code(table: Table) -> tuple[pl.Series, pl.Series]:
    """A favourite such as GB is the side in more of the season's matches with that code."""
    rows = pl.DataFrame([table.text(it) for it in ("favourite", "season", "home", "away")])
    sides = rows.unpivot(["home", "away"], index=["favourite", "season"])
    times = sides.select(pl.len().over("favourite", "season", "value")).to_series()
    home, away = times[: len(rows)], times[len(rows) :]
    return home > away, away > home
