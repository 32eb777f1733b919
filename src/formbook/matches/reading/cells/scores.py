"""Scores, in two cells or one, and the words and winners that stand in for them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from formbook.matches.names import facts
from formbook.matches.reading.cells.layouts import publisher
from formbook.matches.results import SIDES
from formbook.messages import InputError, Tell
from formbook.tables.headers import header_key
from formbook.tables.numbers import integers
from formbook.tables.table import BLANKS, Origin, Table

MAX_SCORE = 999
CALLED_OFF = pl.col("status").is_in(["postponed", "abandoned"]).fill_null(False)
WITH_KICKS = r"^([0-9]{1,3}) ?\(([0-9]{1,2})\)$"
"""One side's goals and then its penalties, as FBref's logs have them."""

_STATES = {word: state for state, words in facts("columns")["status"].items() for word in words}
_STATUS = pl.Enum(list(facts("columns")["status"]))
_UNFINISHED = dict.fromkeys(["false", "False", "FALSE", "0"], "unplayed")
_OUTCOMES = {"home": 1, "draw": 0, "away": -1}
_LEADS = {
    it: _OUTCOMES[name] for name, words in facts("columns")["outcomes"].items() for it in words
}
# Shoot-outs and half-time scores stand in brackets, or after the score with a word.
_SCORE = re.compile(
    r"(?:'|\(\d+\) ?|(?P<letter>[wldt]),? ?)?(?P<home>[0-9]{1,3}) ?[-–—−:x] ?(?P<away>[0-9]{1,3})"
    r"(?P<remark>(?:,? ?[(\[*]|,? ?\d?[a-z]{2}| [a-z]\.).*)?"
)
_HALVES = ["0.5", ".5", "0,5", "1/2", "½", "1\u20442"]
_DRAWN_GAME = re.compile(r"({0}) ?[-–:] ?({0})".format("|".join(map(re.escape, _HALVES))))
_POINTS = {"1": 1, "1.0": 1, "0": -1, "0.0": -1} | dict.fromkeys(_HALVES, 0)
_SETS = r"\d-\d+(\(\d+\))?,? +\[?\d+-\d"
_SCORE_HEADER = re.compile(
    r"^(?!.*(ht|half|proj|pred|exp|scorer)).*(score|goal|points|pts|gol[eso]|placar|tore)",
    re.I,
)
_COUNT_HEADER = re.compile("score|goals|runs", re.I)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+-[a-z]{3}|[a-z]{3}-\d+|\d+/\d+/\d+|\d+:\d\d:\d\d.*")
_SCORE_COLUMNS = ("home_score", "away_score", "score", "full_time")


class _Cell(NamedTuple):
    home: int | None = None
    away: int | None = None
    status: str | None = None


def read_scores(table: Table, wanted: bool = True) -> pl.DataFrame:
    """Both scores (none for an unfinished match), `status`, and where other cells disagree.

    A table that gives only the winner has 1-0 for a win and 1-1 for a draw.
    """
    status = table.convert("status", _state, _STATUS)
    if "finished" in table:
        status = status.fill_null(table.convert("finished", _UNFINISHED.get, _STATUS))
    home, away = (pl.Series([], dtype=pl.Int32).clear(len(table)),) * 2
    lead = _lead(table)
    if wanted:
        for origin in table.origins:
            _refuse_unknown_headers(origin)
        home, away, said = _in_two_cells(table)
        status = status.fill_null(said)
        for column in filter(table.__contains__, ("full_time", "score")):
            # Beside two columns of scores, a "result" is a letter or a margin.
            paired = table.of_sheets(lambda it: "home_score" in it.header.positions)
            first, second, said = _in_one_cell(table.blanked(column, paired), column)
            home, away = home.fill_null(first), away.fill_null(second)
            status = status.fill_null(said)
        if any(map(_has_no_scores, table.origins)):
            lead = lead.set(table.of_sheets(lambda it: it.header.shape == "winner"), 1)
            first, second = _from_lead(lead.set(~table.of_sheets(_has_no_scores), None))
            home, away = home.fill_null(first), away.fill_null(second)
    scores = pl.DataFrame({"home_score": home, "away_score": away, "status": status})
    if status.count() or "notes" in table:
        scores = _finished(scores, table)
    return scores.with_columns(
        contradicted=((home - away).sign() != lead).fill_null(False),
        half_scored=home.is_null() & table.convert("full_time", _is_score, pl.Boolean) & wanted,
    )


def read_assumed(table: Table) -> pl.DataFrame:
    """For a fixture list, whose scores are no results but what-ifs: `home_assumed` and away."""
    scores = read_scores(table, "home_score" in table or "score" in table)
    assumed = {f"{side}_assumed": f"{side}_score" for side in SIDES}
    return scores.with_columns(**assumed, **dict.fromkeys(assumed.values(), pl.lit(None, pl.Int32)))


def tell_of_bare_winners(origins: Iterable[Origin], tell: Tell) -> None:
    """The scores may be there under headers that formbook does not know."""
    for origin in origins:
        header = origin.header
        unread = header.shape == "winner" and any(map(_COUNT_HEADER.search, header.cells))
        if _has_no_scores(origin) and ("outcome" in header.positions or unread):
            first, second = ("winner", "loser") if unread else ("home", "away")
            tell(
                f"{origin.name} gives winners and no scores: a win is taken as 1-0, and a draw as "
                f"1-1. If it has scores, add --column {first}_score=HEADER --column "
                f"{second}_score=HEADER."
            )
            return


def has_kicks(table: Table) -> bool:
    """Whether any score cell may be `WITH_KICKS`."""
    cells = table.cells("home_score")
    return cells.dtype == pl.String and cells.str.ends_with(")").any()


def _finished(scores: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Without the scores of matches that were not played out."""
    status, total = pl.col("status"), pl.col("home_score") + pl.col("away_score")
    noted = pl.lit(table.convert("notes", _noted_state, _STATUS))
    # A note may be about an earlier date, and a postponed match with a score was played later.
    noted = pl.when(total.is_null() | (noted == "awarded")).then(noted)
    replayed = ((status == "postponed") & (total > 0)).fill_null(False)
    walkover = table.of_sheets(lambda it: it.header.shape == "winner") & (status == "awarded")
    scores = scores.with_columns(
        status=pl.when(walkover)
        .then(pl.lit("cancelled", _STATUS))
        .when(~replayed)
        .then(status.fill_null(noted))
    )
    finished = pl.when(status.is_null() | (status == "awarded"))
    return scores.with_columns(finished.then("home_score"), finished.then("away_score"))


