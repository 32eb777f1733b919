"""The checked table of results and fixtures that every model, forecast and report starts from."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import polars as pl

from formbook.matches.hindsight import foreseeable
from formbook.matches.leagues.naming import heading
from formbook.matches.names import look_up
from formbook.messages import InputError, counted

SIDES = ("home", "away")
MATCH = ["date", "league", *SIDES]
STATISTICS = [
    f"{side}_{statistic}"
    for statistic in ("shots", "shots_on_target", "corners", "xg")
    for side in SIDES
]
ODDS = ["odds_home", "odds_draw", "odds_away"]
CLOSING_ODDS = ["close_home", "close_draw", "close_away"]
TOTALS_ODDS = ["odds_over", "odds_under"]  # on `total_line`
SPREAD_ODDS = ["odds_spread_home", "odds_spread_away"]  # on `spread`, which the home team gives
LINES = [["total_line", *TOTALS_ODDS], ["spread", *SPREAD_ODDS]]
BEYOND_FULL_TIME = ["home_after_extra", "away_after_extra", "home_penalties", "away_penalties"]
STARTERS = ["home_starter", "away_starter"]

SCHEMA = pl.Schema(
    {"date": pl.Date()}
    | dict.fromkeys(["league", "season", "home", "away"], pl.String())
    | dict.fromkeys(["home_score", "away_score"], pl.Int32())
    | dict.fromkeys(["neutral", "playoff", "postponed"], pl.Boolean())
    | dict.fromkeys([*STATISTICS, *ODDS, *CLOSING_ODDS, *TOTALS_ODDS], pl.Float32())
    | dict.fromkeys(["odds_source", "close_source", "stage", "group", *STARTERS], pl.String())
    | dict.fromkeys(["total_line", "spread", *SPREAD_ODDS], pl.Float32())
    | dict.fromkeys(BEYOND_FULL_TIME, pl.Int16())
    | {"overtime": pl.Boolean(), "number": pl.Int32()}
)
"""`spread` is the home team's margin as the market expects it: at 3, the home team gives 3."""

BRACKET = pl.Schema(
    {name: SCHEMA[name] for name in ("date", "league", "season", "stage", "number", "home", "away")}
)

_OF_A_FIXTURE = {*MATCH, "season", "neutral", "playoff", "postponed", "stage", "group", "number"}
_OF_A_FIXTURE |= {*ODDS, "odds_source", *chain(*LINES)}

DAY = pl.col("date").cast(pl.Int32)
PLAYED = pl.col("home_score").is_not_null()
MARGIN = pl.col("home_score") - pl.col("away_score")

