"""Unplayed rows and the user's list of them: their dates, leagues, spellings and prices."""

from collections import Counter
from collections.abc import Collection
from datetime import date, timedelta

import polars as pl

from formbook.matches.leagues.naming import heading, is_cup
from formbook.matches.names import stem
from formbook.matches.reading.cells.odds import MARKET_BLOCKS
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.reading.names.suggestions import alike
from formbook.matches.results import (
    MATCH,
    PLAYED,
    SIDES,
    other_pairs,
    teams_in,
)
from formbook.messages import InputError, counted, did_you_mean, some

_RECENT = timedelta(days=400)
_MOVED = timedelta(days=3)  # within which two rows of a pairing are one match


def dated(
    listed: pl.DataFrame, rows: pl.DataFrame, as_of: date | None, decisions: Decisions
) -> pl.DataFrame:
    """A fixture list may give no dates: its matches are then the next to be played."""
    latest = rows.select(pl.col("date").filter(PLAYED).max()).item()
    next_day = as_of or latest + timedelta(days=4)
    undated = listed.filter(pl.col("date").is_null())
    decisions.report(undated, f"of the fixture list with no date: taken as played on {next_day}")
    if rows["neutral"].all():  # in tennis, say, nobody is ever at home
        listed = listed.with_columns(neutral=True)
    return listed.with_columns(pl.col("date").fill_null(next_day), listed=True)


def place_fixtures(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Set aside the fixtures of leagues that have no results, unless their teams do."""
    if not rows["home_score"].has_nulls():
        return rows
    results = rows.select("date", "league", "home", "away", "home_score").filter(PLAYED)
    unknown = rows.filter(~pl.col("league").is_in(results["league"].unique().to_list()))
    if unknown.is_empty():
        return rows
    recent = results.filter(pl.col("date") > pl.col("date").max() - _RECENT).sort("date")
    current = {stem(team): league for _, league, *teams, _ in recent.iter_rows() for team in teams}
    aside = []
    for (league,), own in unknown.sort("league").group_by("league", maintain_order=True):
        teams = {stem(team) for team in teams_in(own)}
        votes = Counter(current[team] for team in teams if team in current)
        usual = max(sorted(votes), key=votes.__getitem__, default="")
        if votes.total() < 0.7 * len(teams):
            aside.append(league)
        elif votes[usual] >= 0.7 * len(teams) and not (is_cup(league) or is_cup(usual)):
            decisions.record(f"The fixtures of {league} are taken as those of {heading(usual)}.")
            rows = renamed(rows, {league: usual}, "league")
    if aside:
        gone = rows["league"].is_in(aside)
        decisions.tell(
            f"Set aside {counted(int(gone.sum()), 'fixture')} in leagues with no results: "
            f"{some(map(heading, aside), 20)}."
        )
        rows = rows.filter(~gone)
    return rows


def refuse_misspelt(rows: pl.DataFrame, new: Collection[str], decisions: Decisions) -> None:
    """A team with no result is a slip, unless it has just come up, or is declared `new`."""
    if not rows["home_score"].has_nulls():
        return
    rows = rows.select("sheet", "row", "league", "season", "home", "away", "home_score", "listed")
    known = teams_in(rows.filter(PLAYED))
    strangers = teams_in(rows.filter(~PLAYED)) - known - set(new)
    named = pl.col("home").is_in(list(strangers)) | pl.col("away").is_in(list(strangers))
    suspects = rows.filter(named).sort("sheet", "row")
    for (league, season), own in suspects.group_by("league", "season", maintain_order=True):
        history = rows.filter(league=league)
        current = history.filter(season=season)
        others = history.filter(PLAYED, pl.col("season") != season)
        members = teams_in(current)
        left = teams_in(others.filter(season=pl.col("season").last())) - members
        # After two rounds or so, every member has played.
        full = current["home_score"].count() >= len(members)
        appearances = Counter([*current["home"], *current["away"]])
        for row in own.iter_rows(named=True):
            for team in sorted({row["home"], row["away"]} & strangers):
                busier = {it for it in members if appearances[it] > appearances[team]}
                meant = [it for it in sorted((left | busier) & known) if alike(team, it)]
                if (meant and appearances[team] < 3) or (full and row["listed"]):
                    hint = f" Did you mean {meant[0]!r}?" if meant else did_you_mean(team, known)
                    raise InputError(
                        f"{decisions.place(row)}: {team!r} has no result in the data.{hint} "
                        "Correct it, or give it in --aliases (as its own alias, if it is new). "
                        "A new season's fixtures need their dates."
                    )
        newcomers = sorted(teams_in(own) & strangers)
        say = decisions.tell if own["listed"].any() or full else decisions.record
        say(f"New to {heading(league)} in {season}, with no result yet: {some(newcomers)}.")


def list_prevails(rows: pl.DataFrame, day: date | None) -> pl.DataFrame:
    """For a match to come, the list's prices and team news replace those of the results.

    The results' news from `day` on is the future, and must not come back by way of the list.
    """
    if not rows["listed"].any():
        return rows
    listed, when = pl.col("listed"), pl.col("date")
    later = when >= (day or date.max)
    pair = pl.min_horizontal("home", "away"), pl.max_horizontal("home", "away")
    news = [[f"{side}_{name}" for side in SIDES] for name in ("starter", *other_pairs(rows))]
    kept = []
    for block in MARKET_BLOCKS + news:
        if columns := [it for it in block if it in rows]:
            given = pl.when(listed, pl.any_horizontal(pl.col(columns).is_not_null())).then(when)
            is_given = ((when - given.min().over(pair)).abs() <= _MOVED).fill_null(False)
            gone = (is_given & (later | ~PLAYED)) | (later & (block in news))
            kept.append(pl.when(listed | ~gone).then(pl.col(columns)))
    return rows.with_columns(kept)


def listed_scores(rows: pl.DataFrame) -> pl.DataFrame | None:
    """The scores in a fixture list, unless they are all the 0-0 that stands for none."""
    if "home_assumed" not in rows:
        return None
    scored = rows.select(*MATCH, "home_assumed", "away_assumed").drop_nulls()
    is_blank = len(scored) > 2 and not (scored["home_assumed"] + scored["away_assumed"]).sum()
    return None if is_blank else scored


def tell_of_played(rows: pl.DataFrame, day: date | None, decisions: Decisions) -> None:
    over = rows.filter(PLAYED, pl.col("listed"), pl.col("date") < (day or date.max))
    decisions.report(over, "of the fixture list already played: not forecast")