def _has_no_scores(origin: Origin) -> bool:
    return origin.header.positions.keys().isdisjoint(_SCORE_COLUMNS)


def _refuse_unknown_headers(origin: Origin) -> None:
    name, _, header = origin
    stand_ins = facts("columns")["shapes"].get(header.shape, {}).get("stand_ins", {})
    called = {column: stand_in for stand_in, column in stand_ins.items()}
    missing = [called.get(it, it) for it in _SCORE_COLUMNS[:2] if it not in header.positions]
    advice = " ".join(f"--column {column}=HEADER" for column in missing)
    if len(missing) == 1:
        raise InputError(
            f"{name}, row {header.row}: only one team's score has a column. "
            f"Name the other with {advice}. The headers are {header.listing()}."
        )
    is_meant = publisher(origin).get("columns", {}).get("home_score") == []
    if _has_no_scores(origin) and header.shape != "winner" and not is_meant:
        # Results taken for fixtures would be lost without a word.
        for cell in filter(_SCORE_HEADER.search, header.cells):
            raise InputError(
                f"{name}, row {header.row}: {cell!r} may hold scores. Say so with {advice}, "
                f"or score=HEADER. The headers are {header.listing()}."
            )


def _state(text: str) -> str | None:
    return _STATES.get(header_key(text).removeprefix("match").removeprefix("status"))


def _noted_state(text: str) -> str | None:
    """From a note such as "Match awarded to Brill"."""
    word = re.match(r"(?:match |game )?([a-z]{7,})", text.casefold())
    return _state(word[1]) if word else None


