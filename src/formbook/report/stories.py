"""Each league's season as a page tells it: the odds now, last week and on earlier days."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import polars as pl

from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.history import (
    earlier_outlooks,
    fitted_before,
    with_changes,
    with_history,
)
from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.rulebook import RulesChoice
from formbook.matches.competition.season import Season
from formbook.matches.competition.simulation import outlooks
from formbook.matches.model import Model
from formbook.matches.results import PLAYED
from formbook.messages import Progress, notice

RUNS = 10_000  # a chance then has a standard error of at most half a point
_RECENT = timedelta(days=45)  # a league with no result for longer is not under way
_DAY, _WEEK = timedelta(days=1), timedelta(days=6)
_RUNS_A_DAY = 2_000  # for a point on a chart
_LEAGUE_DAYS, _FEWEST_DAYS, _MOST_DAYS = 48, 6, 16  # points on all charts together, and on each


@dataclass(frozen=True)
class Story:
    outlook: Outlook
    newest: date  # the day of the last result in any league
    since: date | None = None  # the morning that the changes in its odds are counted from

    @property
    def season(self) -> Season:
        return self.outlook.basis

    @property
    def left(self) -> int:
        """The matches still to play."""
        return int(sum(self.outlook.odds["fixtures_listed", "fixtures_added"].row(0)))

    @cached_property
    def match_days(self) -> pl.Series:
        """The date of each result, in order."""
        stages = self.season.played, self.season.later
        return pl.concat(rows.filter(PLAYED)["date"] for rows in stages).sort()

    @property
    def latest(self) -> date | None:
        """The day of its last result."""
        return self.match_days[-1] if len(self.match_days) else None

    @property
    def is_under_way(self) -> bool:
        """Not so once only a play-off for promotion is left, or its results have stopped."""
        is_open = self.outlook.table_is_open or (self.left > 0 and self.outlook.title == "final")
        return is_open and self.latest is not None and self.latest > self.newest - _RECENT

    @property
    def is_past(self) -> bool:
        return self.latest is not None and not self.is_under_way


def stories(
    model: Model,
    earlier: Model,
    *,
    runs: int | None,
    rules: RulesChoice | list[RulesChoice],
    deductions: Mapping[str, int] | None,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> dict[str, Story]:
    """By league. Only a season under way has its past played again.

    `earlier` is the model as it was fitted on older results, which spares a fit for that past.
    """
    try:
        now = outlooks(
            model,
            runs=RUNS if runs is None else runs,
            seed=seed,
            jobs=jobs,
            rules=rules,
            deductions=deductions,
            importance=True,
            progress=progress,
        )
    except NoTable as refusal:
        notice(f"Not simulated. {refusal}")
        return {}
    dates = model.results.matches.select(pl.col("date").filter(PLAYED))["date"]
    found = {it.league: Story(it, dates[-1]) for it in now}
    under_way = [it for it in found.values() if it.is_under_way]
    if not under_way:
        return found

    # The parameters stay today's, so that only the week's results move the odds.
    since, runs = dates[-1] - _WEEK, now[0].runs
    week_ago = earlier_outlooks(model, {it.season: [since] for it in under_way}, runs, seed, jobs)
    shared = _mornings(under_way, dates[0])
    days = {it.season: _within(it, shared) for it in under_way}
    earlier = fitted_before(shared[0], earlier, seed, jobs) if shared else earlier
    past = earlier_outlooks(earlier, days, min(runs, _RUNS_A_DAY), seed, jobs, progress)
    for story in under_way:
        outlook = with_history(story.outlook, past[story.season], dates[-1] + _DAY)
        if before := week_ago[story.season].get(since):
            outlook = with_changes(outlook, before)
        found[outlook.league] = Story(outlook, story.newest, since if before else None)
    return found


def _mornings(under_way: list[Story], first_result: date) -> list[date]:
    """They divide the match days evenly. All leagues share them, as each has a cost of its own."""
    played = pl.concat(it.match_days for it in under_way)
    days = played.filter(played > first_result).unique().sort()
    count = min(max(_LEAGUE_DAYS // len(under_way), _FEWEST_DAYS), _MOST_DAYS, len(days))
    return [days[len(days) * i // count] for i in range(count)]


def _within(story: Story, days: list[date]) -> list[date]:
    """From the eve of its season to its last result."""
    start, end = story.match_days[0], story.match_days[-1]
    eve = max((day for day in days if day <= start), default=start)
    return [day for day in days if eve <= day <= end]
