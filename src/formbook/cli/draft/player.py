"""`formbook draft player`."""

from collections.abc import Callable, Iterator
from os.path import exists
from typing import Annotated, Any

import typer

from formbook import draft
from formbook.cli.draft.board import figures, opinions
from formbook.cli.draft.options import ClassOption, Files, Goal, prose
from formbook.cli.options import option
from formbook.cli.output import table
from formbook.messages import InputError, chance
from formbook.tables.addresses import is_url


def player(
    name: Annotated[str, typer.Argument(metavar="NAME", help="His name, or his player_id.")],
    *,
    files: Files,
    year: Annotated[int | None, option("His class, among namesakes.", metavar="YEAR")] = None,
    class_: ClassOption = None,
    goal: Goal,
) -> None:
    """Explain one prospect: percentiles, reasons, and the past players most like him."""
    show_cards([name], files, year, class_, goal, _view)


def show_cards(
    names: list[str],
    files: Files,
    year: int | None,
    class_: str | None,
    goal: Goal,
    view: Callable[["draft.Cards", "draft.Label", "draft.Tables"], Iterator[str]],
) -> None:
    import polars as pl

    # An address may hold a password, so it must not be echoed as a name.
    swapped = any(map(exists, names)) and not all(map(exists, files.data or []))
    if swapped or any(map(is_url, names)):
        raise InputError("Give each player's name first, and then the data.")
    tables = goal.joined(files, class_, year)
    asked = goal.keywords(tables)
    cards = draft.compare(tables, *names, year=year, **asked)
    sections = [part.with_columns(section=pl.lit(title)) for title, part in vars(cards).items()]
    rows = pl.concat(sections, how="diagonal_relaxed").select("section", pl.exclude("section"))
    files.show(rows, lambda: view(cards, asked["label"], tables), tables)


def ranked_among(him: dict[str, Any], tables: "draft.Tables") -> str:
    year = him["draft_year"]
    is_watched = tables.watched is not None and year in tables.watched["draft_year"]
    return f"on the watch list for {year}" if is_watched else f"in the class of {year}"


def _view(player: "draft.Cards", label: "draft.Label", tables: "draft.Tables") -> Iterator[str]:
    import polars as pl

    from formbook.draft.caveats import EVIDENCE, RATES

    him = player.board.row(0, named=True)
    who = ", ".join(filter(None, [him["name"], him["position"], him["school"]]))
    standing = prose(
        f"Number {him['rank']} at {him['position']} {ranked_among(him, tables)}, in tier "
        f"{him['tier']}. His chance of {label.meaning} is {chance(him['probability'])}."
    )
    yield f"{who}\n{standing}"
    if facts := (figures(him, label) if label.projected in him else {}) | opinions(him):
        yield table([facts])
    if him["evidence"] != "full":
        known = "thin" if him["evidence"] == "thin" else "no"
        yield prose(f"There is {known} evidence on him. {EVIDENCE}")
    effect = pl.col("effect")
    for title, side in [("What raises it", effect > 0), ("What lowers it", effect < 0)]:
        reasons = player.reasons.filter(side).sort(-effect.abs())
        if len(reasons):
            shown = reasons.select(Effect=100 * effect, For="theme", Mainly="text")
            yield table(shown, f"{title}, in percentage points", Effect="+.1f")
    if len(player.missing):
        yield prose(f"Not known: {', '.join(player.missing['what'])}.")
    if him["evidence"] == "none":
        return
    measures = player.measures.select(
        Measure="title", Value="text", Percentile=100 * pl.col("percentile")
    )
    yield table(measures, f"Against past {him['position']}s (100 is best)", Percentile=".0f")
    if "efficiency" in player.measures["theme"]:
        yield prose(RATES)
    similar = player.comparables.select(
        Player="name",
        Class="draft_year",
        School="school",
        Pick="pick",
        Games="games",
        Value="value",
        Outcome=pl.when("hit").then(pl.lit("hit")).otherwise(pl.lit("miss")),
    )
    yield table(similar, f"The closest past prospects, each over {label.seasons}", Value=".0f")
