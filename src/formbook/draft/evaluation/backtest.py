"""The backtest: each class's board as it stood then, against how the players turned out."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from formbook.draft import ranking
from formbook.draft.caveats import tell_left_out
from formbook.draft.evaluation.record import Backtest
from formbook.draft.features.catalogue import SCOUTS
from formbook.draft.features.leaks import FEWEST
from formbook.draft.labels import Label, as_label, outcomes
from formbook.draft.methods.classifiers import Evolve
from formbook.draft.methods.dispatch import Method, as_method, method_name, part, predict
from formbook.draft.methods.logistic import expit, fit_logistic
from formbook.draft.methods.prediction import Run
from formbook.draft.positions import check_position
from formbook.draft.reading.sheets import with_sheets
from formbook.draft.reading.tables import Tables
from formbook.draft.training import LOG_PICK, PlayerPool, before_draft
from formbook.messages import InputError, Progress, no_progress, notice

SLICES = {
    "drafted": "Drafted players only",
    "no-drills": "Without drills",
    "newest": "The newest classes, on two seasons",
}
"""The harder tests, with their titles."""
_USUAL_CLASSES = 12
_SHORT_WINDOW = 2


def backtest(
    tables: Tables | Any,
    start: int | None = None,
    end: int | None = None,
    position: str | None = None,
    *,
    label: str | Label = "starter",
    method: str | Evolve = "ridge",
    after_draft: bool = False,
    train_from: int | None = None,
    scouting: Any = None,
    slice: str | None = None,
    harder: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Backtest:
    """Replay the classes from `start` to `end`: by default the last 12 whose outcomes are known.

    `slice` is one of the harder tests: `drafted`, `no-drills` or `newest`. `harder` also does
    most of the work of `harder_tests`, for much less than that would take by itself.
    """
    if slice is not None and slice not in SLICES:
        raise InputError(f"The slice is one of {', '.join(SLICES)}, not {slice!r}.")
    tables = with_sheets(tables, scouting)
    label, chosen = as_label(label, tables), as_method(method)
    if slice == "newest":
        start, label = max(_first_unfinished(tables, label), start or 0), sliced(label, slice)
    truth = tables.prospects.select("player_id", "draft_year", "position", "combine_invite")
    truth = truth.hstack(outcomes(tables, label))
    years = _classes(truth.filter("combine_invite"), label, position, start, end, train_from)

    run, left_out, boards, without_drills = Run(after_draft, seed, jobs), {}, [], []
    for done, year in enumerate(years):
        pool = before_draft(tables, year, label, train_from, after_draft)
        left_out[year], outcome = pool.left_out, _as_it_turned_out(pool, tables, truth)
        replay = partial(
            _forecasts, outcome, position, chosen, run, part(progress, done, len(years))
        )
        boards.append(replay(pool.without_drills() if slice == "no-drills" else pool))
        if harder:
            with suppress(InputError):  # drills may be all that is known
                without_drills.append(replay(pool.without_drills()))
        progress(done + 1, len(years))
    _tell_left_out(left_out)

    no_drills = pl.concat(without_drills) if len(without_drills) == len(years) else None
    record = Backtest(pl.concat(boards), seed, no_drills)
    return record.drafted() if slice == "drafted" else record


def _forecasts(
    outcome: pl.DataFrame,
    position: str | None,
    method: Method,
    run: Run,
    progress: Progress,
    pool: PlayerPool,
) -> pl.DataFrame:
    """One class's part of `Backtest.forecasts`."""
    predictions = predict(pool, ranking.positions_to_rank(pool, position), method, run, progress)
    players = ranking.with_predictions(pool, predictions).drop("hit", "value", "pick")
    players = ranking.in_order(players.join(outcome, on="player_id"), method_name(method))
    extra = ["hit", "value", "pick", "base_rate", "order_probability"]
    extra += ["evidence", *next(iter(predictions.values())).projections]
    extra += [name for name in ("actual", "scouts", "scouts_probability") if name in players]
    return players.select(*ranking.board_columns(players), *extra)


