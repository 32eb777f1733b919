"""A list of fixtures, added to results that are already read, by the reader's own steps."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from formbook.matches.names import look_up
from formbook.matches.reading.assembly import as_matches, scheduled
from formbook.matches.reading.cells.layouts import FIXTURES
from formbook.matches.reading.cells.rows import read_rows
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import apply_aliases, renamed
from formbook.matches.reading.names.leagues import name_leagues
from formbook.matches.reading.repairs.unusable import set_aside_called_off, without_playing_itself
from formbook.matches.reading.schedule.bracket import split_bracket
from formbook.matches.reading.schedule.fixtures import (
    dated,
    list_prevails,
    place_fixtures,
    refuse_misspelt,
    tell_of_played,
)
from formbook.matches.results import PLAYED, SIDES, Results, teams_in
from formbook.messages import InputError
from formbook.tables.sources import find_sources


def with_fixtures(results: Results, fixtures: Any) -> Results:
    """As `read_results` would have given them with these `fixtures`."""
    decisions = Decisions()
    listed = read_rows(find_sources(fixtures), FIXTURES, None, None, decisions)
    listed = dated(listed, results.matches, results.cutoff, decisions)
    listed, _ = split_bracket(set_aside_called_off(listed, decisions), decisions)
    known = results.matches.with_row_index("row", 1).with_columns(
        sheet=pl.lit(len(decisions.origins), pl.UInt32),
        status=pl.when("postponed").then(pl.lit("postponed", listed["status"].dtype)),
        listed=False,
        playoff=pl.when(pl.col("league").is_in(list(results.marks_playoffs))).then("playoff"),
    )
    decisions.origins.append(decisions.origins[0]._replace(name="the results"))
    rows = pl.concat([known, _respelt(listed, results)], how="diagonal_relaxed")
    rows = without_playing_itself(name_leagues(rows, decisions), decisions)
    # The results' own fixtures have been placed, and their repeats told of, once already.
    is_placed = ~PLAYED & ~pl.col("listed")
    rows = pl.concat([place_fixtures(rows.filter(~is_placed), decisions), rows.filter(is_placed)])
    rows = scheduled(list_prevails(rows, None), replace(decisions, quiet=True))
    refuse_misspelt(rows, set(results.spellings.values()), decisions)
    tell_of_played(rows, None, decisions)
    return replace(results, matches=as_matches(rows), is_listed=rows["listed"])


def _respelt(listed: pl.DataFrame, results: Results) -> pl.DataFrame:
    """With the results' names. A name that they lack is left for `refuse_misspelt` to judge."""
    leagues = set(results.matches["league"].unique())
    names = {it: _found(it, results, leagues) for it in listed["league"].drop_nulls().unique()}
    parts = [listed.clear()]
    for (league,), own in renamed(listed, names, "league").group_by("league", maintain_order=True):
        # Namesakes are told apart by the fixture's league.
        members = teams_in(results.matches.filter(pl.col("league").eq_missing(league)))
        pools = members, teams_in(results.matches)
        teams = {it: _found(it, results, *pools) for it in teams_in(own)}
        parts.append(renamed(own, teams, *SIDES))
    return apply_aliases(pl.concat(parts), {k: v for k, v in results.spellings.items() if k != v})


def _found(name: str, results: Results, *pools: set[str]) -> str:
    for pool in filter(None, pools):
        with suppress(InputError):
            return look_up(name, pool, results.spellings, "team")
    return name
