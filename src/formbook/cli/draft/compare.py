"""`formbook draft compare`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from formbook import draft
from formbook.cli.draft.board import figures, opinions
from formbook.cli.draft.options import ClassOption, Files, Goal, prose
from formbook.cli.draft.player import ranked_among, show_cards
from formbook.cli.options import option
from formbook.cli.output import table


def compare(
    first: Annotated[str, typer.Argument(metavar="NAME", help="A name, or a player_id.")],
    second: Annotated[str, typer.Argument(metavar="NAME", help="Another, of any class.")],
    *,
    files: Files,
    year: Annotated[int | None, option("Their class, among namesakes.", metavar="YEAR")] = None,
    class_: ClassOption = None,
    goal: Goal,
) -> None:
    """Set two prospects side by side."""
    show_cards([first, second], files, year, class_, goal, _view)


def _view(cards: "draft.Cards", label: "draft.Label", tables: "draft.Tables") -> Iterator[str]:
    from formbook.draft.caveats import RATES

    players = cards.board.to_dicts()
    headers = [it["name"] for it in players]
    if len(set(headers)) < len(headers):
        headers = [it["player_id"] for it in players]
    standing, reasons, measures = [], [], []
    for him in players:
        card = cards.of(him["player_id"])
        standing.append(
            {
                "School": him["school"] or "",
                "Rank": f"{him['position']}{him['rank']} {ranked_among(him, tables)}",
                "Tier": str(him["tier"]),
                **figures(him, label),
                **opinions(him),
                "Evidence": him["evidence"],
            }
        )
        reasons.append({k: f"{100 * x:+.1f}" for k, x in card.reasons["theme", "effect"].rows()})
        measures.append(
            {
                title: text if share is None else f"{text} ({100 * share:.0f})"
                for title, text, share in card.measures["title", "text", "percentile"].rows()
            }
        )
    yield prose(f"Each as he stood at his own draft. The chance is of {label.meaning}.")
    for title, sides in [
        ("", standing),
        ("Percentage points of chance, against being average in each", reasons),
        ("Measures, with percentiles among past players at his position (100 is best)", measures),
    ]:
        rows = [
            {" ": key} | {name: own.get(key, "") for name, own in zip(headers, sides, strict=True)}
            for key in dict.fromkeys(key for own in sides for key in own)
        ]
        if rows:
            yield table(rows, title)
    if "efficiency" in cards.measures["theme"]:
        yield prose(RATES)
