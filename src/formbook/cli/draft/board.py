"""`formbook draft board`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from formbook import draft
from formbook.cli.draft.options import (
    ClassOption,
    Files,
    Goal,
    Method,
    OverallOption,
    YearOption,
    prose,
)
from formbook.cli.output import table
from formbook.messages import chance, some

if TYPE_CHECKING:
    import polars as pl


def board(
    *,
    files: Files,
    year: YearOption = None,
    class_: ClassOption = None,
    overall: OverallOption = False,
    goal: Goal,
    method: Method,
) -> None:
    """Rank a class: each prospect's chance of success, and his tier."""
    tables = goal.joined(files, class_, year)
    asked = goal.keywords(tables)
    with method.keywords("Ranking") as how:
        ranked = draft.board(tables, year, overall=overall, **asked, **how)
    files.show(ranked, lambda: _view(ranked, asked["label"], tables), tables)


def _view(ranked: "pl.DataFrame", label: "draft.Label", tables: "draft.Tables") -> Iterator[str]:
    from formbook.draft.caveats import EVIDENCE, INVITATION, explain_surplus

    year, after = ranked["draft_year"][0], "pick" in ranked
    opening = f"The class of {year}, {'after' if after else 'before'} the draft. "
    chance_is = "The chance is"
    if "points" in ranked:
        opening += f"Points are {label.scoring} a season, with a range that holds 80% of players. "
        chance_is = f"Top {label.kind.finishes[-1]} is the chance"
    opening += f"{chance_is} of {label.meaning}."
    yield prose(opening + f" {INVITATION}" * tables.awaits_combine(year))
    flags = (ranked["evidence"] != "full").any()
    if "overall_rank" in ranked:
        yield table([_row(it, label, flags) for it in ranked.iter_rows(named=True)])
        yield prose(explain_surplus(label))
    else:
        for (position,), players in ranked.group_by("position", maintain_order=True):
            yield table([_row(it, label, flags) for it in players.iter_rows(named=True)], position)
    if "numbers_say" in ranked:
        yield from _disagreements(ranked)
    if flags:
        yield prose(EVIDENCE)
    if "votes" in ranked:
        yield prose("The order is by votes. Chance is the worlds' mean, and is not calibrated.")
    if after:
        yield prose(
            "By numbers is the pick that went with his pre-draft rank at his position. "
            "Went says whether his real pick was much later or earlier than that. A blank pick is "
            "undrafted."
        )


def _row(him: dict[str, Any], label: "draft.Label", flags: bool) -> dict[str, Any]:
    def those(**headers: str) -> dict[str, Any]:
        return {header: him[name] for name, header in headers.items() if name in him}

    row = those(rank="Rank", tier="Tier")
    if "overall_rank" in him:
        row = {"Rank": him["overall_rank"], "Position": f"{him['position']}{him['rank']}"}
    row |= those(name="Player", school="School", votes="Votes")
    row |= figures(him, label)
    row |= those(scouts_rank="Scouts", numbers_rank="Numbers")
    row |= those(pick="Pick", expected_pick="By numbers", went="Went")
    return row | ({"Evidence": him["evidence"].replace("full", "")} if flags else {})


def figures(him: dict[str, Any], label: "draft.Label") -> dict[str, str]:
    """The forecasts in a row of a board, by their headers."""
    shown = {}
    if him.get("over_replacement") is not None:
        shown["Surplus"] = f"{him['over_replacement']:.1f}"
    if (name := label.projected) and him.get(name) is not None:
        mean, low, high = (label.shown(him[name + end]) for end in ("", "_low", "_high"))
        shown |= {name.capitalize(): mean, "80% range": f"{low} to {high}"}
    tops = {
        f"Top {n}": chance(him[f"p_top_{n}"]) for n in label.kind.finishes if f"p_top_{n}" in him
    }
    return shown | (tops or {"Chance": chance(him["probability"])})


def opinions(him: dict[str, Any]) -> dict[str, str]:
    """Where the scouts, the numbers alone and the teams put a player, as far as a board says."""
    shown = {}
    if him.get("numbers_rank"):
        for header, rank in [("Scouts", him["scouts_rank"]), ("Numbers", him["numbers_rank"])]:
            shown[header] = f"{him['position']}{rank}" if rank else "unranked"
    return shown | ({"Pick": str(him["pick"] or "undrafted")} if "pick" in him else {})


def _disagreements(ranked: "pl.DataFrame") -> Iterator[str]:
    import polars as pl

    for say, words in [("higher", "more"), ("lower", "less")]:
        better_rank = pl.min_horizontal("numbers_rank", "scouts_rank")
        players = ranked.filter(numbers_say=say).sort(better_rank, maintain_order=True).to_dicts()
        listed = some(
            f"{it['name']} ({it['position']}{it['numbers_rank']}, to the scouts "
            + (f"{it['position']}{it['scouts_rank']})" if it["scouts_rank"] else "unranked)")
            for it in players
        )
        if listed:
            yield prose(f"The numbers like these {words} than the scouts do: {listed}.")
