"""`ratings`."""

from collections.abc import Iterator
from typing import Annotated

from formbook.cli.matches.options import AsOfOption, Data, Forecasting, ModelOption, inputs
from formbook.cli.options import FormatOption, OutOption, option
from formbook.cli.output import emit, table


def ratings(
    *,
    data: Data,
    history: Annotated[
        bool, option("Each team's rating after each of its matches.", "--history")
    ] = False,
    as_of: AsOfOption = None,
    model: ModelOption = None,
    fitting: Forecasting,
    format: FormatOption = None,
    out: OutOption = None,
) -> None:
    """Rate every current team."""
    from formbook.matches.leagues.naming import heading
    from formbook.matches.present import UNRANKED

    results = data.read_current(as_of)
    fitted = fitting.fit(results, model)
    rows = fitted.history() if history else fitted.ratings()

    def view() -> Iterator[str]:
        yield fitted.describe()
        shown = fitted.spec.ratings
        formats = {name.capitalize(): spec for name, spec in shown.formats.items()}
        if fitted.legend:
            yield fitted.legend
        for league in sorted(set(rows["league"]), key=lambda it: (it == UNRANKED, it)):
            own = rows.filter(league=league).drop("league")
            own = own if history or league == UNRANKED else own.with_row_index("#", offset=1)
            yield table(own.rename(str.capitalize), heading(league), **formats)

    emit(rows, view, format, out, inputs(results, model))
