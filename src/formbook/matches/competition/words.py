"""A season's rules in sentences, to print under its odds."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from formbook.matches.competition.groups import teams_named
from formbook.matches.competition.later_table import LaterTable
from formbook.matches.competition.rounds import Round
from formbook.matches.competition.rules import Rules
from formbook.matches.competition.stages import Stages
from formbook.matches.competition.tiebreaks import TIEBREAKS
from formbook.messages import counted

_CARRIED = {
    "all": "with their points",
    "none": "from no points",
    "half_down": "with their points halved and rounded down",
    "half_up": "with their points halved and rounded up",
}
_GROUNDS = {
    "higher_seed": "at the higher seed's ground",
    "first_named": "at the first team's ground",
    "neutral": "on neutral ground",
}


def rule_lines(stages: Stages) -> Iterator[str]:
    season, rules = stages.season, stages.season.rules
    if rules.meetings != 0:
        yield _points(rules)
        yield f"Ordered by {_order(rules, rules.tiebreaks)}."
    if rules.across:
        between = "groups" if rules.groups else "divisions"
        yield f"Between {between}: {_order(rules, rules.across)}."
    for table in stages.tables:
        if table.stage.meetings:
            yield _split(table, rules)
    for how, rounds in groupby(stages.rounds, _how_played):
        yield f"{', '.join(it.stage.name for it in rounds)}: {how}."
    if rules.neutral and (hosts := teams_named(rules.hosts, season.teams)):
        yield f"At home in their own country: {', '.join(hosts)}."
    if rules.promoted:
        more = ", and the winner of the play-offs" * any(it.promotes for it in rules.stages)
        yield f"Promoted: the top {rules.promoted if rules.promoted > 1 else 'place'}{more}."
    if season.relegated:
        yield f"Relegation is the bottom {season.relegated if season.relegated > 1 else 'place'}."
    for team, points in zip(season.teams, stages.deducted, strict=True):
        if points:
            yield f"Points deducted from {team}: {points}."
    if season.assumed:
        yield f"Assumed, with the ratings unchanged: {', '.join(map(str, season.assumed))}."


def _points(rules: Rules) -> str:
    if rules.by_record:
        return f"A win counts as 1, and a tie as {rules.draw / max(rules.win, 1):g}."
    parts = [f"{counted(rules.win, 'point')} for a win", f"{rules.draw} for a draw"]
    if rules.overtime_win not in (None, rules.win):
        parts.append(f"{rules.overtime_win} for a win in overtime")
    if rules.overtime_loss:
        parts.append(f"{rules.overtime_loss} for a loss in overtime")
    return f"{', '.join(parts)}."


def _order(rules: Rules, tiebreaks: Sequence[str]) -> str:
    first = "share of wins" if rules.by_record else "points"
    words = ", ".join([first, *(TIEBREAKS[name].words for name in tiebreaks)])
    return words.replace("goal", "point") if rules.by_record else words


def _split(table: LaterTable, rules: Rules) -> str:
    stage = table.stage
    times = {1: "once", 2: "twice"}.get(stage.meetings or 0, f"{stage.meetings} times")
    places = ", ".join(map(str, stage.teams)).replace("-", " to ")
    who = f"places {places}" if table.is_split else f"{len(table.slots)} teams"
    order = f", ordered by {_order(rules, stage.tiebreaks)}" if stage.tiebreaks else ""
    return f"{stage.name}: {who} meet {times} more, {_CARRIED[stage.carry]}{order}."


def _how_played(each: Round) -> str:
    stage, ground = each.stage, _GROUNDS[each.ground]
    if stage.best_of > 1:
        return f"best of {stage.best_of}, starting {ground}"
    if stage.legs == 2:
        return f"two legs{', with away goals' * stage.away_goals}"
    return f"one match {ground}"
