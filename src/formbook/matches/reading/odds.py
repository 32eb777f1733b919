"""Bookmakers' odds, as decimals. All of a row's odds on one market come from one bookmaker."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches.names import facts
from formbook.matches.results import CLOSING_ODDS, ODDS, SPREAD_ODDS, TOTALS_ODDS
from formbook.tables.numbers import numbers
from formbook.tables.table import Table


class Book(NamedTuple):
    """The columns of one bookmaker's prices on one market."""

    prices: list[str]
    prefix: str = ""
    """Empty for formbook's own columns."""
    handicap: str = ""
    """The column with the goals that the home team gets at these prices."""


_PREFIXES = facts("columns")["bookmakers"]
_OUTDATED = _PREFIXES["outdated"]
_MARKETS = {
    "odds": [Book(ODDS), *(Book([it + end for end in "HDA"], it) for it in _PREFIXES["odds"])],
    "close": [
        Book(CLOSING_ODDS),
        *(Book([it + end for end in "HDA"], it) for it in _PREFIXES["close"]),
    ],
    "totals": [
        Book(TOTALS_ODDS),
        *(Book([f"{it}>2.5", f"{it}<2.5"], it) for it in _PREFIXES["totals"]),
    ],
    "spread": [
        Book(SPREAD_ODDS),
        *(Book([f"{it}AHH", f"{it}AHA"], it, line) for it, line in _PREFIXES["handicaps"]),
    ],
}
"""For each market, the books that may hold it, best first. The first is also the output's."""
PRICE_COLUMNS = [it for books in _MARKETS.values() for book in books for it in book.prices]
HANDICAP_COLUMNS = [line for _, line in _PREFIXES["handicaps"]]
"""These are read as text, since a quarter of a goal may be written "-0.5,-1"."""

_FRACTION = r"(?i)^\s*(\d+\s*/\s*[1-9]\d*|ev(s|ens?)?)\s*$"
_PICK = ("pk", "pick", "pick'em", "pickem", "even", "ev")  # a line of 0
_LINES = ("spread", "total_line")
_USUAL_TOTAL = 2.5
_LARGEST_HANDICAP = 10


def read_odds(table: Table, date: pl.Series) -> pl.DataFrame:
    """The odds, their sources and lines, and `bad_odds`: whether a row had some that cannot be."""
    columns = {"spread": _spread(table), "total_line": _line(table, "total_line")}
    bad = np.zeros(len(table), bool)
    late = (date >= _OUTDATED["since"]).fill_null(False).to_numpy()
    handicaps = {it: _line(table, it) for it in HANDICAP_COLUMNS}
    for market, known in _MARKETS.items():
        books = [it for it in known if it.prices[0] in table and it.prices[-1] in table]
        if not books:
            continue
        prices, source = _choose(table, books, handicaps, late, bad)
        for name, values in zip(known[0].prices, prices, strict=True):
            columns[name] = pl.Series(values, nan_to_null=True)
        if market == "spread":
            for number, book in enumerate(books):
                if book.handicap and (own := pl.Series(source == number)).any():
                    line = 0 - handicaps[book.handicap]
                    columns["spread"] = line.zip_with(own, columns["spread"])
        elif market == "totals":
            lined = table.of_sheets(lambda it: "total_line" in it.header.positions).to_numpy()
            named = np.array([bool(it.prefix) for it in books] + [False])[source]
            usual = pl.Series(named | (~lined & (source < len(books))))
            columns["total_line"] = columns["total_line"].set(usual, _USUAL_TOTAL)
        else:
            names = [it.prices[0] + ("/D/A" if it.prefix else "/draw/away") for it in books]
            columns[f"{market}_source"] = pl.Series([*names, None]).gather(source)
    given = {name: it for name, it in columns.items() if name not in _LINES or it.count()}
    return pl.DataFrame(given | {"bad_odds": bad})


