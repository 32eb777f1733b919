"""The markets of each row. All of its odds on one market come from one bookmaker."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches.names import facts
from formbook.matches.reading.cells.lines import read_line, read_spread
from formbook.matches.reading.cells.prices import read_prices
from formbook.matches.results import CLOSING_ODDS, LINES, ODDS, SPREAD_ODDS, TOTALS_ODDS
from formbook.tables.table import Origin, Table


class _Book(NamedTuple):
    """The columns of one bookmaker's prices on one market."""

    prices: list[str]
    prefix: str = ""
    """Empty for formbook's own columns."""
    handicap: str = ""
    """The column with the goals that the home team gets at these prices."""


_PREFIXES = facts("columns")["bookmakers"]
_OUTDATED = _PREFIXES["outdated"]
_MARKETS = {
    "odds": [_Book(ODDS), *(_Book([it + end for end in "HDA"], it) for it in _PREFIXES["odds"])],
    "close": [
        _Book(CLOSING_ODDS),
        *(_Book([it + end for end in "HDA"], it) for it in _PREFIXES["close"]),
    ],
    "total_line": [
        _Book(TOTALS_ODDS),
        *(_Book([f"{it}>2.5", f"{it}<2.5"], it) for it in _PREFIXES["totals"]),
    ],
    "spread": [
        _Book(SPREAD_ODDS),
        *(_Book([f"{it}AHH", f"{it}AHA"], it, line) for it, line in _PREFIXES["handicaps"]),
    ],
}
"""For each market, the books that may hold it, best first. The first is also the output's."""
_USUAL_TOTAL = 2.5
_LARGEST_HANDICAP = 10

PRICE_COLUMNS = [it for books in _MARKETS.values() for book in books for it in book.prices]
HANDICAP_COLUMNS = [line for _, line in _PREFIXES["handicaps"]]
"""These are read as text, since a quarter of a goal may be written "-0.5,-1"."""
EARLY_LINES = [f"early_{it}" for it in chain(*LINES)]
"""As `Results.early_lines` has them."""
MARKET_BLOCKS = [
    [*ODDS, "odds_source"],
    [*CLOSING_ODDS, "close_source"],
    *([*market, *(f"early_{it}" for it in market)] for market in LINES),
]
"""The columns of a typed row that belong together."""


def read_odds(table: Table, date: pl.Series) -> list[pl.Series]:
    """The odds, their sources and lines, and `bad_odds`: whether a row had some that cannot be."""
    bookmakers = _Bookmakers(table, date)
    columns = [*bookmakers.on_result("odds"), *bookmakers.on_result("close")]
    lines = {"total_line": read_line(table, "total_line"), "spread": read_spread(table)}
    for market, given in lines.items():
        columns += bookmakers.on_line(market, given.alias(market))
    return [*columns, pl.Series("bad_odds", bookmakers.bad)]


class _Bookmakers:
    """Chooses among the books of a table, and notes the rows with `bad` prices."""

    def __init__(self, table: Table, date: pl.Series) -> None:
        self._table = table
        self._late = (date >= _OUTDATED["since"]).fill_null(False).to_numpy()
        self._handicaps = {it: read_line(table, it).to_numpy() for it in HANDICAP_COLUMNS}
        self.bad = np.zeros(len(table), bool)

    def on_result(self, market: str) -> list[pl.Series]:
        if not (books := self._books(market)):
            return []
        prices, source = self._choose(market, books)
        names = [it.prices[0] + ("/D/A" if it.prefix else "/draw/away") for it in books]
        return [*prices, pl.Series(f"{market}_source", [*names, None]).gather(source)]

    def on_line(self, market: str, given: pl.Series) -> list[pl.Series]:
        """The line and its prices and, where those are the closing ones, their early twins."""
        books = self._books(market)
        if not books and not given.count():
            return []
        prices, source = self._choose(market, books)
        line = self._line(books, source, given.to_numpy())
        columns = [pl.Series(market, line, nan_to_null=True), *prices]
        is_named = np.array([bool(it.prefix) for it in books] + [False])[source]
        closing = np.array([it.prefix in _PREFIXES["closing"] for it in books] + [False])[source]
        closing |= ~is_named & self._table.of_sheets(lambda it: _is_closing(it, market)).to_numpy()
        if closing.any():
            books = [it for it in books if it.prefix not in ("", *_PREFIXES["closing"])]
            prices, source = self._choose(market, books, closing)
            line = self._line(books, source, np.full_like(line, np.nan))
            early = pl.Series(market, line).set(pl.Series(~closing), None)
            columns += [it.alias(f"early_{it.name}") for it in (early, *prices)]
        return columns

    def _books(self, market: str) -> list[_Book]:
        table = self._table
        return [it for it in _MARKETS[market] if it.prices[0] in table and it.prices[-1] in table]

    def _choose(
        self, market: str, books: Sequence[_Book], among: np.ndarray | bool = True
    ) -> tuple[list[pl.Series], np.ndarray]:
        """Each row's prices, and the number of their book, which is `len(books)` for none."""
        table, names = self._table, _MARKETS[market][0].prices
        chosen = np.full((len(names), len(table)), np.nan, np.float32)
        source = np.full(len(table), len(books), np.uint8)
        outdated = [number for number, it in enumerate(books) if it.prefix in _OUTDATED["prefixes"]]
        turns = [(it, ~self._late if it in outdated else True) for it in range(len(books))]
        for number, allowed in turns + [(it, self._late) for it in outdated]:
            book = books[number]
            wanted = (source == len(books)) & among & allowed
            if book.handicap:
                wanted &= np.abs(self._handicaps[book.handicap]) < _LARGEST_HANDICAP
            if wanted.any():
                wanted &= table.cells(book.prices[0]).is_not_null().to_numpy()
            if not wanted.any():
                continue
            own = table.only(book.prices).filter(pl.Series(wanted))
            prices, usable, bad = read_prices(own, book.prices, not book.prefix and len(names) == 3)
            self.bad[wanted] |= bad
            wanted[wanted] = usable
            source[wanted] = number
            for outcome, values in zip(chosen, prices, strict=True):
                outcome[wanted] = values[usable]
        return [pl.Series(*it, nan_to_null=True) for it in zip(names, chosen, strict=True)], source

    def _line(self, books: Sequence[_Book], source: np.ndarray, given: np.ndarray) -> np.ndarray:
        """The line that goes with each row's prices."""
        line = given.copy()
        for number, book in enumerate(books):
            own = source == number
            if book.handicap:
                line[own] = 0 - self._handicaps[book.handicap][own]
            elif book.prefix:
                line[own] = _USUAL_TOTAL
            elif book.prices == TOTALS_ODDS:
                lined = self._table.of_sheets(lambda it: "total_line" in it.header.positions)
                line[own & ~lined.to_numpy()] = _USUAL_TOTAL
        return line


def _is_closing(origin: Origin, market: str) -> bool:
    """Whether a header of the market's own columns says so, as "Home Line Close" does."""
    columns = [market, *_MARKETS[market][0].prices] + ["handicap"] * (market == "spread")
    own = origin.header.positions.keys() & columns
    return any("clos" in origin.header.spelling(it).casefold() for it in own)
