"""What was known on the eve of a draft: the only door from the tables to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.draft.features.catalogue import (
    CURRENT,
    DRILLS,
    FEATURES,
    SCOUTS,
    Feature,
    feature_values,
    own_features,
)
from formbook.draft.features.leaks import FEWEST, why_leave_out
from formbook.draft.features.schools import UNDRAFTED
from formbook.draft.labels import Label, outcomes
from formbook.draft.positions import POSITIONS
from formbook.draft.reading.recognise import column_name
from formbook.draft.reading.schema import MEASUREMENTS
from formbook.draft.reading.tables import Tables
from formbook.messages import InputError

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

LOG_PICK = pl.when(pl.col("pick").is_not_null().any().over("draft_year")).then(
    pl.col("pick").fill_null(UNDRAFTED).clip(1, UNDRAFTED).log()
)
"""Null for a class with no picks, which has not been drafted yet."""


@dataclass(frozen=True)
class PlayerPool:
    players: pl.DataFrame
    """Who they are; `games`, `value`, `measure` and `hit` where known; their `evidence`; and the
    masks `ranked`, `past` (the invitees of earlier classes), `training` (those of them with an
    outcome), `scouted` (on a big board) and `short_listed`."""
    values: pl.DataFrame
    """Their features, row for row."""
    features: tuple[Feature, ...]
    """Those that may be used."""
    label: Label
    left_out: dict[str, str]
    """Columns of the prospects table that may not, each with the reason."""
    tables: Tables
    """What the pool was made from, which holds nothing later."""

    def mask(self, column: str, position: str | None = None) -> Mask:
        return self._masks[column] & (self.at[position] if position else True)

    @cached_property
    def _masks(self) -> dict[str, Mask]:
        flags = self.players.select(pl.col(pl.Boolean).fill_null(False))
        return {it.name: it.to_numpy() for it in flags}

    @cached_property
    def at(self) -> dict[str, Mask]:
        """Who plays at each position."""
        return {code: (self.players["position"] == code).to_numpy() for code in POSITIONS}

    def numbers(self, column: str) -> Floats:
        """A column of `players`, with NaN where it is not known."""
        return self.players[column].cast(pl.Float64).to_numpy()

    @cached_property
    def learnable(self) -> dict[str, list[Feature]]:
        """The positions that can be ranked, with the features that vary among their players."""
        found = {}
        for position in POSITIONS:
            past = self.table(self.features, self.mask("training", position))
            if len(past) >= FEWEST:
                usable = np.isfinite(past).sum(axis=0) >= FEWEST
                usable &= np.fmax.reduce(past) > np.fmin.reduce(past)
                if usable.any():
                    found[position] = list(compress(self.features, usable))
        return found

    @cached_property
    def at_learnable(self) -> Mask:
        """[player, position], for the positions that can be ranked."""
        return np.column_stack([self.at[position] for position in self.learnable])

    def known_of_class(self, position: str) -> list[Feature]:
        """The learnable features that are known for a tenth or more of the players to rank."""
        features = self.learnable.get(position, [])
        known = np.isfinite(self.table(features, self.mask("ranked", position))).mean(axis=0)
        return list(compress(features, known >= 0.1))

    def without_drills(self) -> "PlayerPool":
        """As if those to be ranked had done no drill."""
        drills = pl.when(~self.players["ranked"]).then(pl.col(*DRILLS, "speed_score"))
        values = self.values.with_columns(drills)
        players = self.players.with_columns(_evidence(values, self.players, self.features))
        return replace(self, players=players, values=values)

    def without_scouts(self) -> "PlayerPool":
        features = tuple(it for it in self.features if it is not SCOUTS)
        return replace(self, features=features, tables=self.tables.without_scouts())

    @cached_property
    def short_lists(self) -> pl.DataFrame:
        """Those of the tables, for the players to rank, with each one's `row` and `position`."""
        ranked = self.players.with_row_index("row").filter("ranked")["row", "player_id", "position"]
        assert self.tables.short_lists is not None  # ask only if someone is `short_listed`
        return ranked.join(self.tables.short_lists, on="player_id", maintain_order="left")

    def table(self, features: Sequence[Feature], rows: Mask) -> Floats:
        """[player, feature], with NaN for a blank."""
        columns = np.array([self.values.get_column_index(it.name) for it in features], np.intp)
        return self._matrix[np.ix_(rows, columns)]

    @cached_property
    def _matrix(self) -> Floats:
        return self.values.to_numpy()


