"""Tables of winners and losers, and tables with a row for each team, as home and away."""

import re
from collections import Counter

import polars as pl

from formbook.matches.names import facts
from formbook.matches.reading.cells.layouts import MARKS, publisher
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.sides import turned
from formbook.matches.results import MATCH
from formbook.messages import counted
from formbook.tables.table import Table

_AT = {"home": 1, "away": -1, "neutral": 0}
_PLACES = {word: _AT[at] for at, words in facts("columns")["locations"].items() for word in words}


def as_home_and_away(rows: pl.DataFrame, table: Table, decisions: Decisions) -> pl.DataFrame:
    """`rows` are the table's, with the first-named side as `home`, wherever it played."""
    if not any(origin.header.shape for origin in table.origins):
        return rows
    rows = rows.with_columns(at=_locations(table).set(rows["neutral"], 0))
    by_winner = table.of_sheets(lambda it: it.header.shape == "winner")
    by_team = table.of_sheets(lambda it: it.header.shape == "team")
    lost = by_winner & (rows["home_score"] < rows["away_score"])
    table.refuse(lost, "the winner has the lower score. Correct the names or the scores.")
    parts = [_alphabetical(rows.filter(by_winner))]
    if by_team.any():
        parts.append(_folded(_with_full_names(rows.filter(by_team), decisions), table))
    shaped = pl.concat(parts, how="diagonal")
    if unplaced := shaped["at"].null_count():
        decisions.record(f"{counted(unplaced, 'match')} with no side at home: taken as neutral.")
    shaped = turned(shaped, shaped["at"] < 0).with_columns(neutral=pl.col("at").fill_null(0) == 0)
    return pl.concat([rows.filter(~by_winner, ~by_team), shaped], how="diagonal").drop("at")


def with_other_halves(table: Table) -> Table:
    """Where a row names no opponent, it takes the name and score of the other row of its match."""
    if not any(publisher(origin).get("half_rows") for origin in table.origins):
        return table
    halved = table.of_sheets(lambda it: publisher(it).get("half_rows", False))
    match = ["_sheet", "away"]
    unpaired = table.frame.select(halved & (pl.len().over(match) != 2)).to_series()
    table.refuse(unpaired, "needs one row for each of its two teams.", "away")
    other = {"away": "home", "away_score": "home_score"}
    frame = table.frame.with_columns(
        pl.when(halved).then(pl.col(own).reverse().over(match)).otherwise(table.cells(it)).alias(it)
        for it, own in other.items()
    )
    origins = list(table.origins)
    for sheet, origin in enumerate(origins):
        if publisher(origin).get("half_rows"):
            places = origin.header.positions
            places = places | {it: places[own] for it, own in other.items()}
            origins[sheet] = origin._replace(
                header=origin.header._replace(positions=places, shape="team")
            )
    return Table(frame, tuple(origins))


def _locations(table: Table) -> pl.Series:
    """Where the first-named side played, as in `_AT`; null if the table does not say."""
    at = table.convert("location", _place, pl.Int8)
    if "location" in table:  # which may name the side at home
        host = table.text("location")
        at = at.set(host.eq_missing(table.text("home")), 1)
        at = at.set(host.eq_missing(table.text("away")), -1)
    for column in filter(table.__contains__, ("location", *MARKS)):
        # In a column that marks away matches with @, a blank is a home match.
        marks = pl.DataFrame([table.frame["_sheet"], table.text(column).alias("mark")])
        mark = pl.col("mark")
        place = mark.fill_null("").replace_strict({"@": -1, "N": 0, "": 1}, default=None)
        marked = pl.when((mark == "@").any().over("_sheet")).then(place.cast(pl.Int8))
        at = at.fill_null(marks.select(marked).to_series())
    return at


def _place(text: str) -> int | None:
    between = re.fullmatch(r"\w+ (@|vs\.?) \w+", text)
    return _PLACES.get(between[1] if between else text.casefold())


def _alphabetical(rows: pl.DataFrame) -> pl.DataFrame:
    """The sides in an order that owes nothing to the result."""
    return turned(rows, rows["home"] > rows["away"])


def _with_full_names(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """A club may have one name as the team and another as the opponent, as FBref's logs do."""
    teams, opponents = set(rows["home"].unique()), set(rows["away"].unique())
    short = rows.filter(pl.col("away").is_in(list(opponents - teams)))
    full = rows.filter(pl.col("home").is_in(list(teams - opponents)))
    mirrored = short.join(
        full,
        left_on=["date", "home", "home_score", "away_score"],
        right_on=["date", "away", "away_score", "home_score"],
    )
    matches = Counter(short["away"])
    votes = Counter(mirrored.select("away", "home_right").sort("away", "home_right").rows())
    names = {old: new for (old, new), count in votes.items() if 3 * count > matches[old]}
    for old, new in names.items():
        decisions.record(f"One team: {new} is {old} as an opponent.")
    return rows.with_columns(pl.col("away").replace(names))


def _folded(rows: pl.DataFrame, table: Table) -> pl.DataFrame:
    """One row for a match that both teams list, with what either says of it."""
    rows = _alphabetical(rows.with_columns(teller="home"))
    rows = rows.sort("home_score", "away_score", "teller", nulls_last=True, maintain_order=True)
    # Two teams may meet twice in a day.
    rows = rows.with_columns(meeting=pl.int_range(pl.len()).over(*MATCH, "sheet", "teller"))
    match = [*MATCH, "meeting"]
    differ = (pl.col(it).min() != pl.col(it).max() for it in ("home_score", "away_score"))
    at_odds = rows.filter(pl.any_horizontal(differ).over(match))
    if len(at_odds):
        places = pl.struct(_sheet="sheet", _row="row")
        faulty = pl.struct("_sheet", "_row").is_in(at_odds.select(places).to_series().implode())
        cause = "the two teams' rows give this match different scores. Correct one."
        table.refuse(table.frame.select(faulty).to_series(), cause)
    known = pl.exclude("at", "teller").first(ignore_nulls=True)
    folded = rows.group_by(match).agg(known, pl.col("at").mean().sign().cast(pl.Int8))
    return folded.drop("meeting").sort("sheet", "row")