def _lead(table: Table) -> pl.Series:
    """1, 0 or -1, from a column that has a letter or the winner's name."""
    lead = table.convert("outcome", lambda text: _LEADS.get(text.casefold()), pl.Int32)
    if lead.count() < table.cells("outcome").count():
        winner = table.text("outcome")
        lead = lead.set(winner.eq_missing(table.text("home")), 1)
        lead = lead.set(winner.eq_missing(table.text("away")), -1)
    return lead


def _in_two_cells(table: Table) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Each team's scores, and the status of the rows that have a word such as PPD instead."""
    sides = ("home_score", "away_score")
    if has_kicks(table):
        goals = (table.cells(it).cast(pl.String).str.replace(WITH_KICKS, "$1") for it in sides)
        table = table.with_cells(*goals)
    # Nearly every cell is a plain number, and only the others need a closer look.
    worded = table.only([])
    for it in sides:
        plain = table.cells(it).cast(pl.String).cast(pl.Int32, strict=False)
        if plain.count() == table.cells(it).count():
            table = table.with_cells(plain)
        else:
            worded = worded.with_cells(table.blanked(it, plain.is_not_null()).cells(it))
    first, second = (worded.convert(it, _HALVES.__contains__, pl.Boolean) for it in sides)
    drawn = (first & second).fill_null(False)  # half a point each, as in chess
    said = [worded.convert(it, _state, _STATUS) for it in sides]
    home, away = (
        integers(table.blanked(it, drawn | words.is_not_null()), it, 0, MAX_SCORE).set(drawn, 1)
        for it, words in zip(sides, said, strict=True)
    )
    lone = "is blank, though the other team has a score. Fill it in, or clear both."
    table.refuse(home.is_null() & away.is_not_null(), lone, "home_score")
    table.refuse(away.is_null() & home.is_not_null(), lone, "away_score")
    return home, away, said[0]


def _in_one_cell(table: Table, column: str) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Some columns only show who won: those of sets, as in tennis, or of points, as in chess."""
    cells = pl.DataFrame([table.frame["_sheet"], table.text(column).alias("cell")])
    cell = pl.col("cell")
    points = cell.replace_strict(_POINTS, default=None, return_dtype=pl.Int32)
    by_winner = table.of_sheets(lambda it: it.header.shape == "winner")
    lead = cells.select(
        pl.when(by_winner & cell.str.contains(_SETS).any().over("_sheet"))
        .then(pl.lit(1, pl.Int32))
        .when((points.count() == cell.count()).over("_sheet"))
        .then(points)
    ).to_series()
    own, bare = table.blanked(column, lead.is_not_null()), _from_lead(lead)
    return (
        own.convert(column, lambda text: _cell(text).home, pl.Int32).fill_null(bare[0]),
        own.convert(column, lambda text: _cell(text).away, pl.Int32).fill_null(bare[1]),
        own.convert(column, lambda text: _cell(text).status, _STATUS).fill_null(
            table.convert(column, _state, _STATUS)
        ),
    )


def _from_lead(lead: pl.Series) -> tuple[pl.Series, pl.Series]:
    return (lead >= 0).cast(pl.Int32), (lead <= 0).cast(pl.Int32)


def _is_score(text: str) -> bool:
    return bool(_SCORE.fullmatch(text))


def _cell(cell: str) -> _Cell:
    text = cell.casefold()
    if state := _state(text):
        return _Cell(status=state)
    if text in BLANKS or not text.strip("-–:?_* "):
        return _Cell()
    if _DATE.fullmatch(text):
        raise ValueError("was turned into a date by a spreadsheet. Format the column as text.")
    if _DRAWN_GAME.fullmatch(text):
        return _Cell(1, 1)
    if score := _SCORE.fullmatch(text):
        home, away = int(score["home"]), int(score["away"])
        if score["letter"] == "l":  # some write the winner's score first
            home, away = sorted((home, away))
        remark = _state(score["remark"] or "")
        return _Cell(home, away, remark if remark in ("awarded", "abandoned") else None)
    if re.fullmatch(r"-\d+ ?[-:] ?-?\d+|\d+ ?[-:] ?-\d+", text):
        raise ValueError("is negative, which cannot be right. Correct it.")
    raise ValueError("is not a score such as 2-1. Correct it, or leave it blank.")
