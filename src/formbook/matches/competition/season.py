"""Which season a league is in, under which rules, and its matches so far and to come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

import polars as pl

from formbook.matches.competition import claims
from formbook.matches.competition.fixtures import NoTable, Pair, dates, games, missing
from formbook.matches.competition.groups import find_groups, in_first_table, teams_named
from formbook.matches.competition.placeholders import with_bracket
from formbook.matches.competition.rulebook import Found, Rulebook
from formbook.matches.competition.rules import Rules, Stated
from formbook.matches.leagues.naming import heading
from formbook.matches.results import PLAYED, Results, teams_in
from formbook.matches.sport import Sport

_RARE = 0.02  # the share of draws in a sport whose tables show wins and losses
_HOCKEY = 10  # goals in a match, at most on average
_BREAK = timedelta(days=7)


class Assumed(NamedTuple):
    home: str
    away: str
    home_score: int
    away_score: int

    def __str__(self) -> str:
        return f"{self.home} {self.home_score}–{self.away_score} {self.away}"

    def reversed(self) -> "Assumed":
        return Assumed(self.away, self.home, self.away_score, self.home_score)


@dataclass(frozen=True, eq=False)
class Season:
    league: str
    name: str
    teams: list[str]
    groups: dict[str, list[str]]  # or divisions
    rules: Rules
    previous: pl.DataFrame  # the rows of the season before
    goal_like: bool

    # How it stands, which `at` works out.
    played: pl.DataFrame = field(default_factory=pl.DataFrame)  # in the first table
    remaining: pl.DataFrame = field(default_factory=pl.DataFrame)  # in it too, by date
    added: Sequence[Pair] = ()  # of the remaining matches, those that no row lists
    later: pl.DataFrame = field(default_factory=pl.DataFrame)  # the rows of later stages
    later_day: date = date.min  # that the matches of later stages are forecast for
    is_replayed: bool = False  # seen as of a past date, so its unplayed later rows are hindsight
    assumed: tuple[Assumed, ...] = ()
    assumed_later: tuple[Assumed, ...] = ()  # those of them that are not in the first table

    title: Literal["table", "final", "unknown"] = "unknown"
    relegated: int | None = None  # None where it is not known
    deducted: Mapping[str, int] = field(default_factory=dict)
    caveats: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{heading(self.league)} {self.name}"

    @property
    def has_table(self) -> bool:
        """Whether its teams are in one table, and not in groups or a knock-out."""
        return not self.rules.groups and self.rules.meetings != 0

    @cached_property
    def overtime_share(self) -> float:
        """Of the matches of this season and the last."""
        overtime = pl.concat([self.previous.filter(PLAYED)["overtime"], self.played["overtime"]])
        return int(overtime.sum()) / max(len(overtime), 1)

    def at(self, rows: pl.DataFrame, cutoff: date | None) -> "Season":
        """With its matches as they are among `rows`, which may be those known on a past day."""
        rules, whole = self.rules, rows.filter(league=self.league, season=self.name)
        latest = max(_latest_result(self.previous), _latest_result(whole))
        if not teams_in(whole).issuperset(self.teams):
            raise NoTable(f"{self}: its teams are not known yet.")
        first = in_first_table(whole, len(self.teams), rules)
        own, later = (
            (whole, whole[:0]) if first.all() else (whole.filter(first), whole.filter(~first))
        )
        if own.is_empty() and rules.meetings != 0:
            raise NoTable(f"{self} has only play-offs, which make no table.")

        last = _regular(self.previous)
        tables = list(self.groups.values()) if rules.groups else [self.teams]
        is_over = rules.meetings is None and _gave_way_to_playoffs(own, later)
        lacking = [] if is_over else missing(own, last, tables, rules, self.goal_like, str(self))
        remaining = _remaining(own, last, lacking, latest, len(self.teams))
        if rules.neutral and not own["neutral"].any():
            remaining = _on_neutral_ground(remaining, teams_named(rules.hosts, self.teams))
        days = [*remaining["date"].tail(1), cutoff or latest, latest, whole["date"][0]]
        return replace(
            self,
            played=own.filter(PLAYED),
            remaining=remaining,
            added=lacking,
            later=later,
            later_day=max(days) + _BREAK,
            is_replayed=cutoff is not None,
            assumed=(),
            assumed_later=(),
        )


def current_season(
    results: Results, rows: pl.DataFrame, rulebook: Rulebook, sport: Sport, is_division: bool = True
) -> Season:
    """From one league's rows: the season of its next match or, with none listed, of its last."""
    league, known = rows["league"][0], rows.filter(PLAYED)
    name = _season_name(rows, known, results.cutoff)
    names = rows["season"].unique(maintain_order=True).to_list()
    earlier = [rows.filter(season=it) for it in names[: names.index(name)][-claims.SUMMERS :]]
    title, whole = f"{heading(league)} {name}", rows.filter(season=name)
    previous = earlier[-1] if earlier else whole.clear()

    usual, year = _usual_rules(known, sport), whole["date"][0].year
    teams = sorted(teams_in(_regular(whole)) or teams_in(whole))
    found = with_bracket(rulebook.of(league, year, len(teams), usual), results, whole)
    rules = found.rules
    if not is_division and not found.stated & {"stages", "meetings"}:
        raise NoTable(f"No table for {title}. {found.misfit or 'Give its format with --rules.'}")
    if rules.meetings == 0:
        teams = sorted(teams_in(whole))
    if known.is_empty() and results.matches.filter(PLAYED, pl.col("home").is_in(teams)).is_empty():
        raise NoTable(f"{title}: its teams have no results yet. Add some, or use a later date.")
    groups = find_groups(whole, teams, rules, title)
    season = Season(league, name, teams, groups, rules, previous, sport.goal_like)
    season = season.at(rows, results.cutoff)

    doubt = None if _says_title(found) else claims.unexplained(whole, previous, len(season.added))
    if rules.title == "unknown":
        doubt = "Its later stages are not simulated"
    final = bool(rules.stages) and not rules.stages[-1].is_table and not rules.stages[-1].promotes
    relegated = rules.relegated
    if relegated is None and not doubt and not rules.groups and not final:
        relegated = claims.went_down(earlier, teams)
    return replace(
        season,
        title="unknown" if doubt else rules.title or ("final" if final else "table"),
        relegated=relegated,
        deducted={results.team(name): points for name, points in rules.deductions.items()},
        caveats=_caveats(found, doubt, relegated, usual),
    )


