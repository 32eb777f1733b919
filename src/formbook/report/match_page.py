"""The page of match forecasts: each league, the track record, and how the model works."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from formbook.matches.backtesting import backtest
from formbook.matches.fitting import ModelChoice, as_results, fit, saved_parameters
from formbook.matches.membership import appearances
from formbook.matches.model import Model
from formbook.matches.results import PLAYED
from formbook.matches.season import simulate
from formbook.messages import InputError, Progress, no_progress
from formbook.report import match_figures, model_figures
from formbook.report.page import each_notice_once, render
from formbook.tables.write import refuse_input, write_file

FEWEST_SCORED = 100  # matches; with fewer, a track record would be mostly luck
_FORM = 5


@each_notice_once()
def write_report(
    results: Any,
    path: str | Path,
    model: ModelChoice = None,
    *,
    signals: str | Iterable[str] | None = None,
    runs: int = 10_000,
    seed: int = 1,
    jobs: int | None = None,
    remember: bool = False,
    progress: Progress = no_progress,
) -> None:
    """Write forecasts, season odds, ratings and a track record as one HTML file that works offline.

    `results`, `model` and the options are those of `fit`. Each season is played out `runs` times.
    """
    results = as_results(results)
    inputs = [*results.files, *([Path(model)] if isinstance(model, str | Path) else [])]
    refuse_input(Path(path), inputs)
    search: dict[str, Any] = {
        "seed": seed,
        "jobs": jobs,
        "remember": remember,
        "progress": progress,
    }
    fitted = fit(results, model, signals=signals, **search)
    elo = fitted if fitted.name == "elo" else fit(results, "elo", **search)
    is_saved = saved_parameters(model) is not None
    page = render(
        "matches.html",
        model=fitted,
        played=results.matches.filter(PLAYED)["date"],
        leagues=_leagues(fitted, runs, seed, jobs),
        runs=runs,
        record=_track_record(fitted, is_saved, signals, search),
        elo=elo,
        figures=model_figures,
        teams_shown=match_figures.TEAMS_SHOWN,
    )
    write_file(path, page, inputs)


def _leagues(model: Model, runs: int, seed: int, jobs: int | None) -> list[dict[str, Any]]:
    forecasts, history = model.forecasts(), model.history()
    ratings = model.ratings().join(_form(model), on="team", how="left", maintain_order="left")
    leagues = []
    for name in sorted({*ratings["league"], *forecasts["league"]}):
        teams = ratings.filter(league=name)
        league = {
            "name": name,
            "matches": forecasts.filter(league=name).to_dicts(),
            "teams": teams.to_dicts(),
            "history": match_figures.rating_lines(history, teams["team"].to_list(), 0),
        }
        try:
            season = simulate(model, name, runs=runs, seed=seed, jobs=jobs)
            rated = season.join(ratings, on="team", how="left", maintain_order="left")
            league["season"] = rated.to_dicts()
        except InputError as error:
            league["no_season"] = str(error)
        leagues.append(league)
    return leagues


def _form(model: Model) -> pl.DataFrame:
    """Each team's latest results, oldest first, as a text such as `WWDLW`."""
    margin = (pl.col("scored") - pl.col("conceded")).sign()
    letter = margin.replace_strict({1: "W", 0: "D", -1: "L"}, return_dtype=pl.String)
    sides = appearances(model.results.matches.filter(PLAYED))
    return sides.group_by("team").agg(form=letter.sort_by("date").tail(_FORM).str.join()).collect()


def _track_record(
    model: Model, is_saved: bool, signals: str | Iterable[str] | None, search: dict[str, Any]
) -> dict[str, Any]:
    """The model beside the next simpler one. Unless it was saved, it is fitted on earlier years."""
    rivals = [model if is_saved else model.name, "classic-elo" if model.name == "elo" else "elo"]
    try:
        record = backtest(model.results, rivals, signals=signals, **search)
    except InputError as error:
        return {"lacking": str(error)}
    if len(record.matches) < FEWEST_SCORED:
        held = len(record.matches)
        return {"lacking": f"It takes {FEWEST_SCORED} matches held back from the fit, not {held}."}
    summary = record.summary()
    return {
        "dates": record.matches["date"],
        "comparisons": list(
            zip(
                summary.filter(model=model.name).to_dicts(),
                summary.filter(pl.col("model") == pl.col("baseline")).to_dicts(),
                strict=True,
            )
        ),
        "markets": record.market_columns(),
        "bets": [it for it in record.betting().to_dicts() if it["model"] == model.name],
        "figure": match_figures.lead_over_baselines(summary),
        "calibration": match_figures.calibration(record),
    }
