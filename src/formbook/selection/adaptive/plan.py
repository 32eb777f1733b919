"""From a table and a learner to a search that suits their cost."""

import math
import re
import time
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from threadpoolctl import threadpool_limits

from formbook.messages import InputError, Progress, no_progress, notice
from formbook.numerics.workers import generator, thread_pool, worker_count
from formbook.selection.adaptive.evolution import Effort, Space
from formbook.selection.adaptive.judges import Judge, LinearJudge, ThesisJudge
from formbook.selection.adaptive.metrics import FOR_CLASSES, Metric, find_metric
from formbook.selection.adaptive.prices import FTest, f_test, tried_prices, usual_prices
from formbook.selection.adaptive.scikit import ScikitJudge, weight_keyword
from formbook.selection.adaptive.screening import linear_judge, shortlist, strongest_subsets
from formbook.selection.adaptive.target import Splitter
from formbook.selection.adaptive.voting import Contest, Vote, hold, run_world
from formbook.selection.learners import Learner, Stop, find_learner
from formbook.selection.learners.scikit import seeded
from formbook.selection.settings import LEARNERS
from formbook.selection.subsets import Floats, Positions

_FOR_QUANTITIES = re.compile("r2|error|deviance|variance|d2_pinball")  # in a scorer's name
_MOST_WORK = 2e10  # multiplications in one world of the linear learner: some ten seconds
_LARGE = 200_000  # cells; from here on, folds hardly change the winner and few worlds will do
_FEW_WORLDS = 3


@dataclass(frozen=True)
class Request:
    """The user's choices. None leaves one to the plan."""

    learner: Any
    fitness: str | None
    scoring: Any
    worlds: int | None
    effort: dict[str, int]
    """The fields of `Effort` that the user set."""
    max_time: float | None
    seed: int
    jobs: int


class Outcome(NamedTuple):
    vote: Vote
    features: Positions
    """The table's column for each feature of the vote's masks."""
    judge: Judge


def wants_regression(learner: Any, scoring: Any) -> bool | None:
    """Whether the learner or the scorer's name is for a quantity; None if neither says."""
    if learner is None:
        return bool(_FOR_QUANTITIES.search(scoring)) if isinstance(scoring, str) else None
    if isinstance(learner, Learner) or learner in ("lda", "ridge", *LEARNERS):
        return learner == "ridge"
    if isinstance(learner, BaseEstimator) and (is_classifier(learner) or is_regressor(learner)):
        return is_regressor(learner)
    raise InputError(
        f"The learner is one of lda, ridge, {', '.join(LEARNERS)}, or an instance of a "
        f"scikit-learn classifier or regressor, not {learner!r}."
    )


