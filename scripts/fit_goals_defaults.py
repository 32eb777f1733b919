"""Fit the goals model's defaults on the built-in sample before July 2015, from round numbers."""

import json
from dataclasses import replace
from pathlib import Path

from formbook.matches.engine.parameters import Parameters
from formbook.matches.engine.spec import Range, ranges_of
from formbook.matches.fitting.search import tune
from formbook.matches.models import goals
from formbook.matches.models.goals.settings import IDLE_COST, Settings
from formbook.matches.reading.read import sample
from formbook.matches.results import Results
from formbook.matches.sport import Sport

DEFAULTS = Path(goals.__file__).with_name("defaults.json")


def fit_defaults() -> dict[str, float]:
    def space(sport: Sport, present: frozenset[str]) -> dict[str, Range]:
        return ranges_of(Settings, present) | {"idle_cost": IDLE_COST}

    played = sample(as_of="2015-07-01").matches.drop_nulls("home_score")
    unfitted = Parameters(model="goals", signals=["goals"], parameters={})
    fitted = tune(unfitted, replace(goals.SPEC, space=space), Results(played), seed=1).parameters
    return {name: float(f"{fitted[name]:.2g}") for name in json.loads(DEFAULTS.read_text())}


if __name__ == "__main__":
    DEFAULTS.write_text(json.dumps(fit_defaults(), indent=2) + "\n")
