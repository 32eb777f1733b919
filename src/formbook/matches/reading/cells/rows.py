"""From the cells of results tables to typed rows, each still knowing its sheet and row."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby

import polars as pl

from formbook.matches.leagues.naming import is_cup
from formbook.matches.names import facts
from formbook.matches.reading.cells.extra_time import add_extra_time, mark_hidden_shoot_outs
from formbook.matches.reading.cells.file_names import league_of_file, seasons_of_folders
from formbook.matches.reading.cells.layouts import RESULTS, publisher, tell_of_unused
from formbook.matches.reading.cells.odds import read_odds
from formbook.matches.reading.cells.scores import read_assumed, read_scores, tell_of_bare_winners
from formbook.matches.reading.cells.season_names import read_seasons
from formbook.matches.reading.cells.shapes import as_home_and_away, with_other_halves
from formbook.matches.reading.cells.stages import read_stages
from formbook.matches.reading.cells.tournaments import place_tournaments
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.schedule.duplicates import without_repeated_ids
from formbook.matches.results import STARTERS, STATISTICS
from formbook.messages import InputError
from formbook.tables.dates import dates
from formbook.tables.filler import without_filler
from formbook.tables.headers import Layout, header_key
from formbook.tables.numbers import numbers
from formbook.tables.read import Headed, find_tables, parse_cells
from formbook.tables.sources import Source
from formbook.tables.table import BadRows, Table

_COUNTRIES = ["home_country", "away_country"]
_NEUTRAL = facts("columns")["locations"]["neutral"]
_BATCH_BYTES = 2**25  # cells take several times the room of typed rows, so few are held at once


def read_rows(
    sources: Iterable[Source],
    layout: Layout,
    columns: Mapping[str, str] | None,
    date_order: str | None,
    decisions: Decisions,
) -> pl.DataFrame:
    """Columns that no sheet has are left out, to be added once the rows are in order."""
    parts = []
    sheets = find_tables(sources, layout, columns, decisions.tell, decisions.step)
    for table in _in_batches(_without_lookalikes(sheets, layout, decisions), layout):
        earlier = len(decisions.origins)
        decisions.origins += table.origins
        rows = _readable(table, layout, date_order, decisions)
        parts.append(rows.with_columns(pl.col("sheet") + earlier))
        tell_of_unused(table.origins, decisions.tell)
        if layout is RESULTS:
            tell_of_bare_winners(table.origins, decisions.tell)
    if not sum(map(len, parts)):
        name = decisions.origins[-1].name if parts else "The data"
        empty = f"{name} has no matches below its header. Save or download it again."
        raise InputError(next(iter(decisions.faults), empty))
    return pl.concat(parts, how="diagonal_relaxed", rechunk=False)


def _readable(
    table: Table, layout: Layout, date_order: str | None, decisions: Decisions
) -> pl.DataFrame:
    """The typed rows. Each fault ends the reading, or else costs its rows and another attempt."""
    is_bare = False
    while True:
        try:
            if not is_bare:
                table = without_filler(table, layout, decisions.tell)
                table, is_bare = without_repeated_ids(table, decisions), True
            return _typed(with_other_halves(table), date_order, layout is RESULTS, decisions)
        except BadRows as fault:
            if len(fault.rows) == len(table):
                raise
            decisions.refuse_rows(str(fault), len(fault.rows))
            table = table.without(fault)


def _without_lookalikes(
    sheets: Iterable[Headed], layout: Layout, decisions: Decisions
) -> Iterator[Headed]:
    """Last week's forecasts or a log of players, beside the data, must not pass for fixtures."""
    for sheet, header in sheets:
        is_found = layout is RESULTS and not sheet.source.named
        has_scores = not header.positions.keys().isdisjoint({"away_score", "score"})
        if is_found and "p_home" in header.positions:
            decisions.tell(f"Skipped {sheet.name}: it holds forecasts, not results.")
        elif is_found and header.shape == "team" and not has_scores:
            decisions.tell(f"Skipped {sheet.name}: it names opponents, but not their scores.")
        else:
            yield sheet, header


def _in_batches(sheets: Iterable[Headed], layout: Layout) -> Iterator[Table]:
    """Each batch's text is let go as soon as it is cells."""
    size = 0

    def batch(headed: Headed) -> int:
        nonlocal size
        sheet, before = headed[0], size
        size += len(sheet.text) if sheet.frame is None else int(sheet.frame.estimated_size())
        return before // _BATCH_BYTES

    for _, own in groupby(sheets, batch):
        yield parse_cells(list(own), layout)


