"""The odds as they stood on earlier days, from what was known then."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import polars as pl

from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.odds import stacked
from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.play_out import FEWEST_RUNS, Mapper, play_out
from formbook.matches.competition.season import Season
from formbook.matches.fitting.fit import fit
from formbook.matches.model import Model
from formbook.matches.results import PLAYED
from formbook.matches.rewind import Rewind
from formbook.messages import Progress, no_progress, notice, some
from formbook.numerics.workers import thread_pool

_DAY = timedelta(days=1)
_FEWER = 20  # times fewer runs for each day of a history


def fitted_before(day: date, model: Model, seed: int, jobs: int | None) -> Model:
    """The model without today's adjustments, and refitted if it saw a match from `day` on."""
    record, signals = model.parameters.fit, model.parameters.signals
    model = replace(model, adjustments={}) if model.adjustments else model
    if record is None or record.last_match < day:
        return model
    with_all = signals is None or model.spec.signals <= set(signals)
    earlier = fit(
        model.results.as_of(day),
        model.name,
        signals=None if with_all else signals,
        covariate=model.parameters.covariates,
        seed=seed,
        jobs=jobs,
    )
    return Model(earlier.parameters, model.results)


def earlier_outlooks(
    model: Model,
    days: Mapping[Season, Sequence[date]],
    runs: int,
    seed: int,
    jobs: int | None,
    progress: Progress = no_progress,
) -> dict[Season, dict[date, Outlook]]:
    """Each season on the mornings of its days, in order, but for those with no odds."""
    played = model.results.matches["date", "home", "home_score"].filter(PLAYED)
    debuts = dict(played.group_by("home").agg(pl.col("date").min()).rows())
    rated_from = {it: min(debuts.get(team, date.max) for team in it.teams) for it in days}
    days = {it: [day for day in own if day > rated_from[it]] for it, own in days.items()}
    every = sorted({day for own in days.values() for day in own})
    found: dict[Season, dict[date, Outlook]] = {season: {} for season in days}
    if not every:
        return found
    rewind, by_league = Rewind(model, every), {season.league: season for season in days}

    def play(day: date, mapper: Mapper = map) -> list[Outlook]:
        then, seasons = rewind.to(day), []
        for season in (it for it, own in days.items() if day in own):
            with suppress(NoTable):
                seasons.append(season.at(then.results.matches, day))
        return play_out(then, seasons, runs, seed, mapper)[0] if seasons else []

    with thread_pool(jobs) as pool:
        # Threads share out the days or, of a single day, the runs.
        by_day = pool.map(play, every) if len(every) > 1 else [play(every[0], pool.map)]
        for done, (day, outlooks) in enumerate(zip(every, by_day, strict=True), 1):
            for outlook in outlooks:
                found[by_league[outlook.league]][day] = outlook
            progress(done, len(every))
    return found


def with_rounds(
    model: Model, now: list[Outlook], seed: int, jobs: int | None, progress: Progress
) -> list[Outlook]:
    """With the odds before the season and after each round. The last are today's."""
    played = model.results.matches.select("date", "league", "season", "home", "away", "home_score")
    played = played.filter(PLAYED)
    today = model.results.cutoff or played["date"][-1] + _DAY
    mornings = {
        it.basis: _mornings(played.filter(league=it.league, season=it.season)) or [today]
        for it in now
    }
    past = {
        season: [day for day in days[:-1] if day > played["date"][0]]
        for season, days in mornings.items()
    }
    if starts := [days[0] for days in past.values() if days]:
        # One fit, on the matches before the first of these days, serves them all.
        model = fitted_before(min(starts), model, seed, jobs)
    runs = min(max(now[0].runs // _FEWER, FEWEST_RUNS), now[0].runs)
    earlier, found = earlier_outlooks(model, past, runs, seed, jobs, progress), []
    for outlook in now:
        days, own = mornings[outlook.basis], earlier[outlook.basis]
        if lacking := [str(day) for day in past[outlook.basis] if day not in own]:
            notice(f"No odds for {outlook.basis} on {some(lacking)}: too little was known.")
        number = pl.col("date").replace_strict(days, range(len(days)), return_dtype=pl.Int64)
        found.append(with_history(outlook, own, days[-1], number.alias("round")))
    return found


def with_history(
    outlook: Outlook, earlier: Mapping[date, Outlook], today: date, *labels: pl.Expr
) -> Outlook:
    """The table of the history starts with any `labels`, and then the `date`."""
    days = {**earlier, today: outlook}
    dates = pl.Series("date", [day for day, it in days.items() for _ in range(len(it.odds))])
    history = stacked([it.odds for it in days.values()]).insert_column(0, dates)
    return replace(outlook, history=history.select(*labels, pl.all()), earlier=earlier)


def with_changes(outlook: Outlook, before: Outlook) -> Outlook:
    """With how far its odds have moved from those of an earlier day."""
    names = dict.fromkeys(["expected_points", "p_1", *outlook.races])
    changes = {
        f"change_{it.removeprefix('p_')}": pl.col(it) - pl.col(f"{it}_right") for it in names
    }
    joined = outlook.odds.join(before.odds["team", *names], "team", maintain_order="left")
    return replace(outlook, odds=joined.select(*outlook.odds.columns, **changes))


def _mornings(played: pl.DataFrame) -> list[date]:
    """The day of the first match, and the day after each round.

    A round ends where most of a day's teams have played since it began, and so have half of those
    who are still playing. So a match that was put off makes no round of its own.
    """
    days: dict[date, set[str]] = {}
    for day, home, away in played.select("date", "home", "away").iter_rows():
        days.setdefault(day, set()).update((home, away))
    last_day = {team: day for day, teams in days.items() for team in teams}
    found, busy = list(days)[:1], set[str]()
    for previous, day in pairwise(days):
        busy |= days[previous]
        playing = sum(last >= day for last in last_day.values())
        if 2 * len(busy & days[day]) > len(days[day]) and 2 * len(busy) >= playing:
            found.append(previous + _DAY)
            busy = set()
    return [*found, max(days) + _DAY] if days else []