def before_draft(
    tables: Tables, year: int, label: Label, train_from: int | None = None, picks: bool = False
) -> PlayerPool:
    """The pool for ranking the class of `year`, with its own picks only if `picks`."""
    if year not in tables.classes:
        span = f"{tables.classes[0]} to {tables.classes[-1]}"
        advice = (
            " For the coming class, run `formbook draft fetch` once its college season is over, "
            "or name its players with --class FILE."
        )
        raise InputError(
            f"There is no class of {year}. The prospects run from {span}."
            + (advice if year > tables.classes[-1] else "")
        )
    known = tables.until(last_class=year, last_season=year - 1)
    first = train_from or tables.classes[0]
    training, ranked = range(first, year - label.window + 1), range(year, year + 1)
    pool = gather(known, label, training, ranked)
    if not picks:
        hidden = pl.when(~pl.col("ranked")).then(pl.col("round", "pick", "log_pick"))
        return replace(pool, players=pool.players.with_columns(hidden))
    if pool.players.filter("ranked")["log_pick"].is_null().all():
        raise InputError(f"The class of {year} has no picks yet. Leave out --after-draft.")
    if pool.players.filter("training")["log_pick"].count() < FEWEST:
        raise InputError("The training classes have no picks to learn from. Fill in their picks.")
    return pool


def gather(
    tables: Tables,
    label: Label,
    training: range,
    ranked: range,
    careers: bool = False,
) -> PlayerPool:
    """The pool for ranking some classes after learning from the outcomes of others.

    `careers` is as for `outcomes`.
    """
    year = pl.col("draft_year")
    known = pl.col("measure").is_not_null()
    players = (
        tables.prospects.select(
            "draft_year", "position", "player_id", "name", "school", "round", "pick"
        )
        .hstack(outcomes(tables, label, careers))
        .with_columns(
            invited=tables.prospects["combine_invite"],
            ranked=year.is_between(ranked.start, ranked.stop - 1) & tables.wanted(),
            log_pick=LOG_PICK,
        )
        .with_columns(past=pl.col("invited") & year.is_between(training.start, ranked.start - 1))
        .with_columns(training=pl.col("past") & (year < training.stop) & known)
    )
    if not careers:  # a user's label column may hold outcomes that were not known yet
        players = players.with_columns(
            pl.when(year < training.stop).then(pl.col("^(measure|amount)$"))
        )
    players = players.with_columns(hit=label.hit(pl.col("training")))
    _need_training(players, label, training, tables)

    columns = [*MEASUREMENTS, *tables.own_columns]
    is_label = [column_name(label.name)] if label.is_own else []
    judged = players.with_columns(played=pl.coalesce(pl.col("games") > 0, "hit", False))
    reasons = {
        name: why_leave_out(tables.prospects[name], judged, name not in MEASUREMENTS)
        for name in columns
        if name not in is_label
    }
    left_out = {name: why for name, why in reasons.items() if why}
    values = feature_values(tables, players["training"], [*left_out, *is_label])
    features = (*FEATURES, *own_features(tables).values())
    players = players.with_columns(scouted=False, short_listed=False)
    if tables.short_lists is not None:
        listed = tables.short_lists["player_id"].implode()
        players = players.with_columns(short_listed=pl.col("player_id").is_in(listed))
    if tables.scouts is not None:
        ids = players.select("player_id")
        scores = ids.join(tables.scouts, on="player_id", how="left", maintain_order="left")
        values = values.with_columns(scores["score"].alias(SCOUTS.name))
        players = players.with_columns(scores["scouted"].fill_null(False))
        features += (SCOUTS,)
    players = players.with_columns(_evidence(values, players, features))
    return PlayerPool(players, values, features, label, left_out, tables)


def _evidence(
    values: pl.DataFrame, players: pl.DataFrame, features: Sequence[Feature]
) -> pl.Series:
    """`full` with a last season in the top division, `none` with no number of his own at all."""
    his_own = [it.name for it in features if it.theme not in ("school", "career path", "scouts")]
    teaches = values.filter(players["training"])["career_production"].count() >= FEWEST
    full = (pl.col(CURRENT) == 1) & teaches
    some = pl.any_horizontal(pl.col(*his_own, "college_seasons").is_not_null())
    some |= players["scouted"] | players["short_listed"]
    grade = pl.when(full).then(pl.lit("full")).when(some).then(pl.lit("thin"))
    return values.select(evidence=grade.otherwise(pl.lit("none"))).to_series()


def _need_training(players: pl.DataFrame, label: Label, classes: range, tables: Tables) -> None:
    hits = players.filter("training")["hit"]
    if len(hits) >= 2 * FEWEST and 2 <= hits.sum() <= len(hits) - 2:
        return
    if tables.pro_seasons.is_empty() and classes and not label.is_own:
        raise InputError(
            "There are no earlier NFL seasons to learn from. Give the folder with all three "
            "tables, pro_seasons among them, or name a label column of your own with --label."
        )
    if not classes:
        raise InputError(
            f"Too little to learn from: only the classes up to {classes.stop - 1} had a known "
            f"outcome by then, and training begins with {classes.start}. Rank a later class, "
            "learn from earlier ones, or shorten --window."
        )
    raise InputError(
        f"Too little to learn from: the classes up to {classes.stop - 1} have {len(hits)} combine "
        f"invitees with a known outcome, {hits.sum()} of them {label.name}. It takes "
        f"{2 * FEWEST}, with 2 hits and 2 misses. Add earlier classes, or shorten --window."
    )
