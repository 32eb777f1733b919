"""The default method: one ridge regression for all positions, calibrated to the label.

Hits are too few to learn from directly. So it learns a grade from two richer signals, the number
behind the label and where past players were drafted, and then how grades turn into hits.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from formbook.draft.features.catalogue import SCOUTS
from formbook.draft.methods import scouts
from formbook.draft.methods.least_squares import solve
from formbook.draft.methods.logistic import fit_logistic
from formbook.draft.methods.ridge_inputs import Inputs, inputs
from formbook.draft.training import Floats, Mask, PlayerPool
from formbook.numerics.workers import one_blas_thread

OWN_EFFECT = 0.5
"""The scale of a position's own weights, against those that all positions share."""
PICK_SHARE = 0.85
"""How much of the target is the pick. The league's judgement is less noisy than one career."""

_EARLY_PICKS = 30  # added to a pick before its log is taken, or the first few would be all
_GRADE_PRIOR, _GRADE_PRECISION = 1.0, 2.0  # log-odds a standard deviation, for small tables
_TREND_PRECISION = 10.0  # on the drift of the hit rate, in log-odds a decade
_LEAST_SLOPE = 1e-3  # so that the order never turns over
_UNKNOWN_PLAYER = 0.1  # the quantile of past grades that goes to one of whom nothing is known
_CLEARLY_FREE = 0.02  # the gain in correlation for which an own label gives up the usual target


class Grading(NamedTuple):
    """One fit, for the players of the class of whom the same kinds of thing are known."""

    members: Mask
    grade: Floats
    """Everyone's. A past player's is from a fit without him."""
    teachers: Mask
    """The training players whose grades are of the same kind as the members'."""


@dataclass(frozen=True)
class Ridge:
    """A fit, as what it says of the players to rank."""

    inputs: Inputs
    weights: Floats
    """[player, column]: log-odds for a standard deviation."""
    baseline: Floats
    """The log-odds of an average prospect of his year, or of a weak one if nothing is known."""
    pick_effect: Floats
    """What his own pick adds to them; 0 before the draft."""
    list_effect: Floats
    """What his places on short lists add."""
    gradings: list[Grading]

    @property
    def effects(self) -> Floats:
        return self.weights * self.inputs.z

    @property
    def log_odds(self) -> Floats:
        return self.baseline + self.pick_effect + self.list_effect + self.effects.sum(axis=1)


@one_blas_thread()
def fit_ridge(pool: PlayerPool, after_draft: bool = False) -> Ridge:
    """No player's result depends on who else is in his class, unless a short list has both."""
    given = inputs(pool)
    training, ranked = pool.mask("training") & pool.at_learnable.any(axis=1), pool.mask("ranked")
    unknown = ranked & (pool.players["evidence"] == "none").to_numpy()
    given.z[unknown], given.known[unknown] = 0, False
    usable = given.usable()

    groups, own_grade = [], np.zeros(len(ranked))
    for columns in np.unique(usable[ranked], axis=0):
        members = ranked & (usable == columns).all(axis=1)
        weights, grade, teachers = _with_scouts(pool, given, columns, members, training)
        floor = np.where(unknown, np.quantile(grade[teachers], _UNKNOWN_PLAYER), 0)
        groups.append((Grading(members, grade + floor, teachers), weights, floor))
        own_grade[members] = grade[members]
    listed = np.zeros(len(ranked))
    if pool.mask("short_listed").any():
        listed = scouts.reordering(own_grade, pool.short_lists)

    baseline, pick_effect, list_effect = np.zeros((3, len(ranked)))
    fit = Ridge(given, np.zeros_like(given.z), baseline, pick_effect, list_effect, [])
    for (members, grade, teachers), weights, floor in groups:
        kept, pick = 1.0, np.zeros(len(ranked))
        if after_draft:
            kept, pick = _weigh_against_pick(pool, grade, teachers)
        grading = Grading(members, kept * (grade + listed) + pick, teachers)
        baseline, per_grade = calibrate(pool, grading, "hit")
        fit.weights[members] = per_grade * kept * weights[members]
        fit.baseline[members] = (baseline + per_grade * kept * floor)[members]
        fit.list_effect[members] = per_grade * kept * listed[members]
        fit.pick_effect[members | ~ranked] = per_grade * pick[members | ~ranked]
        fit.gradings.append(grading)
    return fit


def _with_scouts(
    pool: PlayerPool, given: Inputs, columns: Mask, members: Mask, training: Mask
) -> tuple[Floats, Floats, Mask]:
    """`_grades`, blended with the scouts' score if that is among the columns, and the teachers."""
    is_scouts = given.columns(lambda it: it is SCOUTS)
    weights, grade = _grades(pool, given, columns & ~is_scouts, training)
    if not (columns & is_scouts).any():
        return weights, grade, training
    score = np.where(given.known, given.z, np.nan)[:, is_scouts][:, 0]
    outcome = _within_position(pool, pool.numbers("measure"), training)
    own, theirs, grade, teachers = scouts.blend(grade, score, outcome, training, members)
    return own * weights + theirs * is_scouts, grade, teachers


