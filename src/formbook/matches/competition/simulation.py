"""Season odds for a model's leagues: as one table, or as an outlook for each league."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import polars as pl

from formbook.matches.competition.assume import assuming, parse
from formbook.matches.competition.current import current_seasons
from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.history import (
    earlier_outlooks,
    fitted_before,
    with_changes,
    with_rounds,
)
from formbook.matches.competition.odds import stacked
from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.play_out import MOST_RUNS, play_out
from formbook.matches.competition.rulebook import Rulebook, RulesChoice
from formbook.matches.competition.season import Assumed, Season
from formbook.matches.leagues.naming import heading
from formbook.matches.model import Model
from formbook.matches.results import parse_day
from formbook.messages import InputError, Progress, no_progress, notice, some
from formbook.numerics.workers import thread_pool


def simulate(model: Model, league: str | None = None, **options: Any) -> pl.DataFrame:
    """Play out the current season of one league, or of all that can be. A row for each team.

    The options are those of `outlooks`. With `history`, there is a row for each team after each
    round; with `importance`, a row for each coming match.
    """
    if options.get("history") and options.get("importance"):
        raise InputError("The history and the importance are different tables. Ask for one.")
    return one_table(outlooks(model, league, **options))


def outlooks(
    model: Model,
    league: str | None = None,
    *,
    runs: int | None = None,
    seed: int = 1,
    jobs: int | None = None,
    rules: RulesChoice | list[RulesChoice] = None,
    deductions: Mapping[str, int] | None = None,
    assume: str | Iterable[str] | None = None,
    adjust: Mapping[str, float] | None = None,
    since: date | str | None = None,
    history: bool = False,
    importance: bool = False,
    progress: Progress = no_progress,
) -> list[Outlook]:
    """For each league: its odds, its rules and caveats in words, its bracket, and its stories.

    Args:
        runs: 100,000 for each league, or fewer where that would take more than about 20 seconds.
        rules: a TOML file or a mapping with its keys, such as `{"win": 2, "relegated": 1}`; or a
            list of those, of which the later win.
        deductions: the points taken from teams, such as `{"Everton": 8}`.
        assume: results to take as played, such as `["Arsenal 1-0 Chelsea"]`.
        adjust: the goals or points a match added to teams, such as `{"Tottenham": 0.4}`.
        since: add how far the odds have moved since the morning of this day.
        history: add the odds after each round.
        importance: rank the coming matches by how far their results move the odds.
    """
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise InputError(f"runs must be at least 1 and at most {MOST_RUNS:,}, not {runs:,}.")
    results, day = model.results, parse_day(since) if since else None
    if day and day > model.present.today:
        raise InputError(
            f"The odds stand at {model.present.today}, so give --since an earlier day."
        )
    model, league = model.adjusted(adjust), league and results.league(league)
    stated = rules if isinstance(rules, list) else [rules]
    rulebook = Rulebook(results, *stated, deductions and {"deductions": dict(deductions)})
    assumed = [Assumed(*row[1:]) for row in results.assumed if league in (None, row[0])]
    assumed += parse(assume)
    seasons, refusals = current_seasons(model, league, rulebook)
    seasons = assuming(results, seasons, assumed)
    _tell_of_idle_deductions(seasons)
    with thread_pool(jobs) as pool:
        found, misfits = play_out(
            model, seasons, runs, seed, pool.map, with_importance=importance, progress=progress
        )
    if not found:
        raise NoTable("\n".join(refusals + misfits))
    for reason in refusals + misfits:
        notice(f"Not simulated. {reason}")
    if history:
        found = with_rounds(model, found, seed, jobs, progress)
    return _since(day, model, found, seed, jobs) if day else found


def _tell_of_idle_deductions(seasons: list[Season]) -> None:
    named = {team for it in seasons for team in it.deducted}
    playing = {team for it in seasons for team in it.teams if team in it.deducted}
    if absent := sorted(named - playing):
        notice(f"No points deducted from {some(absent)}: not in a simulated season.")


def _since(
    day: date, model: Model, now: list[Outlook], seed: int, jobs: int | None
) -> list[Outlook]:
    days = {it.basis: [day] for it in now}
    then = earlier_outlooks(fitted_before(day, model, seed, jobs), days, now[0].runs, seed, jobs)
    if not any(then.values()):
        raise InputError(f"{day} is not in a simulated season. Give a later date for --since.")
    for season in (it for it in days if not then[it]):
        notice(
            f"No changes for {heading(season.league)}: on {day} it had no odds for {season.name}."
        )
    return [with_changes(it, then[it.basis][day]) if then[it.basis] else it for it in now]


def one_table(found: list[Outlook]) -> pl.DataFrame:
    """What `simulate` returns."""
    if matches := [it.importance for it in found if it.importance is not None]:
        return pl.concat(matches).sort("importance", descending=True, maintain_order=True)
    return stacked([it.odds if it.history is None else it.history for it in found])
