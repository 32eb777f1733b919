"""Each row's league: one spelling of it, and a league for the rows that name none."""

from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import polars as pl

from formbook.matches.leagues.naming import (
    BETWEEN_LEAGUES,
    category,
    decode,
    heading,
    is_cup,
)
from formbook.matches.names import facts, fold, stem
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.results import PLAYED, SIDES, by_team, teams_in
from formbook.messages import some

UNNAMED = "League"
_MOST_IN_A_CUP = 7  # matches a team


def name_leagues(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    counts = rows["league"].drop_nulls().value_counts().sort("count", "league")
    usual = {fold(league): league for league in counts["league"]}
    names = {league: usual[fold(league)] for league in counts["league"]}
    for old, new in names.items():
        if old != new:
            decisions.record(f"One league: {new} is also spelt {old}.")
    rows = renamed(rows, names, "league")
    return _fill_leagues(rows, decisions) if rows["league"].has_nulls() else rows


def _fill_leagues(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """A sheet of results is one league: the one that its teams are playing in, or a new one.

    A list of fixtures may mix leagues, so each match goes where both of its teams play.
    """
    if rows["sheet"].min() == rows["sheet"].max() and not rows["league"].count():
        is_nfl = _is_nfl(teams_in(rows))
        return rows.with_columns(league=pl.lit("NFL" if is_nfl else UNNAMED))
    day = pl.col("date")
    spells = (
        by_team(rows)
        .group_by("sheet", "league", "team", year=day.dt.year())
        .agg(first=day.min(), last=day.max(), count=pl.len(), played=PLAYED.any())
        .sort("first", "team", "league", "sheet")
        .collect()
    )
    known = _Memberships()
    known.add(spells.drop_nulls("league"))
    sheets = spells.filter(pl.col("league").is_null()).partition_by("sheet")
    started: list[str] = []
    by_file: dict[str, str] = {}
    whole, each = {}, []
    for own in sorted(sheets, key=lambda own: not own["played"].any()):
        sheet, teams = own["sheet"][0], own.unique("team", keep="first", maintain_order=True)
        place = decisions.origins[sheet].name
        file, kind = _file_name(place), category(_file_name(place))
        days = teams["team", "first"].rows()
        found = {team: known.league_of(team, day, kind) for team, day in days}
        votes = Counter(filter(None, found.values()))
        if votes and not own["played"].any():
            whole[sheet] = votes.most_common(1)[0][0]
            each += [(sheet, team, league) for team, league in found.items()]
            continue
        start, end = own.select(pl.col("first").min(), pl.col("last").max()).row(0)
        running = [league for league in votes if known.is_running(league, start, end)]
        league = _continued(own, file, votes, running, by_file.get(file))
        if league is None:
            league = _new_name(set(teams["team"]), place, known.leagues)
            started.append(league)
            if len(running) > 1 and 2 * votes.total() > len(teams) and not is_cup(league):
                others = some(map(heading, sorted(running)))
                decisions.tell(
                    f"{place} has teams of {others}, so it is taken as a cup, {league}. "
                    "If those are league matches, give it a league column."
                )
        whole[sheet] = by_file[file] = league
        known.add(own.with_columns(league=pl.lit(league)))

    usual = rows["sheet"].replace_strict(whole, default=None, return_dtype=pl.String)
    rows = rows.with_columns(league=pl.coalesce("league", _of_both_teams(rows, each), usual))
    if len(known.leagues) == 1 and started and "NFL" not in started:
        # One league needs no name, and must not get another because its file was renamed.
        return rows.with_columns(league=pl.lit(UNNAMED))
    if len(started) > 1:
        decisions.record(f"With no league column, files of different teams are: {some(started)}.")
    return rows


def _continued(
    own: pl.DataFrame, file: str, votes: Counter[str], running: list[str], same_file: str | None
) -> str | None:
    """The league that a sheet goes on with, by the `votes` of where its teams played nearest to it.

    `running` are those of them with matches during the sheet's, and `same_file` is the league of
    an earlier file of this name.
    """
    teams = own["team"].n_unique()
    # After some years away, many of a division's teams were last seen in another.
    if same_file and 4 * votes[same_file] >= teams:
        return same_file
    if 2 * votes.total() <= teams:
        return None
    likeliest = votes.most_common(1)[0][0]
    if is_cup(likeliest):
        is_other = own["count"].sum() > _MOST_IN_A_CUP * teams
    else:
        is_other = is_cup(file) or (likeliest in running and len(running) > 1)
    is_other |= category(file) != category(likeliest) and likeliest in running
    return None if is_other else likeliest


def _of_both_teams(rows: pl.DataFrame, each: list[tuple[int, str, str | None]]) -> pl.Expr:
    """A fixture's league by its teams'. Between two leagues it belongs to neither."""
    schema = {"sheet": pl.UInt32, "team": pl.String, "own": pl.String}
    leagues = pl.DataFrame(each, schema=schema, orient="row")
    home, away = (
        pl.lit(
            rows.select("sheet", team=side).join(
                leagues, ["sheet", "team"], "left", maintain_order="left"
            )["own"]
        )
        for side in SIDES
    )
    return pl.when(home != away).then(pl.lit(BETWEEN_LEAGUES)).otherwise(pl.coalesce(home, away))


def _file_name(sheet: str) -> str:
    """A sheet's own name, or its file's without the endings."""
    file = Path(Path(sheet).name.removesuffix(".gz")).stem
    return sheet.partition(", sheet ")[2] or (file if decode(file) else file.split(".")[0])


def _is_nfl(teams: set[str]) -> bool:
    return len(teams & set(facts("teams")["nfl"])) >= 3


def _new_name(teams: set[str], sheet: str, taken: set[str]) -> str:
    name = "NFL" if _is_nfl(teams) else _file_name(sheet)
    names = [name, f"{Path(sheet).parent.name} {name}".strip()]
    names += [f"{name} {number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if name not in taken)


class _Memberships:
    """When each team played in which league."""

    def __init__(self) -> None:
        self.leagues: set[str] = set()
        self._spans: dict[str, set[tuple[date, date]]] = defaultdict(set)
        self._spells: dict[str, list[tuple[str, date, date, int]]] = defaultdict(list)

    def add(self, spells: pl.DataFrame) -> None:
        self.leagues.update(spells["league"])
        for row in spells["team", "league", "first", "last", "count"].rows():
            self._spells[stem(row[0])].append(row[1:])
            self._spans[row[1]].add(row[2:4])

    def is_running(self, league: str, start: date, end: date) -> bool:
        return any(first <= end and start <= last for first, last in self._spans[league])

    def league_of(self, team: str, day: date, kind: str | None) -> str | None:
        """The league of that category in which it played nearest to the day, or the busiest."""

        def distance(spell: tuple[str, date, date, int]) -> tuple[bool, int, int]:
            league, first, last, count = spell
            days = max((first - day).days, (day - last).days, 0)
            return category(league) != kind, days // 45, -count

        spells = [it for it in self._spells.get(stem(team), []) if kind in (None, category(it[0]))]
        return min(spells, key=distance)[0] if spells else None
