"""`read_results`: the steps from files to `Results`, in order."""

import datetime
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

import polars as pl

from formbook.matches.names import facts, fold
from formbook.matches.reading.assembly import as_matches, early_lines, scheduled
from formbook.matches.reading.cells.layouts import FIXTURES, RESULTS
from formbook.matches.reading.cells.rows import read_rows
from formbook.matches.reading.checks import check_sport
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import apply_aliases, read_aliases
from formbook.matches.reading.names.clubs import name_clubs
from formbook.matches.reading.names.duplicate_leagues import join_duplicate_leagues
from formbook.matches.reading.names.league_renames import join_renamed_leagues
from formbook.matches.reading.names.leagues import name_leagues
from formbook.matches.reading.names.nations import name_nations
from formbook.matches.reading.repairs.misdated import set_aside_misdated
from formbook.matches.reading.repairs.placeholders import clear_placeholders
from formbook.matches.reading.repairs.unusable import set_aside_called_off, without_playing_itself
from formbook.matches.reading.repairs.wrong_years import correct_wrong_years
from formbook.matches.reading.schedule.bracket import name_bracket, split_bracket
from formbook.matches.reading.schedule.fixtures import (
    dated,
    list_prevails,
    listed_scores,
    place_fixtures,
    refuse_misspelt,
    tell_of_played,
)
from formbook.matches.results import (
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
    tell_of_played(rows, day, decisions)

    matches = as_matches(rows)
    sources = [it.source for it in decisions.origins]
    sources += find_sources(aliases) if isinstance(aliases, str | Path) else []
    is_listed = None if fixtures is None else rows["listed"]
    kind = Results if data else partial(Sample, whole=matches, whole_listed=is_listed)
    results = kind(
        matches,
        files=tuple(dict.fromkeys(it.path for it in sources if it.path)),
        decisions=tuple(decisions.sentences),
        notices=tuple(decisions.notices),
        faults=tuple(decisions.faults),
        spellings={title: it["league"] for title, it in facts("hosts").items()} | spellings,
        bracket=name_bracket(bracket, rows, spellings),
        is_listed=is_listed,
        marks_playoffs=marked,
        listed_scores=listed_scores(rows),
        early_lines=early_lines(rows),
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


def _refuse_without_results(rows: pl.DataFrame, decisions: Decisions) -> None:
    if not rows["home_score"].count():
        name, _, header = decisions.origins[0]
        advice = (
            f"{name} has no scores. Give some results as well, or name their columns with --column "
            f"home_score=HEADER --column away_score=HEADER. The headers are {header.listing()}."
        )
        raise InputError(next(iter(decisions.faults), advice))