def sliced(label: Label, slice: str | None) -> Label:
    """The label by which a harder test is scored."""
    return replace(label, window=_SHORT_WINDOW) if slice == "newest" else label


def _first_unfinished(tables: Tables, label: Label) -> int:
    if label.is_own or label.window <= _SHORT_WINDOW:
        raise InputError(
            f"The newest slice needs a built-in label of over {_SHORT_WINDOW} seasons."
        )
    scored = tables.prospects.filter(outcomes(tables, label)["measure"].is_not_null())
    return max(scored["draft_year"], default=tables.classes[0]) + 1


def _classes(
    invitees: pl.DataFrame,
    label: Label,
    position: str | None,
    start: int | None,
    end: int | None,
    train_from: int | None,
) -> list[int]:
    labelled = invitees.filter(
        pl.col("measure").is_not_null(), pl.col("position").is_in(check_position(position))
    )["draft_year"]
    known = labelled.unique().sort().to_list()
    if not known:
        raise InputError(
            f"No class has {label.window} NFL seasons on record, so none can be scored."
        )
    years = [year for year in known if (start or 0) <= year <= (end or known[-1])]
    if start is None:
        years = [
            year
            for year in years[-_USUAL_CLASSES:]
            if labelled.is_between(train_from or 0, year - label.window).sum() >= 5 * FEWEST
        ] or years[-1:]
    if not years:
        raise InputError(
            f"No such class can be scored. Outcomes are known for {known[0]} to {known[-1]}."
        )
    if end and end > known[-1]:
        notice(f"Scoring up to {known[-1]}: the outcomes of later classes are not known yet.")
    return years


def _as_it_turned_out(pool: PlayerPool, tables: Tables, truth: pl.DataFrame) -> pl.DataFrame:
    """The class's invitees, judged by the training players' bar, and the baselines."""
    rows = len(pool.players)  # later classes come later, so these are the same players
    players = truth.head(rows).with_columns(
        *pool.players.select("training", "ranked"), pick=tables.prospects["pick"].head(rows)
    )
    players = players.with_columns(hit=pool.label.hit(pl.col("training")), log_pick=LOG_PICK)
    columns = {"order_probability": _chances_by(players["log_pick"], players["hit"], pool)}
    if SCOUTS in pool.features:
        columns["scouts_probability"] = _chances_by(pool.values[SCOUTS.name], players["hit"], pool)
    if pool.label.projected:
        columns["actual"] = players["amount"]
    return (
        players.with_columns(
            base_rate=pl.col("hit").filter("training").mean().over("position"), **columns
        )
        .filter("ranked", "combine_invite", pl.col("hit").is_not_null())
        .select("player_id", "hit", "value", "pick", "base_rate", *columns)
    )


def _chances_by(score: pl.Series, hits: pl.Series, pool: PlayerPool) -> pl.Series:
    """A baseline's probabilities, by a logistic regression on its score for each position."""
    x, hit = score.to_numpy(), hits.cast(pl.Float64).to_numpy()
    chances = np.full(len(score), np.nan)
    for position in pool.learnable:
        taught = pool.mask("training", position) & ~np.isnan(x)
        if taught.any():
            intercept, slope = fit_logistic(x[taught, None], hit[taught], precision=0.1)
            at = pool.mask("ranked", position)
            chances[at] = expit(intercept + slope * x[at])
    return pl.Series(chances, nan_to_null=True)


def _tell_left_out(by_year: dict[int, dict[str, str]]) -> None:
    reasons = {}
    for left_out in by_year.values():
        for column, reason in left_out.items():
            years = [str(year) for year, own in by_year.items() if own.get(column) == reason]
            when = "" if len(years) == len(by_year) else f" in {', '.join(years)}"
            reasons[f"{column}{when}"] = reason
    tell_left_out(reasons)
