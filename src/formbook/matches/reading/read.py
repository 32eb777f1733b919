"""`read_results`: the steps from files to `Results`, in order."""

import datetime
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

import polars as pl

from formbook.matches.names import facts, fold
from formbook.matches.reading.aliases import apply_aliases, read_aliases
from formbook.matches.reading.checks import check_sport
from formbook.matches.reading.clubs import name_clubs
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.duplicate_leagues import join_duplicate_leagues
from formbook.matches.reading.duplicates import count_once
from formbook.matches.reading.fixtures import (
    list_prevails,
    listed_scores,
    place_fixtures,
    refuse_misspelt,
)
from formbook.matches.reading.layouts import FIXTURES, RESULTS
from formbook.matches.reading.league_renames import join_renamed_leagues
from formbook.matches.reading.leagues import name_leagues
from formbook.matches.reading.nations import name_nations
from formbook.matches.reading.ordering import in_order, numbered
from formbook.matches.reading.repairs import clear_placeholders, set_aside_misdated
from formbook.matches.reading.rescheduled import drop_relisted, drop_replayed
from formbook.matches.reading.rows import read_rows
from formbook.matches.reading.scores import CALLED_OFF
from formbook.matches.reading.seasons import add_seasons
from formbook.matches.reading.shapes import is_backward, turned
from formbook.matches.reading.tournaments import name_bracket, split_bracket
from formbook.matches.reading.wrong_years import correct_wrong_years
from formbook.matches.results import (
    BEYOND_FULL_TIME,
    PLAYED,
    SCHEMA,
    STATISTICS,
    Results,
    parse_day,
)
from formbook.matches.sample import SAMPLE_DATE, SAMPLE_FILE, Sample
from formbook.messages import InputError, notice
from formbook.tables.read import refuse_unused
from formbook.tables.sources import find_sources


def read_results(
    *data: Any,
    columns: Mapping[str, str] | None = None,
    aliases: Any = None,
    date_order: str | None = None,
    fixtures: Any = None,
    as_of: datetime.date | str | None = None,
    quiet: bool = False,
    skip_bad_rows: bool = False,
    strict: bool = True,
) -> Results:
    """Read files, folders, globs or frames as one table; with none, the built-in sample.

    Args:
        columns: headers that are not recognised, such as `{"home": "Hosts"}`.
        aliases: a mapping from spellings to names, or a table with the columns alias and name.
        date_order: "dmy", "mdy" or "ymd", for dates that do not show it.
        fixtures: a list of matches to forecast, which become `Results.listed`.
        as_of: use only the matches before this date; later rows become fixtures.
        quiet: give no notices. `Results.decisions` has them all the same.
        skip_bad_rows: leave out, with a notice, the rows that cannot be read or cannot be true.
        strict: if false, give what can be read, with its `Results.faults`. No model takes that.
    """
    if not data:
        as_of = as_of or SAMPLE_DATE
        if not quiet:
            notice(
                f"No data given: using the built-in sample (five leagues, 2013 to 2017) as of "
                f"{parse_day(as_of)}. `formbook fetch england` downloads current results."
            )
    day = None if as_of is None else parse_day(as_of)
    decisions = Decisions(quiet, strict, skip_bad_rows)
    names = read_aliases(aliases)
    pinned = {name for alias, name in names.items() if fold(alias) == fold(name)}

    sources = find_sources(*data or [SAMPLE_FILE])
    rows = read_rows(sources, RESULTS, columns if data else None, date_order, decisions)
    _refuse_without_results(rows, decisions)
    rows = rows.with_columns(listed=False)
    if fixtures is not None:
        listed = read_rows(find_sources(fixtures), FIXTURES, columns, date_order, decisions)
        rows = pl.concat([rows, dated(listed, rows, day, decisions)], how="diagonal_relaxed")

    refuse_unused(columns, decisions.origins)

    rows = set_aside_called_off(rows, decisions)
    rows, bracket = split_bracket(rows, decisions)
    today = max(datetime.date.today(), day or datetime.date.min)
    rows = correct_wrong_years(rows, decisions).drop("round")
    rows = set_aside_misdated(clear_placeholders(rows, today, decisions), today, decisions)
    _refuse_without_results(rows, decisions)
    rows, spellings = _named(rows, names, pinned, decisions)
    rows = without_playing_itself(rows, decisions)
    marked = frozenset(rows["league"].filter(rows["playoff"].is_not_null()).unique())
    rows = scheduled(list_prevails(rows, day), decisions)
    with decisions.step():
        refuse_misspelt(rows, pinned, decisions)
    rows = check_sport(rows, day, decisions)
    over = rows.filter(PLAYED, pl.col("listed"), pl.col("date") < (day or datetime.date.max))
    decisions.report(over, "of the fixture list already played: not forecast")

    matches = as_matches(rows)
    files = find_sources(*(it for it in (fixtures, aliases) if isinstance(it, str | Path)))
    is_listed = None if fixtures is None else rows["listed"]
    kind = Results if data else partial(Sample, whole=matches, whole_listed=is_listed)
    results = kind(
        matches,
        files=tuple(dict.fromkeys(it.source.path for it in decisions.origins if it.source.path))
        + tuple(source.path for source in files if source.path),
        decisions=tuple(decisions.sentences),
        notices=tuple(decisions.notices),
        faults=tuple(decisions.faults),
        spellings={title: it["league"] for title, it in facts("hosts").items()} | spellings,
        bracket=name_bracket(bracket, rows, spellings),
        is_listed=is_listed,
        marks_playoffs=marked,
        listed_scores=listed_scores(rows),
    )
    return results.as_of(day) if day else results


