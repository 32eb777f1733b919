"""Dot charts of prospects: a projection in its range, or two opinions of each player."""

from collections.abc import Iterable
from typing import Any

import polars as pl
from plotly.graph_objects import Figure

from formbook.draft import Cards
from formbook.draft.features.schools import UNDRAFTED
from formbook.draft.positions import check_position
from formbook.messages import InputError
from formbook.report.draft_figures import PERCENTILE, ranked_names
from formbook.report.theme import BLUE, NAMES_DOWN, RED, SKY, SYMBOLS, Trace, axis, figure, plain


def draft_projections(board: pl.DataFrame, top: int = 30) -> Figure:
    """The `top` projections of a board with the `fantasy` label, or a numeric one of your own."""
    name = next((it for it in ("points", "projection") if it in board), None)
    if name is None:
        raise InputError("This board has no projections. Make it with label='fantasy'.")
    best = board.drop_nulls(name).sort(name, descending=True, maintain_order=True).head(top)
    mean, low, high = best.select(name, f"{name}_low", f"{name}_high")
    names, spec = ranked_names(best), ",.0f" if name == "points" else ",.3~r"
    hover = f"%{{y}}: %{{x:{spec}}}, from %{{customdata[0]:{spec}}} to %{{customdata[1]:{spec}}}"
    dots = _dots(
        names, mean, BLUE, ["circle" + "-open" * (it != "full") for it in best["evidence"]]
    )
    dots |= {
        "customdata": [*zip(low, high, strict=True)],
        "hovertemplate": hover + "<extra></extra>",
    }
    title = "Projected points" if name == "points" else "Projections"
    scale = axis("Points a season" if name == "points" else "Projection")
    return _dot_chart(title, [_spans(names, low, high), dots | {"showlegend": False}], scale)


def scouts_and_numbers(board: pl.DataFrame, position: str | None = None, top: int = 20) -> Figure:
    """The scouts' rank beside the numbers' for the `top` of a position, by default the first."""
    if "scouts_rank" not in board:
        raise InputError("No scout ranks this board. Make it with scouting=FILE.")
    best = _at_position(board, position).head(top)
    sides = {"Scouts": best["scouts_rank"], "Numbers": best["numbers_rank"]}
    scale = axis(f"Rank among {best['position'][0]}s", tickformat="d", nticks=6)
    return _two_opinions("Scouts and numbers", best, sides, scale)


def picks_and_numbers(board: pl.DataFrame, position: str | None = None, top: int = 20) -> Figure:
    """Where the `top` of a position were picked, beside where their numbers had them."""
    if "expected_pick" not in board:
        raise InputError("This board has no picks. Make it with after_draft=True.")
    best = _at_position(board, position).head(top)
    sides = {"Real pick": best["pick"], "Numbers said": best["expected_pick"]}
    sides = {name: picks.fill_null(UNDRAFTED) for name, picks in sides.items()}
    ticks = {"tickvals": [1, 100, 200, UNDRAFTED], "ticktext": ["1", "100", "200", "None"]}
    chart = _two_opinions("Picks and numbers", best, sides, axis("Pick", **ticks))
    for trace, picks in zip(chart.data[1:], sides.values(), strict=True):
        trace.text = ["undrafted" if pick == UNDRAFTED else str(pick) for pick in picks]
    return chart


def player_comparison(cards: Cards) -> Figure:
    """The percentiles of the two players of a `draft.compare`, each among his own position."""
    if len(cards.board) != 2:
        raise InputError("This figure is of two players. Use draft.compare.")
    known = cards.measures.drop_nulls("percentile")
    titles = known.sort("theme", maintain_order=True).select(
        pl.col("title").unique(maintain_order=True)
    )
    names, sides = titles["title"].to_list(), []
    for him, colour, symbol in zip(cards.board.to_dicts(), (BLUE, RED), SYMBOLS, strict=False):
        own = known.filter(player_id=him["player_id"])
        own = titles.join(own, on="title", how="left", maintain_order="left")
        dots = _dots(names, 100 * own["percentile"], colour, symbol)
        dots |= {"name": plain(f"{him['name']} ({him['position']}, {him['draft_year']})")}
        sides.append(dots | {"text": own["text"].to_list(), "hovertemplate": "%{y}: %{text}"})
    traces = [_spans(names, sides[0]["x"], sides[1]["x"]), *sides]
    return _dot_chart(" and ".join(cards.board["name"]), traces, axis(PERCENTILE, range=[-4, 104]))


def _at_position(board: pl.DataFrame, position: str | None) -> pl.DataFrame:
    chosen = board["position"][0] if position is None else check_position(position)[0]
    if chosen not in board["position"]:
        raise InputError(f"This board has no {chosen}.")
    return board.filter(position=chosen).sort("rank")


def _two_opinions(
    title: str, board: pl.DataFrame, sides: dict[str, pl.Series], scale: dict[str, Any]
) -> Figure:
    names = ranked_names(board)
    traces = [
        _dots(names, places, colour, symbol)
        | {"name": name, "text": places.to_list(), "hovertemplate": "%{y}: %{text}"}
        for (name, places), colour, symbol in zip(
            sides.items(), (RED, BLUE), ("diamond-open", "circle"), strict=True
        )
    ]
    return _dot_chart(title, [_spans(names, *sides.values()), *traces], scale)


def _dots(names: list[str], places: pl.Series, colour: str, symbol: str | list[str]) -> Trace:
    marker = {"color": colour, "symbol": symbol, "size": 10, "line": {"width": 2, "color": colour}}
    return {"y": [*map(plain, names)], "x": places.to_list(), "mode": "markers", "marker": marker}


def _spans(names: list[str], starts: Iterable[Any], ends: Iterable[Any]) -> Trace:
    """A line for each name. As the first trace, it also puts the names in order."""
    return {
        "y": [plain(name) for name in names for _ in range(3)],
        "x": [x for pair in zip(starts, ends, strict=True) for x in (*pair, None)],
        "mode": "lines",
        "line": {"color": SKY, "width": 3},
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _dot_chart(title: str, traces: list[Trace], scale: dict[str, Any]) -> Figure:
    height = 130 + 26 * len(traces[-1]["y"])
    return figure(title, traces, height, xaxis=scale | {"zeroline": False}, yaxis=NAMES_DOWN)
