"""Playing out seasons: their matches are priced together, and each is run in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from formbook.matches.competition.certainty import ENOUGH_FOR_LOTS
from formbook.matches.competition.counts import Counts, Tally
from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.outlook import Outlook, outlook_of
from formbook.matches.competition.play import plan
from formbook.matches.competition.runs import Coming
from formbook.matches.competition.season import Season
from formbook.matches.competition.stages import Stages
from formbook.matches.model import Model
from formbook.matches.results import Results
from formbook.messages import InputError, Progress, no_progress, notice
from formbook.numerics.workers import generator

Mapper = Callable[[Callable[[int], Counts], Iterable[int]], Iterator[Counts]]
"""`map`, or a pool's."""

RUNS = 100_000
MOST_RUNS = 10_000_000
MOST_MATCHES = 10**11  # played in all runs of all leagues: about a quarter of an hour on one core
FEWEST_RUNS = 1_000
_USUAL_MATCHES = 2 * 10**9  # above which the default is fewer runs
_A_TEAM, _A_LEAGUE = 10, 100  # the matches that cost as much as one of these does in a run
_BATCH, _BATCH_MATCHES = 2_000, 4_000_000  # at most; each has its own random stream


def play_out(
    model: Model,
    seasons: Sequence[Season],
    runs: int | None,
    seed: int,
    mapper: Mapper = map,
    *,
    with_importance: bool = False,
    progress: Progress = no_progress,
) -> tuple[list[Outlook], list[str]]:
    """The outlooks, and why any season has none."""
    coming = _coming(model.results) if with_importance else {}
    every = [Stages(it, coming.get(it.league, ())) for it in seasons]
    runs = _runs(runs, every)
    priced, first = model.price(pl.concat(it.fixtures for it in every)), 0
    started, refusals = [], []
    for stages in every:  # a pool plays each season's batches while the next is being prepared
        season, rows = stages.season, priced.slice(first, len(stages.fixtures))
        first += len(rows)
        # The errors in ratings stand at one day for all later stages, whatever is listed of them.
        rows = rows.with_columns(
            date=pl.when(pl.int_range(pl.len()) < len(season.remaining))
            .then("date")
            .otherwise(pl.lit(season.later_day))
        )
        try:
            stages.start(plan(model, rows, season.teams, season.name) if len(rows) else None)
        except NoTable as refusal:
            refusals.append(str(refusal))
            continue
        tally = Tally(stages, with_importance)
        started.append((tally, _batches(tally, runs, seed, mapper)))
    found: list[Outlook] = []
    for tally, batches in started:
        total = next(batches)
        for counts in batches:
            total = Counts(*map(np.add, total, counts))
            progress(len(found) * runs + total.runs, len(started) * runs)
        found.append(outlook_of(tally, total, runs))
    return found, refusals


def _coming(results: Results) -> Mapping[str, list[Coming]]:
    found: dict[str, list[Coming]] = {}
    for league, *match in results.coming_round().select("league", "date", "home", "away").rows():
        found.setdefault(league, []).append(Coming(*match))
    return found


def _runs(asked: int | None, every: list[Stages]) -> int:
    cost = sum(_A_LEAGUE + it.left + _A_TEAM * len(it.season.teams) for it in every if it.left)
    runs = asked or RUNS
    while not asked and runs > FEWEST_RUNS and runs * cost > _USUAL_MATCHES:
        runs //= 10
    if runs * cost > MOST_MATCHES:
        raise InputError(
            f"{runs:,} runs of these leagues would take too long. Ask for {MOST_MATCHES // cost:,} "
            "or fewer, or for one league."
        )
    if runs < RUNS and not asked:
        notice(f"There is so much to play that each league gets {runs:,} runs. --runs sets more.")
    return runs


def _batches(tally: Tally, runs: int, seed: int, mapper: Mapper) -> Iterator[Counts]:
    stages = tally.stages
    size = min(max(_BATCH_MATCHES // max(len(stages.season.played) + stages.left, 1), 1), _BATCH)

    def batch(first: int) -> Counts:
        rng = generator(seed, "season", stages.season.league, first)
        return tally.count(stages.play(rng, min(size, runs - first)))

    if not stages.left:  # one batch will do, unless it shows that something is left to lots
        once = batch(0)
        is_open = (once.places % once.runs).any() or (once.races % once.runs).any()
        if once.runs >= ENOUGH_FOR_LOTS and not is_open:
            return iter([once])
    return mapper(batch, range(0, runs, size))
