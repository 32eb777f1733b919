"""Which season each league is in and under which rules, or why it has none to play out."""

from dataclasses import replace
from datetime import date, timedelta

import polars as pl

from formbook.matches.competition import claims
from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.groups import find_groups
from formbook.matches.competition.placeholders import with_bracket
from formbook.matches.competition.rulebook import Found, Rulebook
from formbook.matches.competition.rules import Stated
from formbook.matches.competition.season import Season, latest_result, regular
from formbook.matches.leagues.naming import BETWEEN_LEAGUES, heading
from formbook.matches.model import Model
from formbook.matches.results import PLAYED, Results, teams_in
from formbook.matches.sport import Sport
from formbook.messages import some

_RARE = 0.02  # the share of draws in a sport whose tables show wins and losses
_HOCKEY = 10  # goals in a match, at most on average
_NOTICES = 10
_A_YEAR = timedelta(days=365)


def current_seasons(
    model: Model, league: str | None, rulebook: Rulebook
) -> tuple[list[Season], list[str]]:
    """The current seasons of one league or of all, and the refusals. Raises if there is none."""
    results, sport = model.results, model.sport
    matches = results.matches if league is None else results.matches.filter(league=league)
    divisions = {entry.league for entry in model.timeline.entries}
    seasons, refusals, recently = [], [], model.replay.last_result - _A_YEAR
    cups: dict[str, int] = {}  # with the matches of each since then
    for (name,), rows in sorted(matches.partition_by("league", as_dict=True).items()):
        try:
            if name in divisions or rulebook.describes(name) or name in results.bracket["league"]:
                seasons.append(current_season(results, rows, rulebook, sport, name in divisions))
            else:
                cups[name] = rows["date"].filter(rows["date"] > recently).len()
        except NoTable as refusal:
            refusals.append(str(refusal))
    if len(refusals) > _NOTICES:
        refusals[_NOTICES:] = [f"{len(refusals) - _NOTICES:,} more leagues. Ask with --league."]
    if seasons:  # beside odds, nobody misses a cup of long ago, or a match between two leagues
        cups = {name: count for name, count in cups.items() if count and name != BETWEEN_LEAGUES}
    if cups:
        busiest = some(sorted(cups, key=cups.__getitem__, reverse=True), 3)
        refusals.append(
            f"No table for {busiest}: only a league with a fixed set of teams has one. "
            "Give a cup's format with --rules."
        )
    if not seasons:
        raise NoTable("\n".join(refusals))
    return seasons, refusals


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
    teams = sorted(teams_in(regular(whole)) or teams_in(whole))
    found = with_bracket(rulebook.of(league, year, len(teams), usual), results, whole)
    rules = found.rules
    if not is_division and not found.stated & {"stages", "meetings"}:
        raise NoTable(f"No table for {title}. {found.misfit or 'Give its format with --rules.'}")
    if rules.meetings == 0:
        teams = sorted(teams_in(whole))
    if known.is_empty() and results.matches.filter(PLAYED, pl.col("home").is_in(teams)).is_empty():
        raise NoTable(f"{title}: its teams have no results yet. Add some, or use a later date.")
    groups = find_groups(whole, teams, rules, title)
    last_days = results.last_days(league, name) if rules.stages else {}
    season = Season(league, name, teams, groups, rules, previous, sport.goal_like, last_days)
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


def _season_name(rows: pl.DataFrame, known: pl.DataFrame, cutoff: date | None) -> str:
    ahead = pl.col("date") >= max(latest_result(known), cutoff or date.min)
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
