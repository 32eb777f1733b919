"""The board: one class in order, with tiers."""

from typing import Any

import numpy as np
import polars as pl

from formbook.draft.caveats import tell_caveats, tell_left_out
from formbook.draft.features.catalogue import SCOUTS
from formbook.draft.features.leaks import FEWEST
from formbook.draft.features.schools import UNDRAFTED
from formbook.draft.labels import Label, as_label
from formbook.draft.methods.classifiers import Evolve
from formbook.draft.methods.dispatch import as_method, method_name, predict
from formbook.draft.methods.prediction import Prediction, Run
from formbook.draft.positions import POSITIONS, check_position
from formbook.draft.reading.sheets import with_sheets
from formbook.draft.reading.tables import Tables
from formbook.draft.training import PlayerPool, before_draft
from formbook.messages import InputError, Progress, no_progress, notice

TIER_ODDS = (4, 2, 1, 0.5)
"""Tiers 1 to 4 have at least these multiples of the training players' odds of a hit."""
_ROUND = 32
_IN_CLASS = ("draft_year", "position")
_FULL = pl.col("evidence") == "full"
_HAVE_A_SAY = _FULL | (~_FULL.any().over(_IN_CLASS) & (pl.col("evidence") == "thin"))
"""Where the numbers may contradict scouts or teams: on full evidence, if anyone's is full."""


