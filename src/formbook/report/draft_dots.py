"""Dot charts of prospects: a projection in its range, or two opinions of each player."""

from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

from formbook.draft import Cards
from formbook.draft.features.schools import UNDRAFTED
from formbook.draft.positions import check_position
from formbook.messages import InputError
from formbook.report.charts import dot_chart, dots
from formbook.report.draft_figures import PERCENTILE, percentiles_by_theme, ranked_names
from formbook.report.theme import BLUE, RED, SKY, SYMBOLS, Sketch, Trace, as_figure, axis, plain

_PROJECTED = {
    "points": ("Projected points", "Points a season", ",.0f"),
    "projection": ("Projections", "Projection", ",.3~r"),
}
"""By a board's column: the chart's title, that of its axis, and the format of its numbers."""


@as_figure
def draft_projections(board: pl.DataFrame, top: int = 30) -> Sketch:
    """The `top` projections of a board with the `fantasy` label, or a numeric one of your own."""
    name = next((it for it in _PROJECTED if it in board), None)
    if name is None:
        raise InputError("This board has no projections. Make it with label='fantasy'.")
    best = board.drop_nulls(name).sort(name, descending=True, maintain_order=True).head(top)
    mean, low, high = best.select(name, f"{name}_low", f"{name}_high")
    title, unit, spec = _PROJECTED[name]
    names = ranked_names(best)
    symbols = ["circle" if known == "full" else "circle-open" for known in best["evidence"]]
    hover = f"%{{y}}: %{{x:{spec}}}, from %{{customdata[0]:{spec}}} to %{{customdata[1]:{spec}}}"
    means = dots(names, mean, BLUE, symbols, customdata=[*zip(low, high, strict=True)])
    means |= {"hovertemplate": f"{hover}<extra></extra>", "showlegend": False}
    return dot_chart(title, names, [_spans(names, low, high), means], axis(unit, zeroline=False))


@as_figure
def scouts_and_numbers(board: pl.DataFrame, position: str | None = None, top: int = 20) -> Sketch:
    """The scouts' rank beside the numbers' for the `top` of a position, by default the first."""
    if "scouts_rank" not in board:
        raise InputError("No scout ranks this board. Make it with scouting=FILE.")
    best = _at_position(board, position).head(top)
    sides = {"Scouts": best["scouts_rank"], "Numbers": best["numbers_rank"]}
    scale = axis(f"Rank among {best['position'][0]}s", tickformat="d", nticks=6)
    return _two_opinions("Scouts and numbers", best, sides, scale)


@as_figure
def picks_and_numbers(board: pl.DataFrame, position: str | None = None, top: int = 20) -> Sketch:
    """Where the `top` of a position were picked, beside where their numbers had them."""
    if "expected_pick" not in board:
        raise InputError("This board has no picks. Make it with after_draft=True.")
    best = _at_position(board, position).head(top)
    sides = {"Real pick": best["pick"], "Numbers said": best["expected_pick"]}
    sides = {name: picks.fill_null(UNDRAFTED) for name, picks in sides.items()}
    ticks = {"tickvals": [1, 100, 200, UNDRAFTED], "ticktext": ["1", "100", "200", "None"]}
    return _two_opinions(
        "Picks and numbers",
        best,
        sides,
        axis("Pick", **ticks),
        lambda pick: "undrafted" if pick == UNDRAFTED else str(pick),
    )


@as_figure
def player_comparison(cards: Cards) -> Sketch:
    """The percentiles of the two players of a `draft.compare`, each among his own position."""
    if len(cards.board) != 2:
        raise InputError("This figure is of two players. Use draft.compare.")
    known = percentiles_by_theme(cards)
    titles = known.select(pl.col("title").unique(maintain_order=True))
    names, sides = titles["title"].to_list(), []
    for him, colour, symbol in zip(cards.board.to_dicts(), (BLUE, RED), SYMBOLS, strict=False):
        own = known.filter(player_id=him["player_id"])
        own = titles.join(own, on="title", how="left", maintain_order="left")
        name = plain(f"{him['name']} ({him['position']}, {him['draft_year']})")
        sides.append(
            dots(names, 100 * own["percentile"], colour, symbol, name=name)
            | {"text": own["text"].to_list(), "hovertemplate": "%{y}: %{text}"}
        )
    traces = [_spans(names, sides[0]["x"], sides[1]["x"]), *sides]
    scale = axis(PERCENTILE, range=[-4, 104], zeroline=False)
    title = " and ".join(cards.board["name"])
    return dot_chart(title, names, traces, scale, margin={"t": 90})  # the legend may take two rows


def _at_position(board: pl.DataFrame, position: str | None) -> pl.DataFrame:
    chosen = board["position"][0] if position is None else check_position(position)[0]
    if chosen not in board["position"]:
        raise InputError(f"This board has no {chosen}.")
    return board.filter(position=chosen).sort("rank")


def _two_opinions(
    title: str,
    board: pl.DataFrame,
    sides: dict[str, pl.Series],
    scale: dict[str, Any],
    in_words: Callable[[int], str] = str,
) -> Sketch:
    names, looks = ranked_names(board), [(RED, "diamond-open"), (BLUE, "circle")]
    traces = [
        dots(names, places, *look, name=name, hovertemplate="%{y}: %{text}")
        | {"text": [place and in_words(place) for place in places]}
        for (name, places), look in zip(sides.items(), looks, strict=True)
    ]
    spans = _spans(names, *sides.values())
    return dot_chart(title, names, [spans, *traces], scale | {"zeroline": False})


def _spans(names: list[str], starts: Iterable[Any], ends: Iterable[Any]) -> Trace:
    """A line for each name."""
    return {
        "y": [plain(name) for name in names for _ in range(3)],
        "x": [x for pair in zip(starts, ends, strict=True) for x in (*pair, None)],
        "mode": "lines",
        "line": {"color": SKY, "width": 3},
        "showlegend": False,
        "hoverinfo": "skip",
    }