def search_table(
    x: Any,
    splitter: Splitter,
    space: Space,
    request: Request,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Outcome:
    """The quickest learner always searches. Any other judge then starts from what it found.

    A budget counts subsets, not seconds, so that the result does not depend on the machine.
    """
    deadline, jobs = time.time() + (request.max_time or math.inf), worker_count(request.jobs)
    target = splitter.target
    metric = find_metric(request.fitness, request.scoring, target)
    screen = linear_judge(x, shortlist(x, target, space), target)
    judge = _judge(x, screen, metric, request)
    contest = _screening(screen, splitter, space, Effort(deadline=deadline), request.seed)
    features = len(screen.encoding.features)
    worlds = _FEW_WORLDS if screen.table.size >= _LARGE else 10
    if judge is not screen:
        contest = _after_screening(contest, judge, jobs)
        worlds = _FEW_WORLDS if features > 50 else worlds

    effort = replace(contest.effort, **request.effort)
    if isinstance(judge, ScikitJudge) or metric.scorer or request.learner == "mlp":
        worlds, effort = _FEW_WORLDS, replace(effort, budget=min(40 + 3 * features, 300))
    if request.effort.keys() & {"population", "generations"}:
        effort = replace(effort, budget=math.inf)
    contest, worlds = replace(contest, effort=effort), request.worlds or worlds

    vote = _vote(contest, worlds, jobs, executor, progress)
    if effort.is_late:
        notice(
            f"max_time ended the search in world {len(vote.winners)} of {worlds}, "
            "with the best that it had found."
        )
    elif vote.fitness.max() == -np.inf:
        raise InputError("The learner failed on every subset of the allowed sizes. Allow others.")
    return Outcome(vote, screen.encoding.features, judge)


def _screening(
    screen: LinearJudge, splitter: Splitter, space: Space, effort: Effort, seed: int
) -> Contest:
    """The quickest learner's contest among the shortlisted features, with its budget and prices."""
    features, offered = screen.encoding.features, int((~space.pinned).sum())
    short = Space(space.pinned[features], space.least, min(space.most, len(features)))
    starts = strongest_subsets(screen, short)
    contest = Contest(screen, splitter, short, effort, starts, usual_prices(offered), seed)
    contest = replace(contest, effort=replace(effort, budget=_budget(contest, screen)))
    # The test of what is left out needs spare rows, and features that y has not yet sifted.
    if len(features) < len(space.pinned) or screen.target.evidence.sum() <= len(screen.design) + 10:
        return contest
    return replace(contest, prices=tried_prices(offered, partial(_trial, contest, screen)))


def _after_screening(screening: Contest, judge: Judge, jobs: int) -> Contest:
    """A shorter contest for a costlier judge, which starts from the screen's winners."""
    with thread_pool(jobs) as threads:
        found = hold(screening, _FEW_WORLDS, threads, no_progress)
    starts = np.vstack([found.kept, found.winners])
    if not isinstance(judge, LinearJudge):
        starts = np.vstack([starts, screening.starts[::-3]])
    budget = max(60, screening.effort.budget / 10)
    effort = replace(screening.effort, population=12, patience=3, budget=budget)
    return replace(screening, judge=judge, starts=starts, effort=effort)


def _budget(contest: Contest, screen: LinearJudge) -> float:
    """As many subsets as bound the arithmetic of one world of the linear learner."""
    splits = contest.splitter.splits(generator(contest.seed, "budget"))
    size = len(screen.design)
    if size > 100:  # then it matters how large the good subsets are
        fitness = contest.score(splits, Stop())(contest.starts)
        size = screen.terms.used(contest.starts)[np.argmax(fitness)].sum()
    predictions = sum(len(split.test) for split in splits) * len(screen.target.outputs)
    return max(60, _MOST_WORK // (len(splits) * size**3 / 6 + predictions * (size + 30)))


def _trial(contest: Contest, screen: LinearJudge, prices: Floats) -> tuple[int, FTest]:
    (best,) = run_world(replace(contest, prices=prices), 0, Stop())
    rest = f_test(screen.design, screen.terms.used(best.mask[None])[0], screen.target)
    return (best.mask & ~contest.space.pinned).sum(), rest


def _vote(
    contest: Contest, worlds: int, jobs: int, executor: Executor | None, progress: Progress
) -> Vote:
    """Threads take whole worlds. scikit-learn holds the GIL, so processes share its fits."""
    judge, effort, space = contest.judge, contest.effort, contest.space
    if not isinstance(judge, ScikitJudge):
        with thread_pool(jobs) as threads:
            return hold(contest, worlds, executor or threads, progress)
    subsets = min(effort.budget, 2 ** len(space.pinned))
    fits = worlds * subsets * (len(contest.splitter.given or []) or contest.splitter.folds)
    with threadpool_limits(1):  # on small fits, a library's own threads only spin
        if not (executor or effort.is_late):
            contest = replace(contest, judge=judge.spread(jobs, contest.starts[0], fits))
        # The learner may see what the screen cannot, so it first climbs down from all features.
        largest = contest.starts[[contest.starts.sum(axis=1).argmax()]]
        climb = replace(effort, population=1, generations=1, deadline=_halfway_to(effort.deadline))
        found = hold(replace(contest, starts=largest, effort=climb), 1, executor, no_progress)
        contest = replace(contest, starts=np.vstack([contest.starts, found.winners]))
        return hold(contest, worlds, executor, progress)


def _halfway_to(deadline: float) -> float:
    return (time.time() + deadline) / 2


def _judge(x: Any, screen: LinearJudge, metric: Metric, request: Request) -> Judge:
    learner, target = request.learner, screen.target
    if learner is None and len(target.outputs) == 2 and not np.ptp(target.evidence):
        return replace(screen, metric=metric, is_logistic=True)
    if learner in (None, "lda", "ridge"):
        return screen if metric == screen.metric else replace(screen, metric=metric)
    if isinstance(learner, str | Learner):
        if target.weights is not None:
            raise InputError(f"The learner {learner!r} takes no sample_weight. The default does.")
        compiled = find_learner(learner)
        return ThesisJudge(screen.encoding, screen.table, target, metric, compiled, request.seed)
    if target.weights is not None:
        weight_keyword(learner)
    is_default = request.fitness is None and request.scoring is None
    if is_default and is_classifier(learner) and not hasattr(learner, "predict_proba"):
        metric = FOR_CLASSES["auc"]
    return ScikitJudge.of(seeded(learner, request.seed), x, screen.encoding, target, metric)