def _grades(
    pool: PlayerPool, given: Inputs, columns: Mask, training: Mask
) -> tuple[Floats, Floats]:
    """The weights as [player, column], and each player's grade, from these columns alone."""
    # Each position's weights are the shared ones plus its own.
    scales = np.column_stack([np.ones(len(training)), OWN_EFFECT * pool.at_learnable])

    def fitted(target: Floats, either_way: Mask, sign: float = 1) -> tuple[Floats, Floats]:
        taught = ~np.isnan(target)
        design = scales[taught, :, None] * given.z[taught][:, None, columns]
        free = np.tile(either_way[columns], scales.shape[1])
        solution, held_out = solve(design.reshape(taught.sum(), -1), target[taught], free)
        weights = np.zeros_like(given.z)
        weights[:, columns] = scales @ solution.reshape(scales.shape[1], -1)
        grade = (weights * given.z).sum(axis=1)
        grade[taught] = held_out
        return sign * weights, sign * grade

    outcome = _within_position(pool, pool.numbers("measure"), training)
    if not pool.label.is_own:
        return fitted(_target(pool, outcome, training), given.either_way)

    # The user's label may mean success, or failure, or have nothing to do with either.
    def agreement(grade: Floats) -> float:
        x, y = grade[training] - grade[training].mean(), outcome[training]
        return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1.0))

    value = _within_position(pool, np.sqrt(pool.numbers("value").clip(0)), training)
    usual = [
        fitted(
            _target(pool, np.where(np.isnan(value), sign * outcome, value), training),
            given.either_way,
            sign,
        )
        for sign in (1, -1)
    ]
    best = max(usual, key=lambda it: agreement(it[1]))
    free = fitted(np.where(training, outcome, np.nan), np.ones_like(columns))
    return free if agreement(free[1]) > agreement(best[1]) + _CLEARLY_FREE else best


def calibrate(pool: PlayerPool, grading: Grading, event: str) -> tuple[Floats, float]:
    """Each player's log-odds of an event at a grade of 0, and what a grade of 1 adds to them."""
    grade, training = grading.grade, grading.teachers
    spread = grade[training].std() or 1.0
    # A top share is as common at every position. Other labels are not.
    positions = pool.at_learnable[:, :0] if pool.label.kind.is_top_share else pool.at_learnable
    context = np.column_stack([decades(pool, training), positions])
    intercept, slope, *shifts = fit_logistic(
        np.column_stack([grade / spread, context])[training],
        pool.numbers(event)[training],
        precision=[_GRADE_PRECISION, _TREND_PRECISION, *[1.0] * positions.shape[1]],
        prior=[_GRADE_PRIOR, *[0.0] * context.shape[1]],
    )
    return intercept + context @ shifts, max(slope, _LEAST_SLOPE) / spread


def decades(pool: PlayerPool, training: Mask) -> Floats:
    """Since the training players' mean year. A trend is carried at most five years past them."""
    time = pool.numbers("draft_year") / 10
    return np.minimum(time, time[training].max() + 0.5) - time[training].mean()


def _weigh_against_pick(pool: PlayerPool, grade: Floats, training: Mask) -> tuple[float, Floats]:
    """The weight that a grade keeps once the pick is known, and what each pick is worth."""
    root_pick = np.exp(pool.numbers("log_pick") / 2)
    pick = _within_position(pool, -root_pick, training)
    outcome = _within_position(pool, pool.numbers("measure"), training)
    rows = training & ~np.isnan(pick)
    per_grade, per_pick = np.linalg.lstsq(np.column_stack([grade, pick])[rows], outcome[rows])[0]
    return max(per_grade, _LEAST_SLOPE), per_pick * np.nan_to_num(pick)


def _target(pool: PlayerPool, outcome: Floats, training: Mask) -> Floats:
    """In standard deviations within a position; NaN for the players who teach nothing."""
    pick = _within_position(
        pool, -np.log(np.exp(pool.numbers("log_pick")) + _EARLY_PICKS), training
    )
    target = np.where(np.isnan(pick), outcome, PICK_SHARE * pick + (1 - PICK_SHARE) * outcome)

    # The latest classes have picks but no outcomes yet. They teach what their picks lead to.
    both = training & ~np.isnan(pick)
    follows = target[both] @ pick[both] / (pick[both] @ pick[both]) if both.any() else np.nan
    return np.where(training, target, np.where(pool.mask("past"), follows * pick, np.nan))


def _within_position(pool: PlayerPool, x: Floats, training: Mask) -> Floats:
    z = np.full(len(x), np.nan)
    for rows in pool.at_learnable.T:
        if len(seen := x[rows & training & ~np.isnan(x)]):
            z[rows] = (x[rows] - seen.mean()) / (seen.std() or 1.0)
    return z
