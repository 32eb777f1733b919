"""Where a table of results stands now: its day, its current teams, and any two teams' meeting."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.timeline import Timeline
from formbook.matches.leagues.naming import BETWEEN_LEAGUES, heading
from formbook.matches.leagues.standings import appearances
from formbook.matches.reading.sides import turned
from formbook.matches.results import MATCH, PLAYED, Results
from formbook.messages import InputError, notice

NO_LEAGUE = "(no league)"
UNRANKED = "(too few matches to rank)"
_OF_LATE = 15  # matches
_DORMANT = timedelta(days=4 * 365)
_TO_BE_RANKED = 5  # matches against ranked teams, or one in so many of the median team's matches


@dataclass(frozen=True, eq=False)
class Present:
    results: Results
    timeline: Timeline

    @cached_property
    def today(self) -> date:
        """The day that ratings stand at: the end of the coming round, or after the last result."""
        last = self.results.matches.select(pl.col("date").filter(PLAYED).max()).item()
        after = last + timedelta(days=1)
        return max([after, self.results.cutoff or after, *self.coming_round["date"].unique()])

    @cached_property
    def coming_round(self) -> pl.DataFrame:
        return self.results.coming_round()

    @cached_property
    def coming(self) -> pl.DataFrame:
        unplayed = self.results.matches.filter(~PLAYED, ~pl.col("postponed"))
        return unplayed.join(self.results.overdue(), on=MATCH, how="anti", maintain_order="left")

    @cached_property
    def careers(self) -> pl.DataFrame:
        """By `team`: the `matches` that it has played, its `latest` date and `latest_league`."""
        sides = appearances(self.results.matches).filter(pl.col("date") <= self.today)
        latest = {"latest": pl.col("date").last(), "latest_league": pl.col("league").last()}
        return sides.group_by("team").agg(matches=pl.col("scored").count(), **latest).collect()

    @cached_property
    def members(self) -> pl.DataFrame:
        """The `careers` of the current teams, with each one's `league` and `tier`."""
        begun = [entry for entry in self.timeline.entries if entry.date <= self.today]
        seasons = {entry.league: entry.season for entry in begun}
        leagues = {e.team: e.league if seasons[e.league] == e.season else None for e in begun}
        names = self.timeline.leagues.categories
        unattached = pl.lit(names[0] if len(names) == 1 else NO_LEAGUE)
        active = pl.when(pl.col("latest") > pl.col("latest").max() - _DORMANT).then(unattached)
        league = pl.col("team").replace_strict(leagues, default=active, return_dtype=pl.String)
        tiers = {entry.league: entry.tier for entry in self.timeline.entries}
        tier = league.replace_strict(tiers, default=None, return_dtype=pl.Int64)
        return self.careers.with_columns(league=league, tier=tier).drop_nulls("league").sort("team")

    @cached_property
    def is_ranked(self) -> NDArray[np.bool_]:
        """Which `members` have lately played enough against the others to be compared with them.

        Without divisions, the busier half is ranked, and then any team that has met ranked teams
        often enough. So a circle of teams that play only each other stays out, however they score.
        """
        teams = self.members["team"]
        if self.members["tier"].count():
            return np.ones(len(teams), bool)
        lately = self._past.filter(PLAYED).filter(pl.col("date") > pl.col("date").max() - _DORMANT)
        numbers = pl.col("home", "away").cast(pl.Enum(teams), strict=False).to_physical()
        sides = lately.select(numbers).drop_nulls().to_numpy()
        own, other = sides.ravel(), sides[:, ::-1].ravel()
        matches = np.bincount(own, minlength=len(teams))
        usual = np.median(matches)
        found, needed = matches >= usual, min(_TO_BE_RANKED, usual // _TO_BE_RANKED)
        while (more := ~found & (np.bincount(own, found[other], len(teams)) >= needed)).any():
            found |= more
        return found

    @cached_property
    def _past(self) -> pl.DataFrame:
        rows = self.results.matches.select(*MATCH, "season", "neutral", "home_score", "away_score")
        return rows.filter(pl.col("date") <= self.today)

    @cached_property
    def _due(self) -> pl.DataFrame:
        """The coming fixtures of the seasons that have begun."""
        return self.coming.join(self._past, ["league", "season"], "semi", maintain_order="left")

    def hosted(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """With each fixture between two leagues placed as `meeting` would place it."""
        is_between = pl.col("league") == BETWEEN_LEAGUES
        if not fixtures.select(is_between.any()).item():
            return fixtures
        host = pl.when("neutral").then(pl.min_horizontal("home", "away")).otherwise("home")
        hosts = fixtures.filter(is_between).select(host.unique()).to_series()
        league = host.replace_strict({it: self._league_of(it) for it in hosts}, default=None)
        return fixtures.with_columns(
            league=pl.coalesce(pl.when(is_between).then(league), "league"),
            season=pl.when(~is_between).then("season"),
        )

    def _league_of(self, host: str) -> str | None:
        """Its division, or else its usual competition of late."""
        division = self.members.filter(pl.col("league") != NO_LEAGUE, team=host)["league"]
        if len(division):
            return division[0]
        own = self._past.filter(pl.any_horizontal(pl.col("home", "away") == host))
        return min(own["league"].tail(_OF_LATE).mode(), default=None)

    def meeting(self, home: str, away: str, neutral: bool) -> pl.DataFrame:
        """The two teams' fixture later this season, or else a match between them today."""
        home, away = self.results.team(home), self.results.team(away)
        if home == away:
            raise InputError(f"{home} cannot play itself. Name two teams.")
        past = self._past
        no_ground = past["neutral"].all()  # in tennis, say, nobody is ever at home
        neutral = neutral or no_ground

        def between(rows: pl.DataFrame) -> pl.DataFrame:
            rows = turned(rows, rows["away"] == home) if no_ground else rows
            return rows.filter(home=home, away=away)

        fixtures = between(self._due)
        if len(fixtures):
            return fixtures.head(1).with_columns(pl.col("neutral") | neutral)

        latest = dict(self.careers.select("team", "latest").iter_rows())
        leagues = dict(self.members.select("team", "league").iter_rows())
        for team in (home, away):
            if team not in latest:
                raise InputError(f"{team} has no match by {self.today}, so it has no rating yet.")
            if team not in leagues:
                notice(f"{team} last played on {latest[team]}, so its rating is old.")
            elif team in self.members["team"].filter(~self.is_ranked):
                notice(f"{team} has lately met too few ranked teams for its rating to be trusted.")
        # The same league whichever team is named first, so that neutral ground is symmetric.
        league = self._league_of(min(home, away) if neutral else home)
        # A pairing that the season still lacks is a league match, with as much at stake as any.
        season = past["season"].filter(past["league"] == league).last()
        met = between(past).filter(PLAYED, league=league, season=season)
        is_due = leagues.get(home) == leagues.get(away) == league and met.is_empty()
        known = {"date": self.today, "league": league, "season": season if is_due else None}
        known |= {"home": home, "away": away, "neutral": neutral, "playoff": False}
        return pl.DataFrame([known], schema=self.results.matches.schema)

    def tell_if_unlinked(self, row: pl.DataFrame, well_compared: Set[str]) -> None:
        """Say so where little or nothing compares the leagues of a `meeting`'s two teams."""
        day, *teams = row.select("date", "home", "away").row(0)
        tops = sorted({top for team in teams if (top := self.timeline.top_of(team, day))})
        if len(tops) > 1 and not all(top in well_compared for top in tops):
            notice(
                "No promotion links {} and {}, so they count as equally strong, apart from what "
                "matches between their teams show.".format(*map(heading, tops))
            )
