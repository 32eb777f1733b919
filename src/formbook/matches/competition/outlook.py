"""A season's odds, and all that there is to say about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np
import polars as pl

from formbook.matches.competition.certainty import settled
from formbook.matches.competition.counts import Counts, Tally
from formbook.matches.competition.importance import importance
from formbook.matches.competition.odds import bracket, odds
from formbook.matches.competition.runs import Flags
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
    basis: Season  # what was played out
    settled: Mapping[str, Flags]  # by column, for the teams in the order of `basis`
    importance: pl.DataFrame | None = None
    history: pl.DataFrame | None = None
    earlier: Mapping[date, "Outlook"] = field(default_factory=dict)  # the days of the history

    def __repr__(self) -> str:
        return f"<Outlook for {self.league} {self.season}, from {self.runs:,} runs>"

    def is_settled(self, team: str, column: str) -> bool:
        """Whether this chance is 0 or 1 whatever the results to come, and not only in the runs."""
        return column in self.settled and bool(self.settled[column][self.basis.teams.index(team)])


def outlook_of(tally: Tally, counts: Counts, runs: int) -> Outlook:
    stages, season = tally.stages, tally.stages.season
    caveats = list(stages.caveats)
    level = [season.teams[i] for i in np.flatnonzero(counts.places.max(axis=1) < counts.runs)]
    if level and not stages.left and season.rules.meetings != 0:
        caveats.append(f"Left to a play-off or lots, with even chances: {some(level)}.")
    return Outlook(
        league=season.league,
        season=season.name,
        runs=runs,
        odds=odds(tally, counts),
        races=tuple(tally.races),
        title=season.title,
        has_table=season.has_table,
        table_is_open=stages.table_is_open,
        by_record=season.rules.by_record,
        rules=tuple(rule_lines(stages)),
        caveats=tuple(caveats),
        bracket=bracket(tally, counts),
        basis=season,
        settled=settled(tally, counts),
        importance=importance(tally, counts) if tally.with_importance else None,
    )
