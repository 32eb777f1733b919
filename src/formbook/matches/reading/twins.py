"""One league from two sources, which must never be counted twice."""

from collections.abc import Mapping
from typing import Any, NoReturn

import polars as pl

from formbook.matches.names import facts, stem
from formbook.matches.reading.aliases import renamed
from formbook.matches.reading.decisions import Decisions
from formbook.matches.results import PLAYED
from formbook.messages import InputError

_PART = ["sheet", "league"]
_DAYS_COMPARED = 30


def join_twins(rows: pl.DataFrame, decisions: Decisions) -> tuple[pl.DataFrame, dict[str, str]]:
    """Find sheets with the same scores on the same days. Gives the leagues renamed, too.

    With the same teams they are one league, whatever they call it. With other names, refuse.
    """
    names: dict[str, str] = {}
    for one, other in _twin_parts(rows):
        both = [
            rows.filter(PLAYED, sheet=part["sheet"], league=part["league"]).with_columns(
                one=_loosely(rows, "home"), two=_loosely(rows, "away")
            )
            for part in (one, other)
        ]
        score = ["date", "home_score", "away_score"]
        # Where each has just one match of that score on the day, they are the same match.
        lone = [part.filter(pl.len().over(score) == 1) for part in both]
        pairs = lone[0].join(lone[1], score, suffix="_other").sort("date", "row")
        same = [pl.col(side) == pl.col(f"{side}_other") for side in ("one", "two")]
        swapped = pl.col("one") == pl.col("two_other")
        headers = {decisions.origins[part["sheet"]].header.cells for part in (one, other)}
        shared = pairs.select((same[0] | same[1]).any()).item()
        if not shared and len(headers) == 1 and one["league"] != other["league"]:
            continue  # one source's different leagues, as in generated data
        for side, column in zip(same, ("home", "away"), strict=True):
            differing = pairs.filter(~side, ~swapped)
            # A name that differs once is a match that one source dates otherwise.
            mostly = pl.len().over(column, f"{column}_other") * 2 > pl.col("all")
            differing = differing.join(pairs.group_by(column).len("all"), column).filter(mostly)
            if len(differing):
                _refuse(differing.sort("date", "row").row(0, named=True), column, decisions)
        kept, dropped = sorted(names.get(part["league"], part["league"]) for part in (one, other))
        if kept != dropped:
            names = {old: kept if new == dropped else new for old, new in names.items()}
            names[dropped] = kept
            decisions.tell(f"{dropped} has the same matches as {kept}, so they are one league.")
    return renamed(rows, "league", names), names


def _twin_parts(rows: pl.DataFrame) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Pairs of a sheet's leagues whose days mostly have the same scores."""
    if rows["sheet"].min() == rows["sheet"].max():
        return []
    score = (pl.col("home_score") * 1000 + pl.col("away_score")).hash() // 2**20
    days = (
        rows.lazy()
        .filter(PLAYED)
        .group_by(*_PART, "date")
        .agg(scores=score.sum(), matches=pl.len())
        .collect()
    )
    # Any overlap begins with the first days of one of the two.
    early = days.filter(pl.col("date").rank("ordinal").over(_PART) <= _DAYS_COMPARED)
    alike = (
        early.join(days, ["date", "scores"], suffix="_other")
        .filter(pl.col("sheet") != pl.col("sheet_other"))
        .group_by(*_PART, "sheet_other", "league_other")
        .agg(pl.col("matches").sum(), until=pl.col("date").max(), busiest=pl.col("matches").max())
        .filter(pl.col("matches") >= 6)
    )
    if alike.is_empty():
        return []
    ends = days.group_by(sheet_other="sheet", league_other="league").agg(end=pl.col("date").max())
    compared = (
        alike.join(ends, ["sheet_other", "league_other"])
        .join(early.select(*_PART, "date", all="matches"), _PART)
        .filter(pl.col("date") <= pl.col("end"))
        .group_by(*_PART, "sheet_other", "league_other")
        .agg(share=pl.col("matches").first() / pl.col("all").sum())
    )
    found = {
        tuple(sorted([(sheet, league), (other_sheet, other_league)]))
        for sheet, league, other_sheet, other_league, share in compared.iter_rows()
        if share >= 0.5
    }
    return [
        (dict(zip(_PART, one, strict=True)), dict(zip(_PART, other, strict=True)))
        for one, other in sorted(found)
    ]


def _loosely(rows: pl.DataFrame, side: str) -> pl.Expr:
    """A team's name, without the differences that the reader can settle by itself."""
    groups = facts("teams")["renames"] + facts("teams")["moves"]
    usual = {stem(name): stem(group[0]) for group in groups for name in group}
    return pl.col(side).replace({it: usual.get(stem(it), stem(it)) for it in rows[side].unique()})


def _refuse(pair: Mapping[str, Any], column: str, decisions: Decisions) -> NoReturn:
    other = {"sheet": pair["sheet_other"], "row": pair["row_other"]}
    raise InputError(
        f"{decisions.place(pair)} and {decisions.place(other)} are one league under two sets of "
        f"names ({pair[column]!r} and {pair[f'{column}_other']!r}), and would count twice. "
        "Leave one source out, or pair the names in a file given to --aliases."
    )
