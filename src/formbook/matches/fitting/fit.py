"""From results to a model: choosing one, fitting it, or loading one that was saved."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from formbook.matches.adjustments import checked_adjustments
from formbook.matches.engine.covariates import checked_covariates
from formbook.matches.engine.parameters import Parameters, read_parameters
from formbook.matches.engine.registry import MODELS, spec_named
from formbook.matches.engine.signals import parse_signals, signals_in
from formbook.matches.fitting.search import tune
from formbook.matches.model import Model
from formbook.matches.reading.read import read_results
from formbook.matches.reading.sides import is_backward, turned
from formbook.matches.results import Results
from formbook.matches.sport import describe_sport
from formbook.messages import InputError, Progress, no_progress, notice, some
from formbook.tables.cache import Entry

ModelChoice = str | Path | Model | None
"""A model's name, a saved or fitted model, or None for the one that suits the scores."""


def fit(
    results: Any,
    model: ModelChoice = None,
    *,
    as_of: date | str | None = None,
    signals: str | Iterable[str] | None = None,
    covariate: str | Iterable[str] | None = None,
    adjust: Mapping[str, float] | None = None,
    season_reset: float | None = None,
    seed: int = 1,
    jobs: int | None = None,
    remember: bool = False,
    progress: Progress = no_progress,
) -> Model:
    """Fit a model to `results`, or to anything that `read_results` takes.

    A saved or fitted `model` stays as it is, and is only applied to these results.
    Each `covariate` NAME fits a weight for the columns home_NAME and away_NAME. `adjust` adds goals
    or points a match to teams from now on. `season_reset` fixes that parameter of an Elo model
    instead of fitting it. With `remember`, the fit is kept in the cache folder, and used again
    while the played matches stay the same.
    """
    results = as_results(results)
    if as_of is not None:
        results = results.as_of(as_of)
    played = results.matches.drop_nulls("home_score")
    if played.is_empty():
        raise InputError(
            "There is no played match to learn from. Add results, or use a later date."
        )

    saved = saved_parameters(model)
    sport = describe_sport(played)
    suited = next(name for name in MODELS if not spec_named(name).objection(sport, None))
    name = saved.model if saved else str(model or suited)
    spec = spec_named(name)
    if objection := spec.objection(sport, saved.of(None) if saved else None):
        raise InputError(f"{objection} Use the model {suited}, fitted on these results.")
    fixed = {} if season_reset is None else {"season_reset": season_reset}
    if fixed and (
        saved or "season_reset" not in spec.settings or not 0 <= fixed["season_reset"] <= 1
    ):
        raise InputError("The season reset is from 0 to 1, and applies to fitting an Elo model.")

    asked = parse_signals(signals)
    allowed = asked & spec.signals
    usable = allowed & signals_in(played)
    if signals is not None and (unused := asked - usable):
        cause = "the results have none" if unused <= spec.signals else f"{name} reads scores only"
        notice(f"Not using {' or '.join(sorted(unused))}: {cause}.")
    kept_on = model.adjustments if isinstance(model, Model) else {}
    adjust = {**kept_on, **checked_adjustments(results, adjust, sport)}
    covariates = checked_covariates(played, saved.covariates if saved else covariate)
    if saved and set(checked_covariates(played, covariate)) - set(covariates):
        raise InputError("A saved model keeps its covariates. To add one, name a model to fit.")
    if saved:
        _tell_of_misfit(saved, results)
        kept = sorted(allowed & parse_signals(saved.signals))
        return Model(msgspec.structs.replace(saved, signals=kept), results, adjust)

    unfitted = Parameters(
        model=name, signals=sorted(usable), parameters=fixed, covariates=covariates
    )
    backward, training = is_backward(played), results
    if len(played) < len(results.matches) or backward.any():
        training = Results(turned(played, backward))  # or rounding would steer the search apart
    memory = _memory(training.matches, unfitted, seed) if remember else None
    if memory and (remembered := memory.load()):
        return Model(remembered, results, adjust)
    parameters = tune(unfitted, spec, training, seed=seed, jobs=jobs, progress=progress)
    if memory:
        with suppress(InputError):  # a cache that cannot be written only costs time
            memory.save(parameters)
    return Model(parameters, results, adjust)


def load_model(path: str | Path, results: Any) -> Model:
    """A saved model, applied to `results`."""
    return fit(results, Path(path))


def as_results(results: Any) -> Results:
    if not isinstance(results, Results):
        return read_results(results)
    if results.faults:
        raise InputError(results.faults[0])
    return results


def saved_parameters(model: ModelChoice) -> Parameters | None:
    """The parameters that a choice brings with it; None for a model that is still to be fitted."""
    if isinstance(model, Model):
        return model.parameters
    if model is None or model in MODELS:
        return None
    if isinstance(model, Path) or Path(model).suffix or Path(model).exists():
        return read_parameters(model)
    spec_named(model)  # raises, with the names that there are
    return None


def _tell_of_misfit(saved: Parameters, results: Results) -> None:
    strangers = saved.leagues.keys() - set(results.matches["league"].unique())
    if strangers and (not saved.fit or strangers == saved.leagues.keys()):
        notice(f"The model has values for leagues not in the data: {some(sorted(strangers))}.")
    latest = results.matches.drop_nulls("home_score")["date"][-1]
    unknown_from = results.cutoff or latest + timedelta(days=1)
    if saved.fit and saved.fit.last_match >= unknown_from:
        notice(
            f"The saved model was fitted on matches up to {saved.fit.last_match}, "
            f"so what it says of {unknown_from} on has the benefit of hindsight."
        )


def _memory(played: pl.DataFrame, *choices: object) -> Entry[Parameters]:
    return Entry("fits", Parameters, choices, played.hash_rows().to_numpy().tobytes())
