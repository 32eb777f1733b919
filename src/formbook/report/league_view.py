"""All that the page shows of one league."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl

from formbook.matches.leagues.standings import LEAD, appearances
from formbook.matches.model import Model
from formbook.matches.present import MATCH, NO_LEAGUE
from formbook.matches.results import PLAYED, teams_in
from formbook.messages import chance
from formbook.report import races, season_figures
from formbook.report.across_leagues import full_name
from formbook.report.certainty import settled
from formbook.report.match_figures import rating_lines
from formbook.report.rounds import Tie, columns_of, scores_of
from formbook.report.stories import Story
from formbook.report.theme import Sketch, Trace, sketch_of

Row = dict[str, Any]
_FORM, _MOVERS, _MATCHES = 5, 8, 4
_WORTH_TELLING = 0.02  # of a chance that changes hands


@dataclass(frozen=True)
class League:
    key: str  # its name in the data
    name: str
    tier: int
    latest: date | None  # the day of its last result
    matches: list[Row]
    table: pl.DataFrame  # a row for each team, in the order shown
    history: list[Trace]  # for each of `best`
    story: Story | None

    @cached_property
    def teams(self) -> list[Row]:
        return self.table.to_dicts()

    @property
    def best(self) -> list[Row]:
        return _by_rating(self.table).to_dicts()

    @property
    def groups(self) -> dict[str, list[Row]]:
        """Each group or division, as it stands; before a match is played, as it is likely to."""
        if not self.story or not self.table["group"].count():
            return {}
        rows = self.story.outlook.odds.select("team").join(
            self.table, "team", maintain_order="left"
        )
        keys = ["group", "group_position"] if rows["played"].sum() else ["group"]
        return rows.sort(keys, maintain_order=True).rows_by_key("group", named=True)

    @property
    def races(self) -> list[str]:
        return races.in_order(self.story.outlook) if self.story else []

    @property
    def interest(self) -> tuple[bool, bool, float, date]:
        """Highest for a top division under way whose races are open."""
        story = self.story
        if not story or not story.left:
            doubt = 1.0 if story is None else 0.0
            return False, bool(self.matches), doubt - self.tier, self.latest or date.min
        spread = [float((p * (1 - p)).sum()) for p in self.table.select(story.outlook.races)]
        doubt = 3 * spread[0] + sum(min(it, 1) for it in spread[1:]) / len(spread)
        is_live = story.is_under_way or (bool(self.matches) and not story.season.added)
        return (
            is_live,
            story.outlook.table_is_open and not story.is_past,
            doubt / (1 + self.tier) ** 2,
            self.latest or date.min,
        )

    def chance(self, team: Row, race: str) -> str:
        """A tick or a dash only for what is settled."""
        if (team["team"], race) in self._settled:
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
        return outlook.importance.filter(pl.col("importance") >= _WORTH_TELLING)[
            :_MATCHES
        ].to_dicts()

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
        if not self.story:
            return []
        outlook = self.story.outlook
        met = self.story.season.later.filter(PLAYED)["home", "away"].rows()
        if outlook.importance is not None:
            met += outlook.importance["home", "away"].rows()
        return columns_of(outlook, met)

    def scores(self, tie: Tie) -> list[str]:
        """Blank where the two teams meet in two rounds, as their matches could be of either."""
        ties = Counter(frozenset(it.pair or ()) for column in self.bracket for it in column)
        if not self.story or not tie.pair or ties[frozenset(tie.pair)] > 1:
            return ["", ""]
        return scores_of(tie.pair, self.story.season.later.filter(PLAYED))

    @cached_property
    def _settled(self) -> set[tuple[str, str]]:
        return settled(self.story) if self.story else set()


def leagues_of(model: Model, stories: dict[str, Story]) -> list[League]:
    """Those with a season, current teams or coming matches, by country and tier."""
    played = model.results.matches.filter(PLAYED)
    history, ratings = model.history(), model.ratings()
    grounds = model.results.matches.select(*MATCH, "neutral").unique(MATCH, keep="first")
    forecasts = model.forecasts().join(grounds, on=MATCH, how="left", maintain_order="left")
    latest = dict(played.group_by("league").agg(pl.col("date").max()).rows())
    tiers = {entry.league: entry.tier for entry in model.timeline.entries}
    form, lines, leagues = _form(played), rating_lines(history), []
    for key in {*ratings["league"], *forecasts["league"], *stories}:
        story, matches = stories.get(key), forecasts.filter(league=key)
        if story:
            table = _season_table(story, ratings, form, history)
        else:
            own = ratings.filter(league=key)
            own = own if len(own) else ratings.filter(pl.col("team").is_in(teams_in(matches)))
            table = _by_rating(own).join(form, "team", "left", maintain_order="left")
        name = full_name(key)
        if key == NO_LEAGUE:
            name = "All teams" if len(table) == len(ratings) else "Other teams"
        past = [lines(team) for team in _by_rating(table)["team"]]
        last, tier = (
            latest.get(key),
            tiers.get(key, 0 if story or len(table) == len(ratings) else 9),
        )
        leagues.append(League(key, name, tier, last, matches.to_dicts(), table, past, story))
    return sorted(
        leagues,
        key=lambda it: (it.key == NO_LEAGUE, it.name.split(":")[0], it.tier, it.name, it.key),
    )


def _season_table(
    story: Story, ratings: pl.DataFrame, form: pl.DataFrame, history: pl.DataFrame
) -> pl.DataFrame:
    """A season that is no longer played has the ratings and form of each team's last day in it."""
    outlook, season, odds = story.outlook, story.season, story.outlook.odds
    if outlook.has_table and len(season.played):
        odds = odds.sort("position")
        if outlook.table_is_open or not story.is_under_way:
            form = _form(season.played)
    elif story.is_past:
        form = _form(pl.concat([season.played, season.later.filter(PLAYED)], how="diagonal"))
    if story.is_past:
        last_days = form.select("team", date="last_day", league=pl.lit(season.league))
        then = history.join(last_days, ["team", "date", "league"], maintain_order="left")
        ratings = then.unique("team", keep="last").select(ratings.columns)
    for more in (ratings.drop("league"), form):
        odds = odds.join(more, "team", "left", maintain_order="left")
    return odds


def _by_rating(table: pl.DataFrame) -> pl.DataFrame:
    return table.sort("rating", descending=True, nulls_last=True, maintain_order=True)


def _form(played: pl.DataFrame) -> pl.DataFrame:
    """Each team's latest results, oldest first, as a text such as `WWDLW`; and its `last_day`."""
    letter = LEAD.sign().replace_strict({1: "W", 0: "D", -1: "L"}, return_dtype=pl.String)
    latest = appearances(played).group_by("team").tail(_FORM).with_columns(form=letter)
    return (
        latest.group_by("team")
        .agg(pl.col("form").str.join(), last_day=pl.col("date").max())
        .collect()
    )
