"""Cells to typed columns, and the checks within and between the three tables."""

import re
from collections.abc import Mapping

import polars as pl

from formbook.draft.positions import BY_CODE, POSITIONS, SPELLINGS
from formbook.draft.reading.schema import PROSPECTS, STATISTICS, TABLES, Column
from formbook.messages import InputError, counted, did_you_mean, notice
from formbook.tables.measures import inches, pounds
from formbook.tables.numbers import integers, numbers
from formbook.tables.table import BLANKS, Table

_RANKED = f"{', '.join(POSITIONS[:-1])} or {POSITIONS[-1]}"
_UNRANKED = re.compile(r"O?[TG]|I?OL|O?C|D[TELB]|NT|EDGE|[IOM]?LB|CB|[FS]?S|SAF|P?K|P|LS")
_CLASSES = {str(year): year for year in range(1, 8)}
_CLASSES |= {"fr": 1, "freshman": 1, "so": 2, "sophomore": 2, "jr": 3, "junior": 3}
_CLASSES |= {"sr": 4, "senior": 4, "gr": 5, "grad": 5, "graduate": 5, "5th": 5, "6th": 6}


def checked_frames(cells: Mapping[str, Table]) -> dict[str, pl.DataFrame]:
    """All three tables with every column, in an order that does not depend on the files'."""
    listed = cells["prospects"]
    prospects = typed(listed, PROSPECTS).with_columns(
        pl.col("combine_invite").fill_null(True), *_own_columns(listed)
    )
    _refuse_repeats(listed, prospects.select("player_id"), "Give each player an id of his own.")
    ranked = prospects.filter(pl.col("position").is_in(POSITIONS))
    if ranked.is_empty():
        raise InputError(f"{listed.origins[0].name} lists no {_RANKED}.")
    if others := len(prospects) - len(ranked):
        notice(f"Left out {counted(others, 'prospect')} at a position other than {_RANKED}.")

    # Files often list a class in draft order, which must not get to break a tie.
    frames = {"prospects": ranked.sort("draft_year", "position", "player_id")}
    for name in ("college_seasons", "pro_seasons"):
        absent = Table(listed.frame.select("_sheet", "_row").clear(), ())
        seasons = _seasons(name, cells.get(name, absent), prospects)
        frames[name] = seasons.join(ranked, on="player_id", how="semi").sort(seasons.columns[:3])
    return frames


def typed(table: Table, columns: Mapping[str, Column]) -> pl.DataFrame:
    frame = pl.DataFrame([_read(table, name, column) for name, column in columns.items()])
    for name in (name for name, column in columns.items() if column.required):
        table.refuse(frame[name].is_null(), "is blank. Fill it in, or remove the row.", name)
    return frame


def _read(table: Table, name: str, column: Column) -> pl.Series:
    match column.kind:
        case "text":
            return table.text(name)
        case "position":
            return table.convert(name, _position, pl.String)
        case "flag":
            return table.booleans(name)
        case "class":
            return table.convert(name, class_year, pl.Int32)
        case "count":
            return integers(table, name, column.low, column.high)
        case "inches" | "pounds" if name in table:
            measure = inches if column.kind == "inches" else pounds
            return measure(table, name, column.low, column.high)
    return numbers(table, name, column.low, column.high)


def _position(text: str) -> str:
    code = re.sub(r"[\s.-]", "", text.upper())
    if code not in SPELLINGS and not _UNRANKED.fullmatch(code):
        raise ValueError(f"is not a position. Write {_RANKED}.")
    return SPELLINGS.get(code, code)


def class_year(text: str) -> int | None:
    """`3`, `JR` and `Junior` are 3. A redshirt has been in college for a year more."""
    word = re.sub(r"\.0$|[\s.-]", "", text.lower())
    if word in BLANKS or text.lower() in BLANKS:
        return None
    found = re.fullmatch(rf"(r|rs|redshirt)?({'|'.join(_CLASSES)})", word)
    if not found:
        raise ValueError("is not a year in college. Write 1 to 7, or FR, SO, JR or SR.")
    return _CLASSES[found[2]] + bool(found[1])


def _own_columns(table: Table) -> list[pl.Series]:
    """The user's further columns that hold numbers, or yes and no."""
    kept, passed_over = [], []
    for name in table.frame.columns:
        if name not in PROSPECTS and not name.startswith("_"):
            values = None if re.search(r"(^|_)id$|^unnamed", name) else _own_column(table, name)
            # A row number gives away the order of the draft, if the file is in that order.
            if values is None or (len(values) > 10 and values.diff().eq_missing(1)[1:].all()):
                passed_over.append(name)
            else:
                kept.append(values)
    if passed_over:
        notice(f"Not features, as they hold text, ids or row numbers: {', '.join(passed_over)}.")
    return kept


def _own_column(table: Table, name: str) -> pl.Series | None:
    try:
        return numbers(table, name, -1e15, 1e15)
    except InputError:
        written = table.text(name).drop_nulls()
        if written.str.contains(r"^[-+]?[\d.,]+$").sum() > len(written) / 2:
            raise
    try:
        return table.booleans(name).cast(pl.Float64)
    except InputError:
        return None


def _seasons(name: str, table: Table, prospects: pl.DataFrame) -> pl.DataFrame:
    frame = typed(table, TABLES[name])
    owners = frame.select("player_id").join(
        prospects.select("player_id", "position", "draft_year"),
        on="player_id",
        how="left",
        maintain_order="left",
    )
    for row in owners["draft_year"].is_null().arg_true()[:1]:
        hint = did_you_mean(frame["player_id"][row], prospects["player_id"])
        table.fail(row, f"is not in the prospects table. Add him there.{hint}", "player_id")
    table.refuse(
        frame["completions"] > frame["attempts"], "is more than the attempts.", "completions"
    )
    in_college = frame["season"] < owners["draft_year"]
    if name == "college_seasons":
        cause = "is not before his draft year. Correct one of the two."
        table.refuse(~in_college, cause, "season")
        _refuse_repeats(table, frame.select("player_id", "season"), "Keep one row a season.")
    else:
        table.refuse(in_college, "is before his draft year. Correct one of the two.", "season")
        keys = frame.select("player_id", "season", "team")
        _refuse_repeats(table, keys, "Keep one row for each season and team.")
        _need_statistics(table, set(owners["position"]))
    return frame


def _need_statistics(table: Table, positions: set[str]) -> None:
    """A statistic that is not there would count as 0, and change every label."""
    roles = {role for code in POSITIONS if code in positions for role in BY_CODE[code].roles}
    needed = {column for role in roles for column in role.needs.split()}
    for column in (column for column in STATISTICS if column in needed and column not in table):
        raise InputError(
            f"{table.origins[0].name}: a player's value needs a column for {column}. "
            f"If it is there, name it with --column {column}=HEADER."
        )


def _refuse_repeats(table: Table, keys: pl.DataFrame, advice: str) -> None:
    rows = keys.select(first=pl.int_range(pl.len()), key=pl.struct(pl.all()))
    firsts = rows.select(pl.col("first").min().over("key"))["first"]
    for row in (firsts != rows["first"]).arg_true()[:1]:
        table.fail(row, f"repeats {table.place(firsts[row])}. {advice}", "player_id")