_ROUND = pl.duration(days=6)
_LONG_AGO = pl.duration(days=60)
_A_YEAR = pl.duration(days=365)
_FAR_AHEAD = pl.duration(days=120)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Made by `read_results`."""

    matches: pl.DataFrame
    """The columns of `SCHEMA`, and then any other pair home_NAME and away_NAME.

    The order is by date, league, home and away. An unplayed row has null scores.
    """
    files: tuple[Path, ...] = ()
    decisions: tuple[str, ...] = ()
    """All that the reader merged, corrected or set aside, a sentence each."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Other names of the teams and leagues, each with the name that `matches` uses."""
    cutoff: datetime.date | None = None
    """The date given to `as_of`."""
    is_listed: pl.Series | None = None
    """Which rows the fixture list names, if one was given."""
    bracket: pl.DataFrame = field(default_factory=BRACKET.to_frame)
    """Fixtures with a side that is not yet known, such as `1A` or `W73`."""
    listed_scores: pl.DataFrame | None = None
    """The date, league, teams and score of each match that the fixture list gives a score."""
    notices: tuple[str, ...] = ()
    """The `decisions` that the user should hear of."""
    faults: tuple[str, ...] = ()
    """The errors that a reader which was not `strict` passed over. No model takes such results."""
    marks_playoffs: frozenset[str] = frozenset()
    """The leagues whose files say which rows are play-offs. In the others the schedule tells."""

    early_lines: pl.DataFrame | None = None
    """Each `MATCH`, with its lines and prices before the close: `early_spread` and so on.

    A line here is null if that of `matches` is no closing one, and NaN if no earlier is known.
    """
    unforeseen: pl.DataFrame = field(default_factory=BRACKET.to_frame)
    """The pairings that `as_of` has left out. They may tell only who won a finished tie."""

    def __repr__(self) -> str:
        played = self.matches["home_score"].count()
        return (
            f"<Results: {played:,} played, {self.matches.height - played:,} unplayed, "
            f"{counted(self.matches['league'].n_unique(), 'league')}, "
            f"{self.matches['date'][0]} to {self.matches['date'][-1]}>"
        )

    @property
    def listed(self) -> pl.DataFrame | None:
        """The fixture list's matches that are still unplayed; None without a list."""
        if self.is_listed is None:
            return None
        return self.matches.filter(self.is_listed, ~PLAYED)

    @property
    def assumed(self) -> list[tuple[str, str, str, int, int]]:
        """The league, teams and scores that the fixture list gives to matches still unplayed."""
        if self.listed_scores is None:
            return []
        unplayed = self.matches.filter(~PLAYED)
        scores = self.listed_scores.join(unplayed, MATCH, "semi", maintain_order="left")
        return scores.drop("date").rows()

    def as_of(self, date: datetime.date | str) -> "Results":
        """What was known on the morning of `date`: rows from then on become fixtures.

        They keep their odds and lines, but not the closing ones. Rows whose teams only later
        results would settle, as in a final, are left out.
        """
        day = parse_day(date)
        before = pl.col("date") < day
        # Team news is the future too, unless it is on the user's own list of fixtures.
        told = before if self.is_listed is None else before | pl.lit(self.is_listed)
        known = [
            pl.when(before if name in SCHEMA and name not in STARTERS else told).then(name)
            for name in self.matches.columns
            if name not in _OF_A_FIXTURE
        ]
        kept, listed = foreseeable(self.matches, day), self.is_listed
        if listed is not None:
            kept |= listed
            listed = listed.filter(kept)
        matches = self.matches.with_columns(known).filter(kept)
        if self.early_lines is not None:
            early = self.early_lines.filter(~before, pl.col("date") <= matches["date"].max())
            matches = _before_the_close(matches, early)
        unforeseen = pl.concat([self.matches[BRACKET.names()].filter(~kept), self.unforeseen])
        cutoff = min(day, self.cutoff or day)
        return replace(
            self, matches=matches, cutoff=cutoff, is_listed=listed, unforeseen=unforeseen
        )

    def last_days(self, league: str, season: str) -> dict[str, datetime.date]:
        """The date of each team's last row in a season, be it one of the `unforeseen`."""
        rows = pl.concat([self.matches[BRACKET.names()], self.unforeseen])
        sides = by_team(rows.filter(league=league, season=season))
        return dict(sides.group_by("team").agg(pl.col("date").max()).collect().rows())

    def coming_round(self) -> pl.DataFrame:
        """Each team's next fixture, if within a week of its league's first."""
        date = pl.col("date")
        pending = self.matches.filter(self._is_ahead() & ~pl.col("postponed"))
        pending = pending.filter(date <= date.min().over("league") + _ROUND)
        pending = pending.filter(date <= date.min() + _FAR_AHEAD)
        busy: set[tuple[str, str]] = set()
        keep = []
        for league, home, away in pending.select("league", "home", "away").iter_rows():
            teams = {(league, home), (league, away)}
            keep.append(not teams <= busy)
            busy |= teams
        return pending.filter(pl.Series(keep, dtype=pl.Boolean))

    def overdue(self) -> pl.DataFrame:
        """Unplayed rows that later results have passed: put off, or never given their score."""
        return self.matches.filter(~PLAYED, ~self._is_ahead(), pl.col("date") <= _latest())

    def skipped(self) -> pl.DataFrame:
        """The fixtures of current seasons that no coming round will offer."""
        latest = _latest().over("league")
        is_current = (pl.col("date").max().over("league", "season") >= latest).fill_null(True)
        is_current &= pl.col("date") > _latest() - _A_YEAR
        return self.matches.filter(~PLAYED, ~self._is_ahead() | pl.col("postponed"), is_current)

    def _is_ahead(self) -> pl.Expr:
        date = pl.col("date")
        ahead = ~PLAYED & (date >= _latest().over("league").fill_null(_latest()))
        # A league whose results stopped long ago has played on, so its next round is the others'.
        has_stopped = pl.when(ahead).then(date).min().over("league") < _latest() - _LONG_AGO
        ahead &= ~has_stopped | (date >= _latest())
        if self.cutoff:
            ahead &= (date >= self.cutoff) | (date.max() < self.cutoff)
        return ahead.fill_null(False)

    def team(self, name: str) -> str:
        """The table's name for a team, whatever the case, accents or affix typed."""
        return look_up(name, self._teams, self.spellings, "team")

    @cached_property
    def _teams(self) -> set[str]:
        return teams_in(self.matches)

    def league(self, name: str) -> str:
        """The table's name for a league, from that or its real name, however it is typed."""
        headings = {it: heading(it) for it in self.matches["league"].unique()}
        if name in headings:
            return name
        others = {old: headings[new] for old, new in self.spellings.items() if new in headings}
        found = look_up(name, set(headings.values()), others | headings, "league")
        return next(league for league in headings if headings[league] == found)

    def summary(self) -> pl.DataFrame:
        """A row for each league and season."""
        return (
            self.matches.group_by("league", "season")
            .agg(
                played=PLAYED.sum(),
                unplayed=(~PLAYED).sum(),
                teams=pl.col("home").append(pl.col("away")).n_unique(),
                first=pl.col("date").min(),
                last=pl.col("date").max(),
                playoffs=pl.col("playoff").sum(),
                with_shots=pl.col("home_shots").count(),
                with_xg=pl.col("home_xg").count(),
                with_odds=pl.coalesce("odds_home", "close_home").count(),
            )
            .sort("league", "first", "season")
        )