def board(
    tables: Tables | Any,
    year: int | None = None,
    position: str | None = None,
    *,
    label: str | Label = "starter",
    method: str | Evolve = "ridge",
    after_draft: bool = False,
    train_from: int | None = None,
    scouting: Any = None,
    class_: Any = None,
    overall: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> pl.DataFrame:
    """Rank a class, by default the newest, from what was known before its draft.

    Columns: `draft_year, position, rank, player_id, name, method, probability`, `votes` for
    `evolve`, `tier, school, evidence`, and with `after_draft` also `round, pick, expected_pick,
    went`. The manual lists those that `scouting`, `overall` and a projected label add.
    """
    chosen, tables = as_method(method), with_sheets(tables, scouting, class_, year)
    pool, positions = class_pool(tables, year, position, label, after_draft, train_from)
    predictions = predict(pool, positions, chosen, Run(after_draft, seed, jobs, overall), progress)
    return as_board(pool, predictions, method_name(chosen), after_draft)


def feature_use(
    tables: Tables | Any,
    year: int | None = None,
    position: str | None = None,
    *,
    label: str | Label = "starter",
    method: str | Evolve = "evolve",
    after_draft: bool = False,
    train_from: int | None = None,
    scouting: Any = None,
    class_: Any = None,
    seed: int = 1,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> pl.DataFrame:
    """What a board rests on: `position, feature, title, theme, share`, the most used first.

    `share` is the share of worlds that chose the feature for `evolve`, and else of the weight.
    """
    chosen, tables = as_method(method), with_sheets(tables, scouting, class_, year)
    pool, positions = class_pool(tables, year, position, label, after_draft, train_from)
    predictions = predict(pool, positions, chosen, Run(after_draft, seed, jobs), progress)
    rows = [
        (position, feature.name, feature.title, feature.theme, share)
        for position, result in predictions.items()
        for feature, share in sorted(result.use.items(), key=lambda item: -item[1])
    ]
    return pl.DataFrame(rows, ["position", "feature", "title", "theme", "share"], orient="row")


def class_pool(
    tables: Tables,
    year: int | None,
    position: str | None,
    label: str | Label,
    after_draft: bool,
    train_from: int | None,
) -> tuple[PlayerPool, list[str]]:
    """The pool for a class and the positions to rank. Says what was left out."""
    year = tables.newest if year is None else year
    pool = before_draft(tables, year, as_label(label, tables), train_from, after_draft)
    tell_left_out(pool.left_out)
    positions = positions_to_rank(pool, position)
    tell_caveats(pool, positions)
    return pool, positions


def positions_to_rank(pool: PlayerPool, position: str | None) -> list[str]:
    year = pool.players["draft_year"][-1]
    present = [name for name in check_position(position) if pool.mask("ranked", name).any()]
    if not present:
        raise InputError(f"The class of {year} has no {position}.")
    ready = [name for name in present if name in pool.learnable and _has_numbers(pool, name)]
    if unready := ", ".join(name for name in present if name not in ready):
        problem = (
            f"Cannot rank {unready} in {year}: a position needs {FEWEST} past players with a "
            "known outcome, and a number that is known for both them and this class. Add earlier "
            "classes, measurements or college seasons."
        )
        if not ready:
            raise InputError(problem)
        notice(problem)
    return ready


def _has_numbers(pool: PlayerPool, position: str) -> bool:
    return SCOUTS in pool.features or bool(pool.known_of_class(position))


def as_board(
    pool: PlayerPool, predictions: dict[str, Prediction], method: str, after_draft: bool
) -> pl.DataFrame:
    players = with_predictions(pool, predictions)
    extra = ["school", "evidence"]
    scouted = "scouts" in players and players["scouts"].count()
    if after_draft or scouted:
        fitted = predict(pool.without_scouts(), list(predictions), "ridge", Run())
        players = players.with_columns(numbers=with_predictions(pool, fitted)["probability"])
    if scouted:
        players = _against_the_scouts(players)
        extra += ["scouts_rank", "numbers_rank", "numbers_say"]
    if after_draft:
        players = _against_the_draft(players)
        extra += ["round", "pick", "expected_pick", "went"]

    hits = pool.players.filter("training")["hit"]
    odds = np.array(TIER_ODDS) * hits.sum() / (len(hits) - hits.sum())
    tier = 1 + pl.sum_horizontal(pl.col("probability") < bar for bar in odds / (1 + odds))
    players = in_order(players, method).with_columns(
        tier=tier.cast(pl.Int32).cum_max().over(_IN_CLASS)  # votes may disagree with probability
    )
    projected = list(next(iter(predictions.values())).projections)
    board = players.select(*board_columns(players), "tier", *extra, *projected)
    if "over_replacement" not in board:
        return board
    board = board.sort("over_replacement", descending=True, maintain_order=True)
    return board.with_columns(overall_rank=pl.int_range(1, pl.len() + 1))


def order_score(players: pl.DataFrame) -> pl.Expr:
    """What orders the players: any votes, and then probability."""
    probability = pl.col("probability")
    return pl.col("votes") + probability / 2 if "votes" in players else probability


def with_predictions(pool: PlayerPool, predictions: dict[str, Prediction]) -> pl.DataFrame:
    """The ranked players with their `probability` and any `votes`."""
    parts = []
    for position, result in predictions.items():
        players = pool.players.filter("ranked", position=position)
        # Rounded, so that the last bit of a sum cannot break a tie.
        players = players.with_columns(probability=result.probability.round(12))
        players = players.with_columns(
            pl.Series(name, values.round(6), nan_to_null=True)
            for name, values in result.projections.items()
        )
        if SCOUTS in pool.features:
            score = pool.values[SCOUTS.name].filter(pool.mask("ranked", position))
            players = players.with_columns(scouts=score)
        parts.append(players if result.votes is None else players.with_columns(votes=result.votes))
    return pl.concat(parts)


def in_order(players: pl.DataFrame, method: str) -> pl.DataFrame:
    """Sorted and numbered within each class and position."""
    position = pl.col("position").cast(pl.Enum(POSITIONS))
    return players.sort("draft_year", position, -order_score(players), "player_id").with_columns(
        rank=pl.int_range(1, pl.len() + 1).over(_IN_CLASS), method=pl.lit(method)
    )


def board_columns(players: pl.DataFrame) -> list[str]:
    fixed = ["draft_year", "position", "rank", "player_id", "name", "method", "probability"]
    return [*fixed, "votes"] if "votes" in players else fixed


def _against_the_draft(players: pl.DataFrame) -> pl.DataFrame:
    """The third best by the numbers is expected to go where the third at his position went."""
    place = pl.col("numbers").rank("ordinal", descending=True) - 1
    expected = pl.col("pick").sort(nulls_last=True).gather(place).over(_IN_CLASS)
    real, due = (pl.col(name).fill_null(UNDRAFTED) for name in ("pick", "expected_pick"))
    return players.with_columns(expected_pick=expected).with_columns(
        went=pl.when(_HAVE_A_SAY, real >= due + _ROUND, real >= 1.5 * due)
        .then(pl.lit("later"))
        .when(_HAVE_A_SAY, due >= real + _ROUND, due >= 1.5 * real)
        .then(pl.lit("earlier"))
    )


def _against_the_scouts(players: pl.DataFrame) -> pl.DataFrame:
    """Both ranks are within the position."""
    theirs, ours = (
        pl.col(name).rank("min", descending=True).over(_IN_CLASS).cast(pl.Int64)
        for name in ("scouts", "numbers")
    )
    return players.with_columns(
        scouts_rank=pl.when("scouted").then(theirs),
        numbers_rank=ours,
        numbers_say=pl.when(_HAVE_A_SAY, theirs >= ours + 3, theirs >= 2 * ours)
        .then(pl.lit("higher"))
        .when(_HAVE_A_SAY, ours >= theirs + 3, ours >= 2 * theirs)
        .then(pl.lit("lower")),
    )
