"""The ties that the later rows show: their teams, and how they stand."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import polars as pl


class SoFar(NamedTuple):
    """A tie so far, from the side of one of its teams."""

    played: Any  # matches
    lead: Any  # in goals or, in a series, in wins
    away_lead: Any  # in away goals
    shootout: Any  # 1 if it won one, -1 if it lost, and 0 if that is not known
    is_host: Any  # 1 if it has the advantage of ground, -1 if the other has, 0 if not known


@dataclass
class RealTie:
    """`first` is at home in the first match."""

    first: str
    second: str
    rows: list[dict[str, Any]] = field(default_factory=list)
    went_on: str | None = None  # the team that a later round shows

    @property
    def played(self) -> list[dict[str, Any]]:
        return [row for row in self.rows if row["home_score"] is not None]

    def next_match(self, grounds: str) -> tuple[date | None, str, str]:
        """Its date, if a row lists it, and its home and away teams. `grounds` are the round's."""
        for row in self.rows:
            if row["home_score"] is None:
                return row["date"], row["home"], row["away"]
        if grounds[len(self.rows)] == grounds[0]:
            return None, self.first, self.second
        return None, self.second, self.first

    def progress(self, legs: int, is_series: bool) -> SoFar:
        """For `first`."""
        lead = away_lead = shootout = 0
        for row in self.played:
            sign = 1 if row["home"] == self.first else -1
            extended = row["home_after_extra"] is not None
            home, away = (
                row[f"{side}_{'after_extra' if extended else 'score'}"] for side in ("home", "away")
            )
            shootout = sign * np.sign((row["home_penalties"] or 0) - (row["away_penalties"] or 0))
            lead += (sign * np.sign(home - away) or shootout) if is_series else sign * (home - away)
            away_lead -= sign * away
        if not shootout and self.went_on:
            shootout = 1 if self.went_on == self.first else -1
        return SoFar(len(self.played), lead, away_lead, shootout, -1 if legs == 2 else 1)


def next_ties(rows: pl.DataFrame, most: int) -> list[RealTie]:
    """Each pair whose next matches are against each other, with up to `most` of those."""
    current: dict[str, RealTie | None] = {}  # None: the team's first tie is over
    found = []
    for row in rows.iter_rows(named=True):
        home, away = row["home"], row["away"]
        if home not in current and away not in current:
            found.append(RealTie(home, away))
            current[home] = current[away] = found[-1]
        tie = current.get(home)
        if tie and tie is current.get(away) and len(tie.rows) < most:
            tie.rows.append(row)
        else:
            current[home] = current[away] = None
    return found
