"""The harder tests of a backtest, a few figures for each."""

from contextlib import suppress
from typing import Any

import polars as pl

from formbook.draft.evaluation.backtest import SLICES, backtest
from formbook.draft.evaluation.record import Backtest
from formbook.draft.reading.sheets import with_sheets
from formbook.draft.reading.tables import Tables
from formbook.messages import InputError


def harder_tests(
    tables: Tables | Any, record: Backtest, scouting: Any = None, **options: Any
) -> pl.DataFrame:
    """`slice`, `title` and the summary of all positions, for each test that the tables allow.

    `options` are the keywords with which `backtest` made the `record`.
    """
    tables, years = with_sheets(tables, scouting), record.forecasts["draft_year"]
    options["seed"] = record.seed

    def no_drills() -> Backtest:
        if record.no_drills is not None:
            return Backtest(record.no_drills, record.seed)
        return backtest(tables, years[0], years[-1], slice="no-drills", **options)

    replays = {
        "drafted": record.drafted,
        "no-drills": no_drills,
        "newest": lambda: backtest(tables, slice="newest", **options),
    }
    tests = [pl.DataFrame(schema={"slice": pl.String, "title": pl.String})]
    for name, replay in replays.items():
        with suppress(InputError):  # no picks, say, or no class that is new enough
            scores = replay().summary().remove(method="base rate")
            overall = scores.filter(position=scores["position"][-1])
            tests.append(overall.with_columns(slice=pl.lit(name), title=pl.lit(SLICES[name])))
    return pl.concat(tests, how="diagonal_relaxed")
