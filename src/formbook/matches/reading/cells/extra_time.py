"""What happened after full time: overtime, extra time and penalties."""

import re
from collections.abc import Iterator

import polars as pl

from formbook.matches.reading.cells.layouts import MARKS, publisher
from formbook.matches.reading.cells.scores import WITH_KICKS, has_kicks
from formbook.matches.results import SIDES
from formbook.tables.table import TRUTHS, Table

_IN_WORDS = (*MARKS, "score", "full_time", "notes", "status")
_SOURCES = (
    *_IN_WORDS,
    *(it + what for it in ("", "home_") for what in ("overtime", "after_extra", "penalties")),
    "home_regulation",
)
_OVERTIME = re.compile(
    r"(?<![a-z])(\d?ot\d?|(?-i:SO)|a\.?e\.?t|overtime|extra.time|shootout|win on penalties|n\. ?v)"
    r"(?![a-z])",
    re.I,
)
_PAIR = r"([0-9]{1,3}) ?[-–:x] ?([0-9]{1,3})"
_SHOOT_OUTS = [  # in the cell of the score
    re.compile(r"\((\d\d?)\) ?\d+\D+\d+ ?\((\d\d?)\)"),
    re.compile(rf"\d\D+{_PAIR} ?(?:on )?(?:pen|p\b|i\. ?E)", re.I),
    re.compile(rf"\d\D+pens?\b\W*{_PAIR}", re.I),
]
_NOTED_SHOOT_OUT = re.compile(rf"on penalties \({_PAIR}\)")


def add_extra_time(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """With the columns that the table tells of. A cell that says nothing of the kind is unknown."""
    if not any(table.cells(it).count() for it in _SOURCES if it in table) and not has_kicks(table):
        return rows
    found = {"overtime": _overtime(table)}
    for index, side in enumerate(SIDES):
        for what in ("after_extra", "penalties"):
            own = table.convert(f"{side}_{what}", _count, pl.Int16)
            found[f"{side}_{what}"] = own.fill_null(_half(table, what, [re.compile(_PAIR)], index))
        for kicks in _kicks(table, index):
            found[f"{side}_penalties"] = found[f"{side}_penalties"].fill_null(kicks)
    if found["home_penalties"].count():
        untaken = (found["home_penalties"] + found["away_penalties"]).eq_missing(0)
        found |= {it: found[it].set(untaken, None) for it in ("home_penalties", "away_penalties")}
    if not any(column.count() for column in found.values()) and "home_regulation" not in table:
        return rows
    rows = _after_90_minutes(_without_shoot_outs(rows.with_columns(**found)), table)
    return rows.drop(name for name in found if not rows[name].count())


def mark_hidden_shoot_outs(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """`hidden_shoot_out`: a cup tie's 5-4 is likelier 1-1 and 4-3, where publishers add the two."""
    patterns = {it["shoot_outs"] for it in map(publisher, table.origins) if "shoot_outs" in it}
    if not patterns:
        return rows
    is_tie = ~table.text("round").str.contains("|".join(patterns))
    is_tie &= table.of_sheets(lambda it: "shoot_outs" in publisher(it))
    home, away = pl.col("home_score"), pl.col("away_score")
    likely = (pl.min_horizontal(home, away) >= 3) & (home - away).abs().is_between(1, 3)
    return rows.with_columns(hidden_shoot_out=likely & is_tie)


def _kicks(table: Table, index: int) -> Iterator[pl.Series]:
    """One side's penalties, from each column in which they may stand beside something else."""
    for column in filter(table.__contains__, ("score", "full_time")):
        yield _half(table, column, _SHOOT_OUTS, index)
    if "notes" in table:
        yield _half(table, "notes", [_NOTED_SHOOT_OUT], index)
    if has_kicks(table):
        yield table.text(f"{SIDES[index]}_score").str.extract(WITH_KICKS, 2).cast(pl.Int16)


def _without_shoot_outs(rows: pl.DataFrame) -> pl.DataFrame:
    """Some publishers add the penalties to the score, so that 1-1 and 6-5 is 7-6."""
    home, away = (pl.col(f"{side}_score") - pl.col(f"{side}_penalties") for side in SIDES)
    added = pl.when((home == away) & (home >= 0), pl.col("home_score") != pl.col("away_score"))
    return rows.with_columns(
        added.then(home).otherwise(f"{it}_score").alias(f"{it}_score") for it in SIDES
    )


def _after_90_minutes(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Where the table gives the score in regulation apart, that is the score."""
    for side in SIDES:
        regulation = table.convert(f"{side}_regulation", _count, pl.Int16)
        extra = table.convert(f"{side}_extra_time", _count, pl.Int16)
        given = pl.when(regulation.is_not_null() & rows["home_score"].is_not_null())
        rows = rows.with_columns(
            given.then(regulation).otherwise(f"{side}_score").alias(f"{side}_score"),
            pl.col(f"{side}_after_extra").fill_null(given.then(regulation + extra)),
            overtime=given.then(False).otherwise("overtime"),
        )
    return rows


def _overtime(table: Table) -> pl.Series:
    """Null in sheets that never tell of it."""
    home, away = (table.convert(f"{side}_overtime", _count, pl.Int16) for side in SIDES)
    overtime = table.convert("overtime", _is_overtime, pl.Boolean).fill_null(home + away > 0)
    for column in filter(table.__contains__, _IN_WORDS):
        said = table.convert(column, lambda text: bool(_OVERTIME.search(text)) or None, pl.Boolean)
        overtime = overtime.fill_null(said)
    if not overtime.count():
        return overtime
    told = pl.when(pl.col("overtime").count().over("_sheet") > 0)
    sheets = pl.DataFrame([table.frame["_sheet"], overtime])
    return sheets.select(told.then(pl.col("overtime").fill_null(False))).to_series()


def _count(text: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"([0-9]{1,3})(\.0)?", text)) else None


def _half(table: Table, column: str, patterns: list[re.Pattern[str]], index: int) -> pl.Series:
    """One side's number, from cells in which a pattern finds two."""

    def parse(text: str) -> int | None:
        return next((int(it[index + 1]) for p in patterns if (it := p.search(text))), None)

    return table.convert(column, parse, pl.Int16)


def _is_overtime(text: str) -> bool:
    return TRUTHS.get(text.casefold(), bool(_OVERTIME.search(text) or _count(text)))
