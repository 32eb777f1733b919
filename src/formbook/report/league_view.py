"""All that the page shows of one league."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from formbook.matches.competition import races
from formbook.matches.leagues.standings import LEAD, appearances
from formbook.matches.model import Model
from formbook.matches.present import NO_LEAGUE, UNRANKED
from formbook.matches.reading.names.leagues import UNNAMED
from formbook.matches.results import MATCH, PLAYED, teams_in
from formbook.messages import chance, notice, some
from formbook.report import season_figures
from formbook.report.across_leagues import full_name
from formbook.report.bracket_layout import Tie, columns_of, scores_of
from formbook.report.stories import Story
from formbook.report.theme import Sketch, sketch_of

Row = dict[str, Any]
_FORM, _MOVERS, _MATCHES = 5, 8, 4  # how many are shown
_WORTH_TELLING = 0.02  # of a chance that changes hands
_CUP_TIER = 9  # puts a cup with no odds after every division


class Interest(NamedTuple):
    """Why a page would open on a league, the weightiest reason first."""

    is_under_way: bool
    has_matches_to_come: bool
    suspense: float
    latest: date


@dataclass(frozen=True)
class League:
    key: str  # its name in the data
    name: str
    tier: int
    latest: date | None  # the day of its last result
    matches: list[Row]
    table: pl.DataFrame  # a row for each team, in the order shown
    story: Story | None

    @property
    def is_named(self) -> bool:
        return self.key != UNNAMED

    @property
    def code(self) -> str | None:
        """What the data calls it, if the page calls it something else."""
        return None if self.key in (self.name, NO_LEAGUE) else self.key

    @cached_property
    def teams(self) -> list[Row]:
        return self.table.to_dicts()

    @cached_property
    def best(self) -> list[Row]:
        return _by_rating(self.table).select("team", "rating").to_dicts()

    @cached_property
    def groups(self) -> dict[str, list[Row]]:
        """Each group or division, as it stands; before a match is played, as it is likely to."""
        if not self.story or not self.table["group"].count():
            return {}
        likeliest = -pl.col("p_division" if "p_division" in self.table else "p_1")
        order = pl.col("group_position") if self.table["played"].sum() else likeliest
        return self.table.sort("group", order, maintain_order=True).rows_by_key("group", named=True)

    @cached_property
    def races(self) -> list[str]:
        return races.in_order(self.story.outlook) if self.story else []

    @property
    def interest(self) -> Interest:
        """Highest for a top division under way whose races are open."""
        story, latest = self.story, self.latest or date.min
        if story is None:
            return Interest(False, bool(self.matches), 1 - self.tier, latest)
        if not story.left:
            return Interest(False, bool(self.matches), -self.tier, latest)
        title, *others = (float((p * (1 - p)).sum()) for p in self.table[story.outlook.races])
        suspense = 3 * title + sum(min(it, 1) for it in others) / (1 + len(others))
        return Interest(
            story.is_under_way or (bool(self.matches) and not story.season.added),
            story.outlook.table_is_open and not story.is_past,
            suspense / (1 + self.tier) ** 2,
            latest,
        )

    def is_settled(self, team: Row, race: str) -> bool:
        return self.story is not None and self.story.outlook.is_settled(team["team"], race)

    def chance(self, team: Row, race: str) -> str:
        """A tick or a dash only for what is settled."""
        if self.is_settled(team, race):
            return "✓" if team[race] else "–"
        return chance(team[race])

    def contenders(self, race: str) -> list[Row]:
        return sorted(self.teams, key=lambda team: -team[race])

    @property
    def movers(self) -> list[Row]:
        if not self.story or not self.story.since:
            return []
        return [
            it | {"chance": self.chance(it | {it["race"]: it["now"]}, it["race"])}
            for it in races.largest_moves(self.story.outlook, _MOVERS).to_dicts()
        ]

    @property
    def key_matches(self) -> list[Row]:
        """In a knock-out, every match decides who goes on, so none is singled out."""
        outlook = self.story and self.story.outlook
        if not outlook or outlook.importance is None or not outlook.table_is_open:
            return []
        worth_telling = outlook.importance.filter(pl.col("importance") >= _WORTH_TELLING)
        return [
            it | {"is_second_best": "p_promoted" in self.races and _comes_by_losing(it)}
            for it in worth_telling.head(_MATCHES).to_dicts()
        ]

    @property
    def odds_charts(self) -> list[Sketch]:
        outlook = self.story and self.story.outlook
        if not outlook or outlook.history is None or outlook.history["date"].n_unique() < 2:
            return []
        return [
            sketch_of(season_figures.odds_history)(outlook, it) for it in races.main_races(outlook)
        ]

    @cached_property
    def bracket(self) -> list[list[Tie]]:
        return columns_of(self.story.outlook) if self.story else []

    def scores(self, tie: Tie) -> list[str]:
        """Blank where the two teams meet in two rounds, as their matches could be of either."""
        ties = Counter(frozenset(it.pair or ()) for column in self.bracket for it in column)
        if not self.story or not tie.pair or ties[frozenset(tie.pair)] > 1:
            return ["", ""]
        return scores_of(tie.pair, self.story.season.later.filter(PLAYED))


def leagues_of(model: Model, history: pl.DataFrame, stories: dict[str, Story]) -> list[League]:
    """Those with a season, current teams or coming matches, by country and tier."""
    rows = model.results.matches
    ratings, forecasts, form = model.ratings(), _forecasts(model), _form(rows)
    latest = dict(rows.group_by("league").agg(pl.col("date").filter(PLAYED).max()).rows())
    tiers = {entry.league: entry.tier for entry in model.timeline.entries}
    leagues = []
    ranked = ratings.filter(pl.col("league") != UNRANKED)
    if unranked := ratings.filter(league=UNRANKED)["team"].sort().to_list():
        notice(f"Not ranked, for too few recent matches against ranked teams: {some(unranked)}.")
    for key in {*ranked["league"], *forecasts["league"], *stories}:
        story, matches = stories.get(key), forecasts.filter(league=key)
        if story:
            table = _season_table(story, ratings, form, history)
        else:
            own = ratings.filter(league=key)
            own = own if len(own) else ratings.filter(pl.col("team").is_in(teams_in(matches)))
            table = _by_rating(own).join(form, "team", "left", maintain_order="left")
        has_all = len(table) == len(ranked)
        name = full_name(key) if key != NO_LEAGUE else "All teams" if has_all else "Other teams"
        tier = tiers.get(key, 0 if story or has_all else _CUP_TIER)
        leagues.append(League(key, name, tier, latest.get(key), matches.to_dicts(), table, story))
    return sorted(
        leagues,
        key=lambda it: (it.key == NO_LEAGUE, it.name.split(":")[0], it.tier, it.name, it.key),
    )


def _comes_by_losing(stake: Row) -> bool:
    """Whether a team is likelier to be in the play-offs if it loses its own match."""
    if stake["race"] != "playoffs" or None in (stake["p_if_home"], stake["p_if_away"]):
        return False
    loser = "away" if stake["p_if_home"] > stake["p_if_away"] else "home"
    return bool(stake["team"] == stake[loser])


def _forecasts(model: Model) -> pl.DataFrame:
    """Of the coming matches, with whether each is on `neutral` ground."""
    forecasts, rows = model.forecasts(), model.results.matches.select(*MATCH, "neutral")
    grounds = rows.filter(pl.col("date").is_in(forecasts["date"].to_list()))
    return forecasts.join(grounds.unique(MATCH, keep="first"), MATCH, "left", maintain_order="left")


def _season_table(
    story: Story, ratings: pl.DataFrame, form: pl.DataFrame, history: pl.DataFrame
) -> pl.DataFrame:
    """A season that is no longer played has the ratings and form of each team's last day in it."""
    outlook, season, odds = story.outlook, story.season, story.outlook.odds
    if outlook.has_table:
        odds = odds.sort("position") if len(season.played) else odds
        if outlook.table_is_open or not story.is_under_way:
            form = _form(season.played)
    elif story.is_past:
        form = _form(pl.concat([season.played, season.later], how="diagonal"))
    if story.is_past:
        own, last_days = history.filter(league=season.league), form.select("team", date="last_day")
        then = own.join(last_days, ["team", "date"], maintain_order="left")
        ratings = then.unique("team", keep="last").select(ratings.columns)
    for more in (ratings.drop("league"), form):
        odds = odds.join(more, "team", "left", maintain_order="left")
    return odds


def _by_rating(table: pl.DataFrame) -> pl.DataFrame:
    return table.sort("rating", descending=True, nulls_last=True, maintain_order=True)


def _form(matches: pl.DataFrame) -> pl.DataFrame:
    """Each team's latest results, oldest first, as a text such as `WWDLW`; and its `last_day`."""
    letter = LEAD.sign().replace_strict({1: "W", 0: "D", -1: "L"}, return_dtype=pl.String)
    return (
        appearances(matches)
        .drop_nulls("scored")
        .with_columns(form=letter)
        .group_by("team")
        .agg(pl.col("form").tail(_FORM).str.join(), last_day=pl.col("date").max())
        .collect()
    )
