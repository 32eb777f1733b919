"""What `inspect` says beyond the reader's decisions: a table's extent, and what looks wrong."""

from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

from formbook.matches.leagues.naming import heading
from formbook.matches.leagues.promotion import moves
from formbook.matches.reading.names.suggestions import lookalikes
from formbook.matches.results import MATCH, PLAYED, Results, teams_in
from formbook.matches.sample import Sample
from formbook.messages import counted, some

_STALE = timedelta(days=21)
_LATE = timedelta(days=4)  # for a result to be published


def overview(results: Results) -> str:
    matches = results.matches
    teams = len(teams_in(matches))
    played = matches["home_score"].count()
    lines = [
        f"{counted(played, 'result')} and {len(matches) - played:,} unplayed, "
        f"{counted(teams, 'team')} in {counted(matches['league'].n_unique(), 'league')}, "
        f"from {matches['date'][0]} to {matches['date'][-1]}."
    ]
    for title, column in (("Odds", "odds_source"), ("Closing odds", "close_source")):
        counts = matches[column].drop_nulls().value_counts().sort("count", column, descending=True)
        if len(counts):
            lines.append(f"{title}: {some(f'{name} ({n:,})' for name, n in counts.rows())}.")
    return "\n".join(lines)


def changes(results: Results) -> Iterator[str]:
    """The teams that are new to each league in its latest season."""
    latest = results.summary().filter(_is_league()).group_by("league").last()
    moved = moves(results).join(latest, ["league", "season"], "semi")
    groups = moved.group_by("league", "season", "move").agg(pl.col("team").sort())
    for league, season, move, teams in groups.sort("league", "move").iter_rows():
        yield f"{heading(league)} {season}, {move}: {some(teams)}."


def _is_league() -> pl.Expr:
    """Of the summary's rows: cups and tournaments have few matches for each team."""
    return (pl.col("played") + pl.col("unplayed") > 8 * pl.col("teams")).any().over("league")


def cautions(results: Results) -> Iterator[str]:
    """What makes ratings and forecasts of today less than they seem: old data, skipped fixtures."""
    if not isinstance(results, Sample):
        yield from _stale(results, results.cutoff or date.today())
    if len(skipped := results.skipped()):
        yield f"Overdue or postponed, and left out of the coming round: {_unplayed(skipped)}."


def warnings(results: Results) -> Iterator[str]:
    yield from cautions(results)
    if len(old := results.overdue().join(results.skipped(), MATCH, "anti", maintain_order="left")):
        yield f"Overdue from past seasons: {_unplayed(old)}."
    yield from _missing_seasons(results.summary())
    for one, other in lookalikes(results.matches):
        yield f"{one} and {other} are taken as two teams. If they are one, say so in --aliases."


def _unplayed(rows: pl.DataFrame) -> str:
    home, away, day = rows["home", "away", "date"].row(0)
    return f"{counted(len(rows), 'unplayed row')} (first {home} v {away}, {day})"


def _stale(results: Results, today: date) -> Iterator[str]:
    """An old result is no sign of stale data while the next fixture is still to come."""
    day = pl.col("date")
    latest = day.filter(PLAYED).max()
    leagues = results.matches.group_by("league").agg(
        end=latest, next=day.filter(~PLAYED, ~pl.col("postponed"), day > latest).min()
    )
    leagues = leagues.drop_nulls("end").sort("league")
    if leagues.is_empty():
        return
    newest = max(leagues["end"])
    is_waiting = (pl.col("next") >= today - _LATE).fill_null(False)
    is_late = (pl.col("next") < today - _LATE).fill_null(False)
    idle = leagues.filter(~is_waiting)
    if today - newest > _STALE and len(idle) == len(leagues):
        age = (today - newest).days
        yield f"The data may be stale: its latest result, of {newest}, is {age:,} days old."
        is_late &= pl.col("next") < newest - _LATE
    # Among many competitions, most are held only now and then.
    is_behind = (pl.col("end") < newest - 4 * _STALE) & (len(leagues) <= 50)
    for stale, why in (
        (is_late, "fixtures have passed since their latest result"),
        (is_behind & ~is_late, "they end long before the others"),
    ):
        if names := [f"{heading(league)} to {end}" for league, end, _ in idle.filter(stale).rows()]:
            yield f"These leagues may be stale, as {why}: {some(names)}."


def _missing_seasons(summary: pl.DataFrame) -> Iterator[str]:
    gaps = summary.with_columns(
        before=pl.col("season").shift().over("league"),
        missing=((pl.col("first") - pl.col("last").shift().over("league")).dt.total_days() // 365),
    ).filter(pl.col("missing") > 0, _is_league())
    for gap in gaps.iter_rows(named=True):
        yield (
            f"{heading(gap['league'])} is missing {counted(gap['missing'], 'season')} "
            f"between {gap['before']} and {gap['season']}."
        )
