"""Checks on unplayed rows: that their leagues have a history and their teams are spelt rightly."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta

import polars as pl

from formbook.matches.names import fold, stem
from formbook.matches.reading.aliases import renamed
from formbook.matches.reading.decisions import Decisions, counted, some
from formbook.matches.reading.suggestions import ALIKE, likeness
from formbook.matches.results import PLAYED
from formbook.messages import InputError, did_you_mean

_RECENT = timedelta(days=400)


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
        teams = {stem(team) for team in own["home"].append(own["away"])}
        votes = Counter(current[team] for team in teams if team in current)
        usual = max(sorted(votes), key=votes.__getitem__, default="")
        if votes.total() < 0.7 * len(teams):
            aside.append(league)
        elif votes[usual] >= 0.7 * len(teams) and _same_league(league, usual):
            decisions.record(f"The fixtures of {league} are taken as those of {usual}.")
            rows = renamed(rows, "league", {league: usual})
    if aside:
        gone = rows["league"].is_in(aside)
        decisions.tell(
            f"Set aside {counted(int(gone.sum()), 'fixture')} in leagues with no results: {some(aside, 20)}."
        )
        rows = rows.filter(~gone)
    return rows


def _same_league(listed: str, known: str) -> bool:
    """Whether another name, with one league's teams, is that league rather than a cup."""
    cups = {
        "cup",
        "copa",
        "coppa",
        "coupe",
        "pokal",
        "trophy",
        "shield",
        "friendly",
        "qualification",
    }
    return not cups & {*fold(listed).split(), *fold(known).split()}


def refuse_misspelt(rows: pl.DataFrame, new: Collection[str], decisions: Decisions) -> None:
    """A team with no result is a slip, unless it has just come up to a season not yet under way."""
    if not rows["home_score"].has_nulls():
        return
    names = rows.select(
        "sheet", "row", "date", "league", "season", "home", "away", "home_score", "listed"
    )
    results, fixtures = names.filter(PLAYED), names.filter(~PLAYED)
    known = _teams(results) | set(new)
    strangers = list(_teams(fixtures) - known)
    suspects = fixtures.filter(pl.col("home").is_in(strangers) | pl.col("away").is_in(strangers))
    for (league, season), own in suspects.sort("sheet", "row").group_by(
        "league", "season", maintain_order=True
    ):
        history = results.filter(league=league)
        played, members = (
            history.filter(season=season),
            _teams(names.filter(league=league, season=season)),
        )
        last = _teams(
            history.filter(pl.col("season") != season).filter(season=pl.col("season").last())
        )
        # Every member has played by now, where teams have had three matches each.
        under_way = len(played) >= 1.5 * len(members) and len(_teams(played)) >= 0.5 * len(members)
        listed = Counter(
            fixtures.filter(league=league, season=season).select(
                pl.col("home").append(pl.col("away"))
            )["home"]
        )
        for row in own.iter_rows(named=True):
            for team in {row["home"], row["away"]} - known:
                alike = _alike(team, (last - members) | (_teams(played) if len(played) else set()))
                typed = row["listed"] and not last
                if (
                    (under_way and (row["listed"] or alike))
                    or (alike and listed[team] < 3)
                    or (typed and len(played) >= len(members))
                ):
                    hint = f" Did you mean {alike!r}?" if alike else did_you_mean(team, known)
                    raise InputError(
                        f"{decisions.place(row)}: {team!r} has no result in the data.{hint} Correct "
                        "the name, or give it in --aliases (as its own alias, if the team is new)."
                    )


def _teams(rows: pl.DataFrame) -> set[str]:
    return {*rows["home"].unique(), *rows["away"].unique()}


def _alike(team: str, others: set[str]) -> str | None:
    score, name = max(((likeness(team, other), other) for other in others), default=(0, None))
    return name if score >= ALIKE else None
