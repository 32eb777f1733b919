"""What a table measures of a team in one run: its points, and its value under a tie-break."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition import tiebreaks as by
from formbook.matches.competition.games import (
    CONCEDED,
    MATCHES,
    POINTS,
    SCORED,
    WINS,
    Games,
    Totals,
    earned,
)
from formbook.matches.competition.play import AWAY, OVERTIME
from formbook.matches.competition.rules import Worth
from formbook.matches.competition.tiebreaks import Step
from formbook.numerics.compile import inline

_FEWEST_COMMON = 4  # games, for a record in them to count


class Standing(NamedTuple):
    """What orders teams, besides their matches."""

    totals: Totals
    by_record: bool  # whether points count for each match played
    unrounded: NDArray[np.float32]  # [team, run]: what rounding took from halved points
    earlier: NDArray[np.int32]  # [team, run]: its place in the last table that it was in
    lots: NDArray[np.float64]  # [team, run]
    group: NDArray[np.int32]  # [team]
    conference: NDArray[np.int32]  # [team]
    worth: Worth


@inline
def points_of(standing: Standing, team: Any, run: int) -> float:
    """By record, those for each match played."""
    points, played = float(standing.totals[POINTS, team, run]), standing.totals[MATCHES, team, run]
    if not standing.by_record:
        return points
    return points / played if played else points + standing.worth.draw


@inline
def measure(
    rule: Step,
    standing: Standing,
    games: Games,
    run: int,
    teams: Any,
    level: tuple[int, int],
    rivals: tuple[int, int],
    marks: Any,
    values: Any,
) -> None:
    """Give each of the `level` places its value under one tie-break."""
    first, stop = level
    if rule.reads == by.COMMON:
        _mark_common(games, run, teams, first, stop, marks)
    void, among = False, teams[rivals[0] : rivals[1]]
    for place in range(first, stop):
        team = teams[place]
        if rule.reads <= by.SWEEP:
            total, played, net, to_play = _record(rule, standing, games, run, team, among, marks[0])
            values[place] = total / max(played, 1) if rule.mean else total
            if rule.reads == by.SWEEP:
                values[place] = np.sign(net) * (abs(net) == played >= stop - first - 1)
            void |= rule.reads == by.COMMON and played < _FEWEST_COMMON
            void |= rule.reads == by.LEVEL and to_play > 0 and not rule.mean
        elif rule.reads == by.TOTALS:
            own = standing.totals[:, team, run]
            values[place] = rule.scored * own[SCORED] + rule.conceded * own[CONCEDED]
            values[place] += rule.won * own[WINS]
        elif rule.reads <= by.RANK_IN_LEAGUE:
            values[place] = -_scoring_rank(rule, standing, run, team)
        elif rule.reads == by.GROUP_LEADER:
            values[place] = 1
            for i in range(first, stop):
                is_above = standing.earlier[teams[i], run] < standing.earlier[team, run]
                if is_above and standing.group[teams[i]] == standing.group[team]:
                    values[place] = 0
        elif rule.reads == by.EARLIER:
            values[place] = -standing.earlier[team, run]
        elif rule.reads == by.UNROUNDED:
            values[place] = standing.unrounded[team, run]
        elif rule.reads == by.LOTS:
            values[place] = standing.lots[team, run] * 1e9 + team * 1e-6
        else:
            void = True
    for place in range(first, stop if void else first):
        values[place] = 0


@inline
def _record(
    rule: Step, standing: Standing, games: Games, run: int, team: int, rivals: Any, common: Any
) -> tuple[float, int, int, int]:
    """Of the matches that a rule reads: their worth, their number, net wins, and those left."""
    among_rivals = rule.reads == by.LEVEL or rule.reads == by.SWEEP
    reads_all = among_rivals or rule.reads == by.ALL
    kinds, kind = common, 1  # otherwise a match is read if the opponent is of this kind
    if rule.reads == by.GROUP:
        kinds, kind = standing.group, standing.group[team]
    elif rule.reads == by.CONFERENCE:
        kinds, kind = standing.conference, standing.conference[team]
    scores, (_, starts, entries) = games.scores, games.schedule
    worth = standing.worth
    has_overtime = worth.overtime_loss > 0 or worth.overtime_win != worth.win
    total, played, net, to_play = 0.0, 0, 0, 0
    for table in range(len(games.seats)):
        seat = games.seats[table, team, run]
        for i in range((len(rivals) if among_rivals else 1) if seat >= 0 else 0):
            first, stop = starts[seat, 0], starts[seat, -1]
            if among_rivals:
                opposite = games.seats[table, rivals[i], run]
                if opposite < 0:
                    continue
                first, stop = starts[seat, opposite], starts[seat, opposite + 1]
            for entry in range(first, stop):
                other = np.uint32(games.teams[entries[entry, 2], run])
                match, side = entries[entry, 0], entries[entry, 1]
                if not (reads_all or kinds[other] == kind) or (rule.only_away and side != AWAY):
                    continue
                scored, conceded = scores[match, side, run], scores[match, np.uint32(side ^ 1), run]
                to_play += scored < 0
                if scored < 0 or (rule.only_won and scored <= conceded):
                    continue
                played += 1
                net += int(scored > conceded) - int(scored < conceded)
                if rule.points:
                    overtime = scores[match, OVERTIME, run] if has_overtime else 0
                    total += earned(worth, scored, conceded, overtime)
                elif rule.opponent:
                    total += points_of(standing, other, run)
                else:
                    total += rule.scored * scored + rule.conceded * conceded
                    total += rule.won * (scored > conceded)
    return total, played, net, to_play


@inline
def _mark_common(games: Games, run: int, teams: Any, first: int, stop: int, marks: Any) -> None:
    """Set `marks[0]` for the opponents that all of these teams meet in the first table."""
    starts, entries = games.schedule.starts, games.schedule.entries
    for team in range(marks.shape[1]):
        marks[1, team] = first
    for place in range(first, stop):
        seat = games.seats[0, teams[place], run]
        for entry in range(starts[seat, 0], starts[seat, -1] if seat >= 0 else 0):
            other = np.uint32(games.teams[entries[entry, 2], run])
            marks[1, other] += marks[1, other] == place
    for team in range(marks.shape[1]):
        marks[0, team] = marks[1, team] == stop


@inline
def _scoring_rank(rule: Step, standing: Standing, run: int, team: int) -> int:
    """A team's rank by points scored plus its rank by points allowed."""
    ahead, totals, conference = 0, standing.totals, standing.conference
    for other in range(len(conference)):
        if rule.reads == by.RANK_IN_LEAGUE or conference[other] == conference[team]:
            ahead += totals[SCORED, other, run] > totals[SCORED, team, run]
            ahead += totals[CONCEDED, other, run] < totals[CONCEDED, team, run]
    return ahead
