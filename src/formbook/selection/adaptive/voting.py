"""Several worlds, each on its own folds, and the features that their winners agree on."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from formbook.messages import InputError, Progress
from formbook.numerics.workers import generator
from formbook.selection.adaptive.evolution import Best, Effort, Score, Space, evolve
from formbook.selection.adaptive.judges import Judge
from formbook.selection.adaptive.target import Split, Splitter
from formbook.selection.learners import Stop
from formbook.selection.subsets import Floats, Masks
from formbook.selection.worlds import run_tasks

AGREEMENT = 1 / 3
"""A feature that wins in more than this share of the worlds is kept."""


class Vote(NamedTuple):
    winners: Masks
    """[world, feature]"""
    fitness: Floats
    kept: Masks


@dataclass(frozen=True)
class Contest:
    """All that a worker needs to run any of the worlds."""

    judge: Judge
    splitter: Splitter
    space: Space
    effort: Effort
    starts: Masks
    prices: Floats
    """What a subset pays, summed over the rows, for each count of features that are not pinned."""
    seed: int

    def priced(self) -> Self:
        """With its prices changed from nats into the judge's metric, if that is no likelihood.

        A row's log likelihood varies by about 1 / sqrt(2), so the spread of the first start's
        metric from fold to fold tells the rate of exchange.
        """
        if self.judge.metric.in_nats:
            return self
        rng = generator(self.seed, "price")
        splits = self.splitter.drawn(5, rng) + self.splitter.drawn(5, rng)
        validate = self.judge.validator(splits, Stop(), self.effort.deadline)
        for start in self.starts:  # the first on which the learner works
            if np.isfinite(scores := validate(start[None])[0]).any():
                break
        scores, rows = scores[np.isfinite(scores)], self.splitter.target.evidence.sum() / 5
        rate = np.sqrt(2 * rows * scores.var(ddof=1)) if len(scores) > 1 else 0
        return replace(self, prices=self.prices * rate)

    def score(self, splits: list[Split], stop: Stop) -> Score:
        """The held-out metric, less the price of a subset's size."""
        validate = self.judge.validator(splits, stop, self.effort.deadline)
        evidence = self.splitter.target.evidence
        shares = np.array([evidence[split.test].sum() for split in splits])
        rows = evidence[np.unique(np.concatenate([split.test for split in splits]))].sum()
        prices = self.prices / rows
        in_nats = self.judge.metric.in_nats or np.asarray

        def score(masks: Masks) -> Floats:
            scores = validate(masks)
            weights = ~np.isnan(scores) * shares
            if not weights.any():
                raise InputError(
                    "No split can be scored. With so few rows of a class in each, use fewer "
                    "folds, or the default fitness."
                )
            with np.errstate(invalid="ignore"):
                mean = np.nansum(scores * weights, axis=1) / weights.sum(axis=1)
            return in_nats(mean) - prices[(masks & ~self.space.pinned).sum(axis=1)]

        return score


def run_world(contest: Contest, world: int, stop: Stop) -> list[Best]:
    """The world's winner; or none, if the time was up before any but the first world began."""
    if world and contest.effort.is_late:
        return []
    rng = generator(contest.seed, "adaptive world", world)
    score = contest.score(contest.splitter.splits(rng), stop)
    return [evolve(score, contest.space, contest.effort, contest.starts, rng)]


def hold(contest: Contest, worlds: int, pool: Executor | None, progress: Progress) -> Vote:
    """Run the worlds on the pool, or else one after another in this thread."""
    contest, found = contest.priced(), []
    if pool is not None:
        found = run_tasks(partial(run_world, contest), range(worlds), worlds, pool, progress)
    else:
        for world in range(worlds):
            progress(world, worlds)
            found += run_world(contest, world, Stop())
    masks, fitness = np.array([it.mask for it in found]), np.array([it.fitness for it in found])
    return Vote(masks, fitness, _agreed(contest, masks, fitness))


def _agreed(contest: Contest, winners: Masks, fitness: Floats) -> Masks:
    """The features that win often, and as many of the next as earn their place on new folds.

    Near copies of one feature split its votes, so a share alone could drop them all.
    """
    share, space = winners.mean(axis=0), contest.space
    fewest, most = (share > AGREEMENT).sum(), np.count_nonzero(share)
    options = space.top(share, np.arange(fewest, most + 1))
    if most > space.most:  # the cut may then fall among copies
        options = np.vstack([options, winners])
    options = options[np.sort(np.unique(options, axis=0, return_index=True)[1])]
    if len(options) == 1:
        return options[0]
    if not contest.effort.is_late:
        splits = contest.splitter.splits(generator(contest.seed, "agreement"))
        scores = np.fmax(contest.score(splits, Stop())(options), -np.inf)
        if scores.max() > -np.inf:
            return options[scores.argmax()]
    return winners[fitness.argmax()]
