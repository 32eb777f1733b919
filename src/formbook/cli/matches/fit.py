"""`fit`."""

from pathlib import Path
from typing import Annotated

from formbook.cli.matches.options import AsOfOption, Data, Fitting, SeasonResetOption, model_option
from formbook.cli.options import option
from formbook.matches.engine.registry import spec_named
from formbook.messages import notice


def fit(
    *,
    out: Annotated[Path, option("Where to save it, as JSON.", "--out", metavar="FILE")],
    data: Data,
    as_of: AsOfOption = None,
    model: Annotated[str | None, model_option(".", "NAME")] = None,
    fitting: Fitting,
    season_reset: SeasonResetOption = None,
) -> None:
    """Evolve a model's parameters and save them."""
    if model:
        spec_named(model)  # a saved model is no choice here: it would be copied, not fitted
    results = data.read(as_of)
    fitted = fitting.fit(results, model, season_reset)
    fitted.save(out)
    notice(f"{fitted.describe()} Saved to {out}.")
