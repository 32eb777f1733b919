"""Which leagues have a season to play out, and why the others have none."""

from datetime import timedelta

from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.rulebook import Rulebook
from formbook.matches.competition.season import Season, current_season
from formbook.matches.leagues.naming import BETWEEN_LEAGUES
from formbook.matches.model import Model
from formbook.messages import some

_NOTICES = 10
_A_YEAR = timedelta(days=365)


def playable(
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
