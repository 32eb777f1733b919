"""`formbook draft study`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from formbook import draft
from formbook.cli.draft.options import Files, Search, prose
from formbook.cli.options import option
from formbook.cli.output import table
from formbook.draft.positions import POSITIONS, STUDIED_POSITIONS
from formbook.messages import counted
from formbook.selection import LEARNERS

if TYPE_CHECKING:
    import polars as pl


def _several(metavar: str, default: str) -> object:
    return option("Repeat for more.", metavar=metavar, show_default=default)


def study(
    *,
    files: Files,
    learner: Annotated[list[str] | None, _several("|".join(LEARNERS), "all")] = None,
    position: Annotated[
        list[str] | None, _several("|".join(POSITIONS), ", ".join(STUDIED_POSITIONS))
    ] = None,
    label: Annotated[list[str] | None, _several("NAME", "durable, starter, elite")] = None,
    train_to: Annotated[int, option("The last training class.", metavar="YEAR")] = 2010,
    test_to: Annotated[int, option("The last test class and season.", metavar="YEAR")] = 2014,
    search: Search,
) -> None:
    """Repeat the experiment of McKenzie's thesis. It says how long it will take, and can resume."""
    from formbook.draft.labels import THESIS_LABELS

    tables, settings = files.tables, search.settings()
    with search.running("Searching") as (executor, how):
        results = draft.study(
            tables,
            learner or LEARNERS,
            settings,
            positions=position or STUDIED_POSITIONS,
            labels=label or THESIS_LABELS,
            train_to=train_to,
            test_to=test_to,
            executor=executor,
            **how,
        )
    files.show(results, lambda: _view(results, train_to, test_to))


def _view(results: "pl.DataFrame", train_to: int, test_to: int) -> Iterator[str]:
    worlds = counted(results["worlds"].drop_nulls()[0], "world")
    yield prose(
        f"Trained on the classes up to {train_to} and tested on {train_to + 1} to {test_to}, with "
        f"careers counted to {test_to} and {worlds} a search. As "
        "in the thesis, the test classes are judged on shorter windows, which flatters their hit "
        "rate: compare selectors with each other, not with the training base rate."
    )
    for (position, label), cell in results.group_by("position", "label", maintain_order=True):
        rows = [
            {
                "Selector": ", ".join(filter(None, [row["learner"], row["selector"]])),
                "Hits": f"{row['hits']}/{row['picks']}",
                "Share": f"{row['share']:.0%} [{row['low']:.0%}, {row['high']:.0%}]"
                if row["picks"]
                else "",
                "Round": row["mean_round"],
                "Undrafted": row["undrafted"],
                "AUC": row["auc"],
                "Value order": row["value_correlation"],
            }
            for row in cell.iter_rows(named=True)
        ]
        rates = f"{cell['training_rate'][0]:.1%} in training, {cell['share'][0]:.1%} in the test"
        formats = {"Round": ".1f", "AUC": ".2f", "Value order": ".2f"}
        yield table(rows, f"{position}, {label}: base rate {rates}", **formats)
    yield prose(
        "First drafted takes as many players as singular selection, in the real draft's order. AUC "
        "and value order (Spearman's correlation with value) judge a ranking of all test players: "
        "by votes for singular selection, and by pick for all drafted."
    )