def _typed(
    table: Table, date_order: str | None, results: bool, decisions: Decisions
) -> pl.DataFrame:
    scores = read_scores(table) if results else read_assumed(table)
    usual = {
        sheet: order
        for sheet, origin in enumerate(table.origins)
        if (order := publisher(origin).get("date_order"))
    }
    date = dates(table, "date", date_order, usual)
    undated = date.is_null() & scores["home_score"].is_not_null()
    table.refuse(undated, "date is blank, though the match has a score.")
    home, away = _teams(table, scores["home_score"].is_null())
    rows = pl.DataFrame(
        {
            "sheet": table.frame["_sheet"],
            "row": table.frame["_row"],
            "date": date,
            "league": _leagues(table),
            "season": read_seasons(table, date).fill_null(seasons_of_folders(table, date)),
            "home": home,
            "away": away,
            "neutral": _neutral(table),
        }
    )
    statistics = [_statistic(table, column) for column in STATISTICS if column in table]
    starters = [table.text(column) for column in (*STARTERS, *_COUNTRIES) if column in table]
    others = [it for it in table.frame.columns if it[:5] == "home_" and it not in RESULTS.spellings]
    pairs = [column for it in others for column in _pair(table, it.removeprefix("home_"))]
    rows = add_extra_time(rows.hstack([*scores, *read_stages(table)]), table)
    rows = mark_hidden_shoot_outs(rows, table)
    rows = rows.hstack([*statistics, *starters, *read_odds(table, date), *pairs]).rechunk()
    return as_home_and_away(place_tournaments(rows, table), table, decisions)


def _teams(table: Table, unplayed: pl.Series) -> tuple[pl.Series, pl.Series]:
    home, away = table.text("home"), table.text("away")
    if "home_club_id" in table:
        home, away = _named_by_id(table)
    home, away = (_respelt(side, table, "teams") for side in (home, away))
    undrawn = unplayed & home.is_null() & away.is_null()  # a later round of a cup
    for side in (home, away):
        blank = side.is_null() & ~undrawn
        table.refuse(blank, "is blank. Fill it in, or remove the row.", side.name)
    return home.fill_null("TBD"), away.fill_null("TBD")


def _respelt(names: pl.Series, table: Table, what: str) -> pl.Series:
    """With the replacements that each sheet's publisher lists for its teams or its leagues."""
    dialects = pl.Series([it.header.dialect for it in table.origins], dtype=pl.String)
    for dialect, habits in {it.header.dialect: publisher(it) for it in table.origins}.items():
        for pattern, new in habits.get(what, {}).items():
            own = dialects.eq_missing(dialect).gather(table.frame["_sheet"])
            names = names.str.replace_all(pattern, new).zip_with(own, names)
    return names


def _named_by_id(table: Table) -> tuple[pl.Series, pl.Series]:
    """A blank name is the one that the side's id has in other rows, or else is made of that id."""
    names = table.text("home").append(table.text("away"))
    ids = table.text("home_club_id").append(table.text("away_club_id"))
    known = pl.col("home").first(ignore_nulls=True).over("id")
    named = pl.when(pl.col("id").is_not_null()).then(pl.coalesce(known, "Club " + pl.col("id")))
    names = names.to_frame().with_columns(id=ids).select(pl.coalesce("home", named)).to_series()
    return names[: len(table)], names[len(table) :].alias("away")


def _statistic(table: Table, column: str) -> pl.Series:
    """Some publishers write -1 for a figure that they do not have."""
    cells = table.cells(column)
    if cells.dtype == pl.Float32 and cells.is_between(0, 999).all():
        return cells
    unknown = cells == -1 if cells.dtype.is_numeric() else cells.is_in(["-1", "-1.0"])
    return numbers(table.blanked(column, unknown.fill_null(False)), column, 0, 999).cast(pl.Float32)


def _leagues(table: Table) -> pl.Series:
    leagues = _respelt(table.text("league"), table, "leagues")
    if "league_kind" in table:
        unmarked = [it for it in leagues.unique().drop_nulls() if not is_cup(it)]
        cups = table.text("league_kind").str.contains("cup|national_team") & leagues.is_in(unmarked)
        leagues = (leagues + " (cup)").zip_with(cups.fill_null(False), leagues)
    if "country" in table and "league" in table:
        # Brazil and Italy both have a Serie A. But the country of an international is its venue.
        rows = pl.DataFrame([table.frame["_sheet"], table.frame["home"], table.text("country")])
        at_home = (pl.col("country").n_unique().over("_sheet", "home") == 1).all().over("_sheet")
        domestic = [
            sheet
            for sheet, origin in enumerate(table.origins)
            if header_key(origin.header.spelling("league")) != "tournament"
        ]
        named = pl.when(at_home, pl.col("_sheet").is_in(domestic), pl.col("country").is_not_null())
        with_country = pl.format("{} ({})", pl.lit(leagues), "country")
        leagues = rows.select(named.then(with_country).otherwise(leagues)).to_series()
    if leagues.has_nulls():
        usual = [publisher(it).get("league") or league_of_file(it) for it in table.origins]
        leagues = leagues.fill_null(pl.Series(usual, dtype=pl.String).gather(table.frame["_sheet"]))
    return leagues


def _neutral(table: Table) -> pl.Series:
    usual = table.of_sheets(lambda it: publisher(it).get("neutral", False))
    if "neutral" not in table and "location" not in table:
        return usual
    named = table.convert("location", lambda text: text.casefold() in _NEUTRAL, pl.Boolean)
    return table.booleans("neutral").fill_null(named.fill_null(False) | usual)


def _pair(table: Table, name: str) -> list[pl.Series]:
    """Columns that formbook does not know: numbers if both can be, and otherwise text."""
    columns = [f"home_{name}", f"away_{name}"]
    # Float32 has too few digits for an id.
    if "id" not in name.split("_"):
        with suppress(InputError):
            return [numbers(table, it, small=True).cast(pl.Float32) for it in columns]
        with suppress(InputError):
            return [table.booleans(it).cast(pl.Float32) for it in columns]
    return [table.text(it) for it in columns]
