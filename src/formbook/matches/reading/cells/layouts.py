"""Which header is which column of a results table. The spellings themselves are in `data`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from formbook.matches.names import facts, fold
from formbook.matches.reading.cells.odds import HANDICAP_COLUMNS, PRICE_COLUMNS
from formbook.matches.results import STATISTICS
from formbook.messages import Tell, some
from formbook.tables.headers import Dialect, Layout, Shape
from formbook.tables.table import Origin

MARKS = ["mark1", "mark2", "mark3"]
"""Columns with no header, where Sports-Reference puts `@`, `N` and `OT`."""

_PUBLISHERS = facts("publishers")
_SHAPES = facts("columns")["shapes"]
_PAIR_WORDS = {"home": "home", "away": "away", "white": "home", "black": "away"}
_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+")
_NO_HEADER = re.compile(
    r"(Unnamed: \d+|_duplicated_\d+|\.\.\.\d+)?"
)  # as pandas, Polars and R have it
_USEFUL = {
    "odds": (r"\b(odds?|money ?lines?|cuotas?|quoten?)\d*\b", "odds_home=HEADER, and so on"),
    "xG": (r"\b(np ?)?x ?g|expected goals", "home_xg=HEADER --column away_xg=HEADER"),
    "a league": (
        r"^(?!home|away).*\b(league|liga|competition|division|tournament)\b",
        "league=HEADER",
    ),
}


def publisher(origin: Origin) -> Mapping[str, Any]:
    """The sheet's entry in publishers.toml; empty if it has none."""
    return _PUBLISHERS[origin.header.dialect] if origin.header.dialect else {}


def tell_of_unused(origins: Sequence[Origin], tell: Tell) -> None:
    """Of headers that look like odds, xG or a league, in sheets where no such column was read."""
    for origin in {it.header.cells: it for it in reversed(origins)}.values():
        positions = origin.header.positions
        was_read = {
            "odds": not positions.keys().isdisjoint(PRICE_COLUMNS),
            "xG": "home_xg" in positions,
            "a league": "league" in positions,
        }
        used = {origin.header.spelling(it) for it in positions if it in RESULTS.spellings}
        used.update(publisher(origin).get("unused", ()))
        for what, (pattern, remedy) in _USEFUL.items():
            spare = () if was_read[what] else (it for it in origin.header.cells if it not in used)
            if alike := [repr(it) for it in spare if re.search(pattern, " ".join(_words(it)))]:
                tell(
                    f"{origin.name}: {some(alike, 4)} may hold {what}, and went unused. "
                    f"If so, add --column {remedy}."
                )


@lru_cache(maxsize=4096)
def _words(header: str) -> list[str]:
    return fold(_WORD_BREAK.sub(" ", header)).split()


def _extras(headers: Mapping[int, str], shape: str | None) -> dict[str, int]:
    """Marks, and pairs: HomeRest and rest_home are `home_rest`, if there is an `away_rest` too."""
    side_of = _SHAPES[shape]["pair_words"] if shape else _PAIR_WORDS
    pairs: dict[str, dict[str, int]] = {}
    for place, header in headers.items():
        words = _words(header)
        sides = [word for word in words if word in side_of]
        if len(sides) == 1 < len(words):
            name = "_".join(word for word in words if word not in sides)
            pairs.setdefault(name, {}).setdefault(f"{side_of[sides[0]]}_{name}", place)
    unnamed = [place for place, header in headers.items() if place and _NO_HEADER.fullmatch(header)]
    found = {it: place for pair in pairs.values() if len(pair) == 2 for it, place in pair.items()}
    return found | dict(zip(MARKS, unnamed, strict=False))


RESULTS = Layout(
    "results table",
    {column: [] for column in PRICE_COLUMNS + HANDICAP_COLUMNS} | facts("columns")["columns"],
    required=("date", "home", "away"),
    sides=("home", "away"),
    decimals={*STATISTICS, *PRICE_COLUMNS},
    dialects=[
        Dialect(name, entry["signature"], entry.get("columns", {}))
        for name, entry in _PUBLISHERS.items()
    ],
    shapes=[Shape(name, it["stand_ins"], it["columns"]) for name, it in _SHAPES.items()],
    extras=_extras,
)
FIXTURES = replace(RESULTS, what="fixture list", required=("home", "away"))
