"""A season's odds, and all that there is to say about them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from formbook.matches.competition.importance import importance
from formbook.matches.competition.odds import Counts, Odds
from formbook.matches.competition.season import Season
from formbook.matches.competition.words import rule_lines
from formbook.messages import some


@dataclass(frozen=True, eq=False, repr=False)
class Outlook:
    """One league's season. docs/season.md describes the frames."""

    league: str
    season: str
    runs: int
    odds: pl.DataFrame
    races: tuple[str, ...]  # the columns of what its teams play for, from the title or first place
    title: Literal["table", "final", "unknown"]  # what wins it
    has_table: bool  # whether its teams are in one table, and not in groups or a knock-out
    table_is_open: bool  # whether any table has matches left
    by_record: bool  # whether its table shows wins and losses, and not points
    rules: tuple[str, ...]  # sentences
    caveats: tuple[str, ...]
    bracket: pl.DataFrame
    basis: Season  # what was played out, for formbook's own use
    importance: pl.DataFrame | None = None
    history: pl.DataFrame | None = None

    def __repr__(self) -> str:
        return f"<Outlook for {self.league} {self.season}, from {self.runs:,} runs>"


def outlook_of(odds: Odds, counts: Counts, runs: int, with_importance: bool) -> Outlook:
    stages, season = odds.stages, odds.stages.season
    caveats = list(stages.caveats)
    level = [season.teams[i] for i in np.flatnonzero(counts.places.max(axis=1) < counts.runs)]
    if level and not stages.left and season.rules.meetings != 0:
        caveats.append(f"Left to a play-off or lots, with even chances: {some(level)}.")
    return Outlook(
        league=season.league,
        season=season.name,
        runs=runs,
        odds=odds.frame(counts),
        races=tuple(odds.races),
        title=season.title,
        has_table=not season.rules.groups and season.rules.meetings != 0,
        table_is_open=any(table.left for table in [stages.first, *stages.tables]),
        by_record=season.rules.by_record,
        rules=tuple(rule_lines(stages)),
        caveats=tuple(caveats),
        bracket=odds.bracket(counts),
        basis=season,
        importance=importance(odds, counts) if with_importance else None,
    )
