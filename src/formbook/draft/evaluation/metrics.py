"""How well forecasts of players did, with paired bootstrap intervals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.draft.positions import POSITIONS, STUDIED_POSITIONS
from formbook.draft.training import Floats
from formbook.numerics.intervals import RESAMPLES, interval, resample_counts
from formbook.numerics.workers import one_blas_thread

THESIS_GROUP = "/".join(STUDIED_POSITIONS)
GROUPS = {it: {it} for it in POSITIONS} | {THESIS_GROUP: {*STUDIED_POSITIONS}, "all": {*POSITIONS}}
"""What is scored: each position, the thesis's three together, and all."""


class Rival(NamedTuple):
    """The columns that hold a forecaster's order and its probabilities."""

    score: str
    probability: str


def verdict(gain: float, low: float, high: float) -> str:
    """How a gap in AUC may be spoken of. Resampling alone moves an interval's ends by 0.002."""
    if abs(gain) < 0.01:
        return "about the same"
    if low <= 0 <= high:
        return "a gap that chance could explain"
    sure = abs(gain) >= 0.02 and min(abs(low), abs(high)) >= 0.005
    return f"{'clearly' if sure else 'probably'} {'better' if gain > 0 else 'worse'}"


def auc(score: Floats, hit: Floats, counts: Floats) -> Floats:
    """For each row of `counts`, which weighs the players: the chance that a hit outranks a miss."""
    misses = np.flatnonzero(hit == 0)
    misses, hits = misses[np.argsort(score[misses])], np.flatnonzero(hit)
    below = np.zeros((len(misses) + 1, len(counts)))  # row k: the weight of the k lowest misses
    np.cumsum(counts.T[misses], axis=0, out=below[1:])
    lower, not_higher = (score[misses].searchsorted(score[hits], it) for it in ("left", "right"))
    weights = counts.T[hits]
    wins = (weights * (below[lower] + below[not_higher])).sum(axis=0) / 2
    with np.errstate(invalid="ignore"):
        return wins / (weights.sum(axis=0) * below[-1])


def in_top(score: str, top: int) -> pl.Expr:
    """1 for the top of a class and position. Players tied across the line share what is left."""
    first, last = (
        pl.col(score).rank(end, descending=True).cast(pl.Float64) for end in ("min", "max")
    )
    return ((top + 1 - first) / (last + 1 - first)).clip(0, 1).over("draft_year", "position")


class Tally(NamedTuple):
    """One rival at one position, for each resample. A group's scores follow from its tallies."""

    auc: Floats | None
    """None without both a hit and a miss."""
    spearman: Floats | None
    sums: Floats
    """As rows: the hits in the top, the players in the top, the squared errors, the players."""


@one_blas_thread()
def score_table(
    players: pl.DataFrame, rivals: Mapping[str, Rival], top: int, seed: int
) -> pl.DataFrame:
    """A row for each group and rival. `*_gain` is how far the first rival is ahead of this one."""
    present, tallies, rows = set(players["position"]), {}, []
    for position in present:
        inside = (players["position"] == position).to_numpy()
        # The first row is the players as they are; the others are resamples of them.
        counts = np.ones((1 + RESAMPLES, inside.sum()), order="F")
        counts[1:] = resample_counts(len(players), seed).compress(inside, axis=1)
        for name, rival in rivals.items():
            tallies[position, name] = _tally(players.filter(inside), rival, top, counts)

    for group, positions in GROUPS.items():
        if present >= positions or (group == "all" and present not in GROUPS.values()):
            part = players.filter(pl.col("position").is_in(positions))
            held = [it for it in POSITIONS if it in positions & present]
            scores = {name: _measures([tallies[it, name] for it in held]) for name in rivals}
            rows += [
                {"position": group} | _row(part, name, rivals[name], scores) for name in rivals
            ]
    return pl.DataFrame(rows, infer_schema_length=None).with_columns(
        pl.selectors.by_dtype(pl.Null).cast(pl.Float64)
    )


def _row(
    players: pl.DataFrame, name: str, rival: Rival, scores: Mapping[str, Mapping[str, Floats]]
) -> dict[str, object]:
    """One rival's scores in a group, from every rival's resampled ones."""
    first, probability = next(iter(scores)), players[rival.probability]
    row: dict[str, object] = {
        "method": name,
        "players": len(players),
        "hits": players["hit"].sum(),
        "mean_probability": None if probability.has_nulls() else probability.mean(),
    }
    if "in_range" in players:
        row["in_range"] = players["in_range"].mean() if name == first else None
    for measure, values in scores[name].items():
        gain = (scores[first][measure] - values) * (-1 if measure == "brier" else 1)
        row |= _with_interval(measure, values)
        row |= _with_interval(f"{measure}_gain", None if name == first else gain)
    return row


def _tally(players: pl.DataFrame, rival: Rival, top: int, counts: Floats) -> Tally:
    hit, score, p, chosen = (
        players.select(
            pl.col("hit").cast(pl.Float64),
            score=rival.score,
            p=rival.probability,
            chosen=in_top(rival.score, top),
        )
        .to_numpy()
        .T
    )
    return Tally(
        auc(score, hit, counts) if 0 < hit.sum() < len(hit) else None,
        spearman(score, players["actual"].to_numpy(), counts) if "actual" in players else None,
        np.vstack([chosen * hit, chosen, (p - hit) ** 2, np.ones(len(hit))]) @ counts.T,
    )


def _measures(tallies: Sequence[Tally]) -> dict[str, Floats]:
    top_hits, in_the_top, errors, players = np.sum([it.sums for it in tallies], axis=0)
    aucs = [it.auc for it in tallies if it.auc is not None]
    with np.errstate(invalid="ignore"):  # a resample of a few players may hold none that counts
        measures = {
            "auc": np.mean(aucs, axis=0) if aucs else np.full(len(players), np.nan),
            "top_hits": top_hits / in_the_top,
            "brier": errors / players,
        }
    if each := [it.spearman for it in tallies if it.spearman is not None]:
        measures["spearman"] = np.mean(each, axis=0)
    return measures


def spearman(x: Floats, y: Floats, counts: Floats) -> Floats:
    """For each row of `counts`. The players keep the ranks that they have among all of them."""
    a, b = (pl.Series(it).rank().to_numpy() for it in (x, y))
    with np.errstate(invalid="ignore"):
        totals = counts @ np.column_stack([a, b, a * a, b * b, a * b])
        mean_a, mean_b, aa, bb, ab = (totals / counts.sum(axis=1, keepdims=True)).T
    scale = np.sqrt((aa - mean_a**2).clip(0) * (bb - mean_b**2).clip(0))
    return (ab - mean_a * mean_b) / np.where(scale > 1e-3, scale, np.nan)


def _with_interval(name: str, values: Floats | None) -> dict[str, float | None]:
    ends: Sequence[float | None] = [None] * 3
    if values is not None and not np.isnan(values[0]):
        ends = [float(values[0]), *interval(values[~np.isnan(values)]).tolist()]
    return dict(zip([name, f"{name}_low", f"{name}_high"], ends, strict=True))