def teams_in(matches: pl.DataFrame) -> set[str]:
    return {*matches["home"].unique().to_list(), *matches["away"].unique().to_list()}


def other_pairs(matches: pl.DataFrame) -> list[str]:
    """The NAME of each pair of columns home_NAME and away_NAME that `SCHEMA` does not have."""
    homes = (it for it in matches.columns if it.startswith("home_") and it not in SCHEMA)
    return sorted(it.removeprefix("home_") for it in homes)


def by_team(matches: pl.DataFrame) -> pl.LazyFrame:
    """Each match twice: once with each side as the `team`, and the other as its `opponent`."""
    sides = [("home", "away"), ("away", "home")]
    return pl.concat(matches.lazy().with_columns(team=a, opponent=b) for a, b in sides)


def _before_the_close(matches: pl.DataFrame, early_lines: pl.DataFrame) -> pl.DataFrame:
    early = early_lines.unique(MATCH, keep="first")
    early = matches[MATCH].join(early, MATCH, "left", maintain_order="left")
    for market in (it for it in LINES if f"early_{it[0]}" in early):
        closing = pl.when(early[f"early_{market[0]}"].is_not_null())
        matches = matches.with_columns(
            closing.then(early[f"early_{it}"].fill_nan(None)).otherwise(it).alias(it)
            for it in market
        )
    return matches


def _latest() -> pl.Expr:
    return pl.when(PLAYED).then("date").max()


def parse_day(date: datetime.date | str) -> datetime.date:
    """A date, a moment or ISO text as a plain date."""
    try:
        return datetime.datetime.fromisoformat(str(date).strip()).date()
    except ValueError:
        raise InputError(f"{date!r} is not a date. Write it as 2024-01-31.") from None
