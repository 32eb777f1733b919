"""Fit on the past, and forecast what followed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np
import polars as pl

from formbook.matches.backtesting.baselines import BASE_RATES, baselines, with_draws
from formbook.matches.backtesting.compared import Compared, read_compared
from formbook.matches.backtesting.record import Backtest, Stretch
from formbook.matches.engine.registry import MODELS, spec_named
from formbook.matches.engine.scores import chances_of
from formbook.matches.fitting.fit import ModelChoice, as_results, fit, saved_parameters
from formbook.matches.model import Model
from formbook.matches.results import PLAYED, Results, parse_day
from formbook.messages import InputError, Progress


class FitOptions(TypedDict, total=False):
    """The keywords that `backtest` hands on to `fit`."""

    signals: str | Iterable[str] | None
    covariate: str | Iterable[str] | None
    jobs: int | None
    remember: bool
    progress: Progress


def backtest(
    results: Any,
    model: ModelChoice | Sequence[ModelChoice] = None,
    *,
    start: date | str | None = None,
    refit: bool = False,
    compare: Any = None,
    compare_columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    season_reset: float | None = None,
    seed: int = 1,
    **options: Unpack[FitOptions],
) -> Backtest:
    """Fit each model before `start`, then score its forecast of every match from that day on.

    Parameters stay frozen while ratings run, unless `refit` fits them again before each season.
    By default about the last third is scored, or all that a saved model has not seen.

    `compare` is anyone's forecasts: a file or a frame, a list of them, or a dict by name.
    `compare_columns` and `date_order` say how to read them, where that is not plain. The other
    keywords are those of `fit`.
    """
    _refuse_keywords(options.keys() - FitOptions.__optional_keys__)
    results = as_results(results)
    choices = [model] if model is None or isinstance(model, str | Path | Model) else list(model)
    saved = [parameters for choice in choices if (parameters := saved_parameters(choice))]
    if refit and saved:
        raise InputError("A saved model keeps its parameters. To refit, name a model instead.")
    seen = max((parameters.fit.last_match for parameters in saved if parameters.fit), default=None)

    played = results.matches.drop_nulls("home_score")
    first = _first_day(start, played, seen)
    split = played["date"].search_sorted(first, side="left")
    training, scored = played[:split], played[split:]
    if scored.is_empty() or training.is_empty():
        span = f"run from {played['date'][0]} to {played['date'][-1]}"
        raise InputError(f"A backtest needs results before {first} and from then on; these {span}.")
    others = Compared({}, pl.DataFrame())
    if compare is not None:
        others = read_compared(compare, results, first, compare_columns, date_order)

    choices = list(dict.fromkeys(choices))
    fits: list[list[Model]] = [[] for _ in choices]
    periods = list(pairwise([first, *(_season_starts(scored) if refit else []), date.max]))
    for begin, _ in periods:
        before = Results(played.filter(pl.col("date") < begin), cutoff=begin)
        for choice, own in zip(choices, fits, strict=True):
            known = replace(results, cutoff=begin) if saved_parameters(choice) else before
            fixed = season_reset if len(choices) == 1 or _resets(choice) else None
            named = own[0].name if own else choice
            found = fit(known, named, season_reset=fixed, seed=seed, **options)
            own.append(Model(found.parameters, results))

    models: dict[str, Model] = {}
    stretches: dict[str, list[Stretch]] = {}
    for choice, own in zip(choices, fits, strict=True):
        name = _unused(str(choice) if isinstance(choice, str | Path) else own[0].name, models)
        models[name] = own[-1]
        stretches[name] = [_stretch(it, *days) for it, days in zip(own, periods, strict=True)]

    chances = {
        name: np.concatenate([chances_of(it.rows) for it in own]) for name, own in stretches.items()
    }
    chances |= baselines(training, scored)
    for name, theirs in others.chances.items():
        chances[_unused(name, chances)] = with_draws(theirs, chances[BASE_RATES])
    return Backtest(first, scored, models, chances, seed, stretches, others.unmatched)


def _refuse_keywords(unknown: Collection[str]) -> None:
    if "adjust" in unknown:
        raise InputError(
            "A backtest takes no adjust, which is what you know of the matches still to come. "
            "To test what was known before each past match, give it as a covariate."
        )
    if unknown:
        raise TypeError(f"backtest() got an unexpected keyword argument {min(unknown)!r}")


def _stretch(model: Model, begin: date, end: date) -> Stretch:
    rows = model.replayed.filter(PLAYED, pl.col("date").is_between(begin, end, "left"))
    return Stretch(rows, model.spec.scores)


def _unused(name: str, taken: Collection[str]) -> str:
    return f"{name} ({len(taken) + 1})" if name in taken else name


def _resets(choice: ModelChoice) -> bool:
    """Among several models, a season reset is meant for those that have one."""
    return choice not in MODELS or "season_reset" in spec_named(str(choice)).settings


def _first_day(start: date | str | None, played: pl.DataFrame, seen: date | None) -> date:
    if played.is_empty():
        raise InputError("There is no played match to score. Add results.")
    if start is not None:
        return parse_day(start)
    if seen and seen >= played["date"][-1]:
        raise InputError(
            "The saved model was fitted on all of these matches. Fit one with --as-of, "
            "or backtest a model by its name."
        )
    if seen:
        return seen + timedelta(days=1)
    earliest, latest = played["date"][len(played) // 2], played["date"][len(played) * 3 // 4]
    openings = [day for day in _season_starts(played) if earliest <= day <= latest]
    return openings[-1] if openings else played["date"][len(played) * 2 // 3]


def _season_starts(matches: pl.DataFrame) -> list[date]:
    """The days on which a season opens, less those that follow another within half a year."""
    starts = [matches["date"][0]]
    for day in matches.group_by("league", "season").agg(pl.col("date").min())["date"].sort():
        if (day - starts[-1]).days > 182:
            starts.append(day)
    return starts[1:]