def sample(as_of: datetime.date | str | None = SAMPLE_DATE) -> Results:
    """Five leagues from 2013 to 2017, from openfootball. With `as_of=None`, every result."""
    results = read_results(as_of=as_of, quiet=True)
    return cast(Sample, results).uncut() if as_of is None else results


def _named(
    rows: pl.DataFrame, aliases: dict[str, str], pinned: set[str], decisions: Decisions
) -> tuple[pl.DataFrame, dict[str, str]]:
    """With one name for each league and team, and the other spellings of each."""
    rows = name_leagues(apply_aliases(rows, aliases), decisions)
    rows, nations = name_nations(rows, pinned, decisions)
    leagues: dict[str, str] = {}
    clubs: dict[str, str] = {}
    with decisions.step():
        rows, joined = join_duplicate_leagues(rows, decisions)
        rows, former = join_renamed_leagues(rows, pinned, decisions)
        leagues = joined | former
    rows = place_fixtures(rows, decisions)
    with decisions.step():
        rows, clubs = name_clubs(rows, set(aliases.values()), pinned, decisions)
    teams = {alias: clubs.get(name, name) for alias, name in (nations | aliases).items()}
    return rows, teams | leagues | clubs


def scheduled(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Each match once, in order, with its season. If all are neutral, blind to who comes first."""
    rows = numbered(rows).with_columns(backward=is_backward(rows))
    rows = add_seasons(in_order(count_once(turned(rows, rows["backward"]), decisions)))
    rows = drop_relisted(drop_replayed(rows, decisions), decisions)
    names = pl.col("league", "home", "away").cast(pl.String)
    return turned(rows, rows["backward"]).with_columns(names)


def as_matches(rows: pl.DataFrame) -> pl.DataFrame:
    """The columns of `SCHEMA`, and then the other pairs in the order of their names."""
    rows = rows.drop("home_assumed", "away_assumed", strict=False)
    rows = rows.with_columns(postponed=~PLAYED & CALLED_OFF)
    if rows["home_score"].has_nulls():  # a fixture's figures can only be placeholders
        figures = [it for it in ("overtime", *STATISTICS, *BEYOND_FULL_TIME) if it in rows]
        rows = rows.with_columns(pl.when(PLAYED).then(it) for it in figures)
    others = sorted(it[5:] for it in rows.columns if it.startswith("home_") and it not in SCHEMA)
    return rows.select(
        *(it if it in rows else pl.lit(None, dtype).alias(it) for it, dtype in SCHEMA.items()),
        *(f"{side}_{name}" for name in others for side in ("home", "away")),
    )


def _refuse_without_results(rows: pl.DataFrame, decisions: Decisions) -> None:
    if not rows["home_score"].count():
        name, _, header = decisions.origins[0]
        advice = (
            f"{name} has no scores. Give some results as well, or name their columns with --column "
            f"home_score=HEADER --column away_score=HEADER. The headers are {header.listing()}."
        )
        raise InputError(next(iter(decisions.faults), advice))


def dated(
    listed: pl.DataFrame, rows: pl.DataFrame, as_of: datetime.date | None, decisions: Decisions
) -> pl.DataFrame:
    """A fixture list may give no dates: its matches are then the next to be played."""
    latest = rows.select(pl.col("date").filter(PLAYED).max()).item()
    next_day = as_of or latest + datetime.timedelta(days=4)
    undated = listed.filter(pl.col("date").is_null())
    decisions.report(undated, f"of the fixture list with no date: taken as played on {next_day}")
    if rows["neutral"].all():  # in tennis, say, nobody is ever at home
        listed = listed.with_columns(neutral=True)
    return listed.with_columns(pl.col("date").fill_null(next_day), listed=True)


def set_aside_called_off(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    if "hidden_shoot_out" in rows:
        hidden = rows["hidden_shoot_out"].fill_null(False)
        what = (
            "of a cup with a score such as 5-4, to which this publisher may have added a "
            "shoot-out: set aside, though lower scores may hide some too"
        )
        decisions.report(rows.filter(hidden), what)
        rows = rows.filter(~hidden).drop("hidden_shoot_out")
    status = pl.col("status")
    faults = {
        "with odds of 0, or others that no bookmaker gives: taken as unknown": pl.col("bad_odds"),
        "whose result letter contradicts the score: the score is used": pl.col("contradicted"),
        "postponed: left unplayed": status == "postponed",
        "abandoned: left unplayed": status == "abandoned",
        "with an awarded score": status == "awarded",
        "cancelled: set aside": status == "cancelled",
    }
    marked = rows.filter(
        pl.any_horizontal(*faults.values(), "half_scored", pl.col("date").is_null())
    )
    if len(marked):
        for what, faulty in faults.items():
            decisions.report(marked.filter(faulty), what, aloud=False)
        what = "with a full-time score but no goals for either team: left unplayed"
        decisions.report(marked.filter("half_scored"), what)
        undated = marked.filter(status.ne_missing("cancelled"), pl.col("date").is_null())
        decisions.report(undated, "with neither date nor score: set aside")
        rows = rows.filter(status.ne_missing("cancelled")).drop_nulls("date")
    return rows.drop("bad_odds", "contradicted", "half_scored")


def without_playing_itself(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    if not (itself := rows["home"] == rows["away"]).any():
        return rows
    row = rows.filter(itself).sort("sheet", "row").row(0, named=True)
    fault = f"{decisions.place(row)}: {row['home']} plays itself. Correct one name."
    decisions.refuse_rows(fault, int(itself.sum()))
    return rows.filter(~itself)