def _regular(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(~pl.col("playoff")) if rows["playoff"].any() else rows


def _latest_result(rows: pl.DataFrame) -> date:
    return max(rows["date"].filter(rows["home_score"].is_not_null()).tail(1), default=date.min)


def _gave_way_to_playoffs(own: pl.DataFrame, later: pl.DataFrame) -> bool:
    """Every team has played as often as the rest, and the play-offs have begun since."""
    if not later["home_score"].count():
        return False
    begun = later.filter(PLAYED, pl.col("playoff"), pl.col("date") > own["date"].max())
    return len(begun) > 0 and len(set(games(own).values())) == 1


def _season_name(rows: pl.DataFrame, known: pl.DataFrame, cutoff: date | None) -> str:
    ahead = pl.col("date") >= max(_latest_result(known), cutoff or date.min)
    coming = rows.filter(~PLAYED, ~pl.col("postponed"), ahead)["season"]
    return [*coming.head(1), *known["season"].tail(1), rows["season"][-1]][0]


def _usual_rules(known: pl.DataFrame, sport: Sport) -> Stated:
    """Where scores are not football's: hockey's point for an overtime loss, or wins and losses."""
    if known["overtime"].any() and sport.draw_share < _RARE and _goals_a_match(known) <= _HOCKEY:
        return {"win": 2, "overtime_loss": 1}
    return {} if sport.goal_like else {"win": 2, "by_record": sport.draw_share < _RARE}


def _goals_a_match(known: pl.DataFrame) -> float:
    return float(known.select((pl.col("home_score") + pl.col("away_score")).mean()).item())


def _says_title(found: Found) -> bool:
    return bool(found.stated & {"title", "stages"})


def _remaining(
    own: pl.DataFrame, last: pl.DataFrame, lacking: list[Pair], latest: date, teams: int
) -> pl.DataFrame:
    unplayed = own.filter(~PLAYED)
    overdue = unplayed.head(unplayed["date"].search_sorted(latest, "left"))
    if not lacking and overdue.is_empty():
        return unplayed
    added = pl.DataFrame(lacking, {"home": pl.String, "away": pl.String}, orient="row")
    undated = pl.concat([overdue, added], how="diagonal").with_columns(
        pl.col("neutral").fill_null(False),
        date=pl.Series(dates(own, last, len(overdue) + len(added), teams), dtype=pl.Date),
        league=pl.lit(own["league"][0]),
        season=pl.lit(own["season"][0]),
        playoff=False,
        postponed=False,
    )
    return pl.concat([unplayed.slice(len(overdue)), undated]).sort("date", "home", "away")


def _on_neutral_ground(rows: pl.DataFrame, hosts: list[str]) -> pl.DataFrame:
    """For a file that does not say where a tournament's matches are: only hosts are at home."""
    first, second = (pl.col(side).is_in(hosts) for side in ("home", "away"))
    return rows.with_columns(
        home=pl.when(second & ~first).then("away").otherwise("home"),
        away=pl.when(second & ~first).then("home").otherwise("away"),
        neutral=first == second,
    )


def _caveats(
    found: Found, doubt: str | None, relegated: int | None, usual: Stated
) -> tuple[str, ...]:
    said = [found.misfit, *found.rules.notes]
    if doubt:
        said.append(
            f"{doubt}, so this gives first place and no title. A file for --rules can give the "
            'stages, or say title = "table".'
        )
    if usual and "win" not in found.stated and not found.rules.by_record:
        said.append("The points are assumed from the scores. Set `win` and `draw` with --rules.")
    if relegated and "relegated" not in found.stated:
        said.append("Relegation is inferred from the teams that left in earlier seasons.")
    elif relegated is None and not doubt and not _says_title(found):
        said.append("The data shows no relegation. If there is any, set `relegated` with --rules.")
    return tuple(filter(None, said))