def _choose(
    table: Table,
    books: Sequence[Book],
    handicaps: Mapping[str, pl.Series],
    late: np.ndarray,
    bad: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's prices, [outcome, row], and the number of their book. Marks the `bad` rows."""
    chosen = np.full((len(books[0].prices), len(table)), np.nan, np.float32)
    source = np.full(len(table), len(books), np.uint8)
    outdated = [number for number, it in enumerate(books) if it.prefix in _OUTDATED["prefixes"]]
    turns = [(number, ~late if number in outdated else True) for number in range(len(books))]
    for number, allowed in turns + [(number, late) for number in outdated]:
        book = books[number]
        wanted = allowed & (source == len(books))
        if wanted.any():
            wanted &= table.cells(book.prices[0]).is_not_null().to_numpy()
        if book.handicap and wanted.any():
            wanted &= np.abs(handicaps[book.handicap].to_numpy()) < _LARGEST_HANDICAP
        if not wanted.any():
            continue
        own = table.only(book.prices).filter(pl.Series(wanted))
        prices = np.array([_prices(own, column) for column in book.prices], np.float32)
        prices = _decimal(prices, own.frame["_sheet"].to_numpy())
        usable = _is_whole(prices, two_way=not book.prefix and len(prices) == 3)
        too_low = prices <= 1
        prices[too_low] = np.nan
        # No bookmaker's prices add up to far over or under one whole outcome.
        absurd = usable & (np.abs(np.nansum(1 / prices, axis=0) - 1.1) > 0.4)
        bad[wanted] |= too_low.any(axis=0) | absurd
        usable &= ~absurd
        wanted[wanted] = usable
        source[wanted] = number
        for outcome, values in zip(chosen, prices, strict=True):
            outcome[wanted] = values[usable]
    return chosen, source


def _line(table: Table, column: str) -> pl.Series:
    """A spread or a total. Nothing needs one, so a cell that is no number is only unknown."""

    def parse(text: str) -> float | None:
        text = text.casefold().replace(",", ".").replace("½", ".5").replace("−", "-")
        if re.fullmatch(r"[-+]?[0-9]{0,3}\.?[0-9]+", text):
            return float(text)
        return 0 if text in _PICK else None

    return table.convert(column, parse, pl.Float32)


def _spread(table: Table) -> pl.Series:
    """As the home team's margin, from that, its handicap, or the favourite's line."""
    spread = _line(table, "spread")
    if "favourite" in table:
        named = table.text("favourite").str.to_lowercase()
        home, away = (
            (named == side) | (named == table.text(side).str.to_lowercase())
            for side in ("home", "away")
        )
        if not (home | away).any():
            home, away = _favoured_by_code(table)
        signed = spread.abs() * (home.cast(pl.Float32) - away.cast(pl.Float32))
        signed = signed.set(((home == away) & (spread != 0)).fill_null(False), None) + 0
        spread = signed.zip_with(named.is_not_null(), spread)
    return spread.fill_null(0 - _line(table, "handicap"))


def _favoured_by_code(table: Table) -> tuple[pl.Series, pl.Series]:
    """A favourite such as GB is the side in more of the season's matches with that code."""
    rows = pl.DataFrame([table.text(it) for it in ("favourite", "season", "home", "away")])
    sides = rows.unpivot(["home", "away"], index=["favourite", "season"])
    times = sides.select(pl.len().over("favourite", "season", "value")).to_series()
    home, away = times[: len(rows)], times[len(rows) :]
    return home > away, away > home


def _prices(table: Table, column: str) -> np.ndarray:
    cells = table.cells(column)
    if cells.dtype.is_float() and not (np.abs(prices := cells.to_numpy()) > 1e6).any():
        return prices
    if cells.dtype == pl.String and len(fractions := cells.filter(cells.str.contains(_FRACTION))):
        cells = cells.replace({text: _from_fraction(text) for text in fractions.unique()})
        table = table.with_cells(cells)
    return numbers(table, column, -1e6, 1e6, small=True).to_numpy()


def _from_fraction(text: str) -> str:
    won, staked = map(float, re.findall(r"\d+", text) or (1, 1))
    return str(1 + won / staked)


def _decimal(prices: np.ndarray, sheet: np.ndarray) -> np.ndarray:
    """A row is American if every price in it is 100 or more from zero, as decimals never are."""
    american = ~(np.abs(prices) < 100).any(axis=0)
    if not american.any():
        return prices
    # Among moneylines, -1.200 and 1,100 have a thousands mark, which was taken for a decimal one.
    usual = (2 * np.bincount(sheet, american) > np.bincount(sheet))[sheet]
    marked = usual & (prices < 0).any(axis=0) & (np.abs(prices) >= 1) & (np.abs(prices) < 100)
    prices[marked] = np.round(prices[marked] * 1000)
    american = ~(np.abs(prices) < 100).any(axis=0)
    lines = prices[:, american]
    prices[:, american] = 1 + np.where(lines > 0, lines / 100, -100 / lines)
    return prices


def _is_whole(prices: np.ndarray, two_way: bool) -> np.ndarray:
    whole = np.asarray((prices > 1).all(axis=0))
    if two_way:
        # With no price for the draw, the other two must cover nearly every outcome.
        home, away = np.maximum(prices[[0, -1]], 1)
        whole |= ~(prices[1] > 1) & (home > 1) & (away > 1) & (1 / home + 1 / away > 0.95)
    return whole
