"""Ratings across leagues, among those that promotion or matches let us compare."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from formbook.matches.leagues.naming import country, decode, title
from formbook.matches.model import Model
from formbook.matches.present import NO_LEAGUE, UNRANKED
from formbook.messages import some

ABSENCE = timedelta(days=400)  # a team with no match for longer has left the data


def full_name(league: str) -> str:
    """`E0` is `England: Premier League`. A name in words stays as it is."""
    code, name = decode(league), title(league)
    return f"{code.country}: {name}" if code and code.country else name


@dataclass(frozen=True)
class Ranking:
    teams: pl.DataFrame  # rows of `Model.ratings`, best first

    @property
    def is_across(self) -> bool:
        return self.teams["league"].n_unique() > 1

    @property
    def name(self) -> str:
        """Its league, or the countries of its leagues."""
        leagues = self.teams["league"].unique(maintain_order=True)
        if not self.is_across:
            return full_name(leagues[0])
        return some(dict.fromkeys(country(it) or it for it in leagues), most=3)


def rankings(model: Model) -> list[Ranking]:
    """The current ratings of each set of connected leagues, best first. The largest set leads.

    Leagues that nothing connects merely count as equally strong, so they are never ranked together.
    """
    top_of = {entry.league: entry.top for entry in model.timeline.entries}
    connected = {top: {top} for top in top_of.values()}
    for one, other in set(model.timeline.met_abroad):
        if {one, other} <= model.well_compared & connected.keys():
            both = connected[one] | connected[other]
            connected |= dict.fromkeys(both, both)
    set_of = {league: min(connected[top]) for league, top in top_of.items()}
    active = model.present.members.filter(pl.col("latest") > pl.col("latest").max() - ABSENCE)
    sets = (
        model.ratings()
        .join(active, "team", "semi", maintain_order="left")
        .filter(~pl.col("league").is_in([NO_LEAGUE, UNRANKED]))
        .sort("rating", descending=True, maintain_order=True)
        .group_by(pl.col("league").replace(set_of).alias("set"), maintain_order=True)
    )
    return [Ranking(teams) for teams in sorted((it for _, it in sets), key=len, reverse=True)]
