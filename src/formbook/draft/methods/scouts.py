"""How much the scouts' ranks count against the grade from the numbers."""

from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.draft.training import Floats, Mask

WEIGHT = 0.7
"""The scouts' share, until past classes say otherwise."""
ENOUGH = 100
"""Training players with a scouts' score, from which on the share is learned."""
_PRIOR = 300  # players' worth of belief in `WEIGHT`
_AGREEMENT = 0.6  # the usual correlation of scouts and numbers


class Blend(NamedTuple):
    per_grade: float
    per_score: float
    grade: Floats
    teachers: Mask


def blend(grade: Floats, score: Floats, outcome: Floats, training: Mask, members: Mask) -> Blend:
    """The two as one grade, which spreads about as widely as the first.

    With no past to learn from, it is turned into chances as if it were that grade. This claims no
    more certainty than the numbers alone have earned.
    """
    spread = grade[training].std() or 1.0
    teachers, share = training & ~np.isnan(score), WEIGHT
    if learns := teachers.sum() >= ENOUGH:
        both = np.column_stack([grade / spread, score])[teachers]
        slopes = np.linalg.lstsq(both - both.mean(axis=0), outcome[teachers])[0].clip(1e-3)
        share += (slopes[1] / slopes.sum() - WEIGHT) * len(both) / (len(both) + _PRIOR)
    size = np.sqrt(1 - 2 * share * (1 - share) * (1 - _AGREEMENT))
    per_grade, per_score = (1 - share) / size, share * spread / size
    blended = per_grade * grade + per_score * np.nan_to_num(score)
    if learns:
        return Blend(per_grade, per_score, blended, teachers)
    return Blend(per_grade, per_score, np.where(members, blended, grade), training)


def reordering(grade: Floats, short_lists: pl.DataFrame) -> Floats:
    """What short lists add to each grade.

    At each position, a list's first player is offered the best of its players' grades, its second
    the next best, and so on. Together they are left no better and no worse than they were.
    """
    own, rivals = pl.col("grade"), ("sheet", "position")
    offered = own.sort(descending=True).gather(pl.col("order").rank("ordinal") - 1).over(rivals)
    moves = (
        short_lists.with_columns(grade=grade[short_lists["row"]])
        .with_columns(offered=offered)
        .with_columns(move=pl.col("offered").mean().over(*rivals, "order") - own)  # ties share
        .group_by("row")
        .agg(pl.col("move").mean())
    )
    added = np.zeros(len(grade))
    added[moves["row"]] = WEIGHT * moves["move"].to_numpy()
    return added
