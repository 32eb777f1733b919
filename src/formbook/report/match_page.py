"""The page of match forecasts: each league, a ranking across them, and the track record."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from formbook.matches.backtesting.record import Backtest
from formbook.matches.backtesting.run import FitOptions, backtest
from formbook.matches.competition import races
from formbook.matches.competition.rulebook import RulesChoice
from formbook.matches.fitting.fit import ModelChoice, as_results, fit, saved_parameters
from formbook.matches.inspection import cautions
from formbook.matches.model import Model
from formbook.matches.results import PLAYED
from formbook.matches.sample import Sample
from formbook.messages import InputError, each_notice_once, no_progress, notice, notices_given
from formbook.report import match_figures, model_figures
from formbook.report.across_leagues import full_name, rankings
from formbook.report.league_view import leagues_of
from formbook.report.page import render, without_folders
from formbook.report.stories import Story, stories
from formbook.report.theme import Sketch, sketch_of
from formbook.tables.output_files import check_output, write_output

FEWEST_SCORED = 100  # matches; with fewer, a track record would be mostly luck


@each_notice_once()
def write_report(
    results: Any,
    path: str | Path,
    model: ModelChoice = None,
    *,
    runs: int | None = None,
    rules: RulesChoice | list[RulesChoice] = None,
    deductions: Mapping[str, int] | None = None,
    as_of: date | str | None = None,
    adjust: Mapping[str, float] | None = None,
    season_reset: float | None = None,
    seed: int = 1,
    **options: Unpack[FitOptions],
) -> None:
    """Write forecasts, season odds, ratings and a track record as one HTML file that works offline.

    `results`, `model` and the options are those of `fit` and of `simulate`. Each season is played
    10,000 times, unless `runs` says otherwise.
    """
    results = as_results(results)
    results = results if as_of is None else results.as_of(as_of)
    choices = [model, *(rules if isinstance(rules, list) else [rules])]
    inputs = [*results.files, *(Path(it) for it in choices if isinstance(it, str | Path))]
    check_output(Path(path), inputs)
    fitted = fit(results, model, adjust=adjust, season_reset=season_reset, seed=seed, **options)
    for sentence in cautions(results):
        notice(sentence)
    rivals = [fitted.name if saved_parameters(model) is None else fitted, fitted.spec.rival]
    try:
        record = _long_enough(
            backtest(results, rivals, season_reset=season_reset, seed=seed, **options)
        )
        tested, shown = list(record.models.values()), _track_record(record)
    except InputError as error:
        tested, shown = [fitted], {"lacking": str(error)}
    seasons = stories(
        fitted,
        tested[0],
        runs=runs,
        rules=rules,
        deductions=deductions,
        seed=seed,
        jobs=options.get("jobs"),
        progress=options.get("progress", no_progress),
    )
    elo = next((it for it in (fitted, *tested) if it.spec.curves), None)
    page = render(
        "matches.html",
        **_leagues(fitted, seasons),
        model=fitted,
        from_sample=isinstance(results, Sample),
        played=results.matches.select(pl.col("date").filter(PLAYED)).to_series(),
        record=shown,
        elo=elo,
        model_charts=_model_charts(fitted, elo),
        notices=without_folders([*notices_given(), *results.notices], inputs),
        full_name=full_name,
        races=races,
    )
    write_output(path, page, inputs)


def _leagues(model: Model, seasons: dict[str, Story]) -> dict[str, Any]:
    """Each league, the one that the page opens on, and the ratings of all their teams."""
    history = model.history()
    leagues = leagues_of(model, history, seasons)
    opening = max(leagues, key=lambda league: league.interest)
    teams = [team for league in leagues for team in league.table["team"]]
    lines = match_figures.rating_lines(history, teams)
    return {
        "leagues": leagues,
        "opening": opening,
        "rankings": sorted(rankings(model), key=lambda it: opening.key not in it.teams["league"]),
        # Days since 1970 are far shorter than dates, and Polars writes them far faster than Python.
        "rating_lines": lines.cast({"date": pl.List(pl.Int32)}).write_json(),
        "rating_chart": match_figures.rating_chart([match_figures.RATING_LINE]),
        "teams_shown": match_figures.TEAMS_SHOWN,
    }


def _long_enough(record: Backtest) -> Backtest:
    if (held := len(record.matches)) < FEWEST_SCORED:
        raise InputError(f"It takes {FEWEST_SCORED} matches held back from the fit, not {held}.")
    return record


def _track_record(record: Backtest) -> dict[str, Any]:
    """The model beside the next simpler one, base rates and the markets."""
    summary, name = record.summary(), next(iter(record.models))
    return {
        "dates": record.matches["date"],
        "comparisons": list(
            zip(
                summary.filter(model=name).to_dicts(),
                summary.filter(pl.col("model") == pl.col("baseline")).to_dicts(),
                strict=True,
            )
        ),
        "markets": record.market_columns(),
        "bets": [it for it in record.betting().to_dicts() if it["model"] == name and it["bets"]],
        "figure": match_figures.lead_over_baselines(summary),
        "calibration": sketch_of(match_figures.calibration)(record),
    }


def _model_charts(model: Model, elo: Model | None) -> dict[str, Sketch]:
    """Of models that the page has fitted anyway. None is fitted only to be drawn."""
    charts = {}
    if model.parameters.fit:
        charts["loss"] = sketch_of(model_figures.loss_per_generation)(model)
    if elo:
        charts["outcomes"] = sketch_of(model_figures.outcome_probabilities)(elo)
        charts["margin"] = sketch_of(model_figures.margin_multiplier)(elo)
        charts["change"] = sketch_of(model_figures.rating_change)(elo)
    return charts
