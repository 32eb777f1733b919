"""The page of one draft class."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from formbook import draft
from formbook.draft.caveats import EVIDENCE, explain_surplus
from formbook.draft.evaluation.metrics import THESIS_GROUP, verdict
from formbook.draft.labels import as_label
from formbook.draft.positions import POSITIONS
from formbook.draft.ranking import TIER_ODDS
from formbook.draft.reading.tables import SIMULATED
from formbook.messages import InputError, Progress, each_notice_once, no_progress, notices_given
from formbook.report import draft_dots, draft_figures
from formbook.report.page import render, slugs, without_folders
from formbook.report.theme import Sketch, sketch_of
from formbook.tables.output_files import check_output, write_output

_CHARTED = 15
_GROUPS = {
    "went-later": ("Went later than the numbers said", "went", ["later"]),
    "went-earlier": ("Went earlier than the numbers said", "went", ["earlier"]),
    "numbers-higher": ("Higher by numbers than by scouts", "numbers_say", ["higher"]),
    "numbers-lower": ("Lower by numbers than by scouts", "numbers_say", ["lower"]),
    "full-evidence": ("Full evidence", "evidence", ["full"]),
    "thin-evidence": ("Thin evidence, or none", "evidence", ["thin", "none"]),
}
"""Whom the board can be narrowed to: by key, a title, and a column with the values that count."""


@each_notice_once()
def write_draft_report(
    tables: draft.Tables | Any,
    path: str | Path,
    year: int | None = None,
    position: str | None = None,
    *,
    label: str | draft.Label = "starter",
    after_draft: bool = False,
    train_from: int | None = None,
    scouting: Any = None,
    class_: Any = None,
    overall: bool = False,
    search: draft.Evolve | None = None,
    seed: int = 1,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> None:
    """Write a class's board, cards and track record as one HTML file that works offline.

    The board is that of the default method. `search` only says which features it would choose.
    """
    tables = draft.with_sheets(tables, scouting, class_, year)
    label, search = as_label(label, tables), search or draft.Evolve()
    check_output(Path(path), tables.files)
    asked: dict[str, Any] = {
        "position": position,
        "label": label,
        "after_draft": after_draft,
        "train_from": train_from,
    }
    on_reading = notices_given()
    cards = draft.cards(tables, year, overall=overall, **asked)
    caveats = notices_given()[len(on_reading) :]
    board, year = cards.board, cards.board["draft_year"][0]
    positions = [code for code in POSITIONS if code in board["position"]]
    asked |= {"seed": seed, "jobs": jobs}
    record = _track_record(replace(tables, watched=None), asked)
    notes = [it for it in notices_given() if it not in (*caveats, *SIMULATED)]
    weights = draft.feature_use(tables, year, method="ridge", **asked)
    numbers_alone = tables.without_scouts()
    chosen = draft.feature_use(numbers_alone, year, method=search, progress=progress, **asked)
    page = render(
        "draft.html",
        year=year,
        positions=positions,
        players=_players(cards),
        groups=_groups(board),
        charts={code: _charts(board.filter(position=code), label) for code in positions},
        weights=weights.to_dicts(),
        chosen=chosen.to_dicts(),
        record=record,
        label=label,
        finishes=label.kind.finishes,  # only the fantasy label has any
        search=search,
        after_draft=after_draft,
        scouted="scouts_rank" in board,
        overall=overall,
        simulated=tables.simulated,
        caveats=caveats,
        notices=without_folders(notes, tables.files),
        evidence=EVIDENCE,
        surplus=explain_surplus(label),
        tier_odds=TIER_ODDS,
    )
    write_output(path, page, tables.files)


def _players(cards: draft.Cards) -> list[dict[str, Any]]:
    """The rows of the board, best first, each with his `key` in addresses and his card's parts."""
    by_id = cards.board.sort("player_id")  # so that namesakes keep their keys on any board
    keys = dict(zip(by_id["player_id"], slugs(by_id["name"]), strict=True))
    players = draft_figures.best_first(cards.board).to_dicts()
    for part in ("measures", "reasons", "missing", "comparables"):
        by_player = getattr(cards, part).rows_by_key("player_id", named=True, include_key=True)
        for player in players:
            player[part] = by_player.get(player["player_id"], [])
    return [player | {"key": keys[player["player_id"]]} for player in players]


def _groups(board: pl.DataFrame) -> list[dict[str, Any]]:
    """Those of the filter's groups that have a member."""
    return [
        {"key": key, "title": title, "members": set(members)}
        for key, (title, column, values) in _GROUPS.items()
        if column in board
        and len(members := board.filter(board[column].is_in(values))["player_id"])
    ]


def _charts(board: pl.DataFrame, label: draft.Label) -> dict[str, Sketch]:
    """Of one position."""
    charts = {}
    if label.projected and board[label.projected].count():
        charts["projections"] = sketch_of(draft_dots.draft_projections)(board, _CHARTED)
    if "scouts_rank" in board and board["scouts_rank"].count():
        charts["scouts"] = sketch_of(draft_dots.scouts_and_numbers)(board, top=_CHARTED)
    if "pick" in board:
        charts["picks"] = sketch_of(draft_dots.picks_and_numbers)(board, top=_CHARTED)
    return charts


def _track_record(tables: draft.Tables, asked: dict[str, Any]) -> dict[str, Any]:
    try:
        record = draft.backtest(tables, harder=True, **asked)
    except InputError as error:
        return {"lacking": str(error)}
    scores = record.summary().remove(position=THESIS_GROUP)
    return {
        "classes": record.forecasts["draft_year"].unique().sort().to_list(),
        "scores": scores.partition_by("position", as_dict=True),
        "overall": {
            row["method"]: row for row in scores.filter(position=scores["position"][-1]).to_dicts()
        },
        "verdict": verdict,
        "harder": draft.harder_tests(tables, record, **asked).to_dicts(),
        "figure": draft_figures.auc_by_position(scores),
        "calibration": sketch_of(draft_figures.draft_calibration)(record),
    }
