"""Which of a season's chances no result can change. To happen in every run is not enough.

While a table is open, the points alone must prove it, whatever the tie-breaks.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition.counts import Counts, Tally
from formbook.matches.competition.games import MATCHES
from formbook.matches.competition.later_table import LaterTable, carried
from formbook.matches.competition.places import NAMED, Slot
from formbook.matches.competition.runs import Flags

ENOUGH_FOR_LOTS = 30  # runs, for what is left to lots to fall both ways
_ENOUGH_FOR_TIES = 1_000  # for a team that waits for an opponent to win in some and lose in others


def settled(tally: Tally, counts: Counts) -> dict[str, Flags]:
    """For each race and each place, the teams whose chance of 0 or 1 is a certainty."""
    runs = {f"p_{place}": own for place, own in enumerate(counts.places.T, 1)}
    runs |= dict(zip(tally.races, counts.races, strict=True))
    if tally.stages.table_is_open:
        proven, others = _by_points(tally), False
    else:
        chances = {race: runs[race] / counts.runs for race in tally.races}
        proven, others = _by_ties(tally, chances, counts.runs), counts.runs >= ENOUGH_FOR_LOTS
    return {name: (own % counts.runs == 0) & proven.get(name, others) for name, own in runs.items()}


def _by_ties(tally: Tally, chances: dict[str, NDArray[np.float64]], runs: int) -> dict[str, Flags]:
    """Once the tables are over: a team is out, or has reached a round, or may yet."""
    stages, teams = tally.stages, tally.stages.season.teams
    if not stages.left:
        return {}
    races = [*tally.steps, *(["p_promoted"] if tally.promoting else [])]
    races += ["p_title"] if stages.season.title == "final" else []
    opponent = np.arange(len(teams))  # itself, for a team in no open tie
    for tie in (tie for each in stages.rounds for tie in each.coming):
        pair = [teams.index(tie.home), teams.index(tie.away)]
        opponent[pair] = pair[::-1]
    is_alive = (opponent != np.arange(len(teams))) | np.any([chances[it] % 1 for it in races], 0)
    # A team has reached a round if its opponent in an open tie has too.
    reached = {it: (chances[it] == 1) & (chances[it][opponent] == 1) for it in races}
    return {it: (reached[it] | ~is_alive) & (runs >= _ENOUGH_FOR_TIES) for it in races}


def _by_points(tally: Tally) -> dict[str, Flags]:
    season, today = tally.stages.season, tally.today
    least, most = _least_and_most(tally, tally.stages.first.left_by_seat)
    above = least[:, None] > most  # [team, other]: whether it is sure to end above
    if splits := [it for it in tally.stages.tables if it.is_split]:
        best, worst = _places_after_split(tally, splits)
    else:
        best, worst = _places(above, [today.placed[name][:, 0] for name in tally.tables])
    zones = {f"p_{place + 1}": (place, place) for place in range(tally.sizes.max())} | tally.zones
    found = {
        zone: ((worst < first) | (best > last) | ((first <= best) & (worst <= last)))[:, 0]
        for zone, (first, last) in zones.items()
    }
    if season.rules.divisions and not splits:
        highest, lowest = _places(above, [today.placed[name][:, 0] for name in season.groups])
        found["p_division"] = ((highest > 0) | (lowest == 0))[:, 0]
    is_through, is_out = _qualified(tally, above)
    for number, step in enumerate(tally.steps):
        found.setdefault(step, is_out | (is_through & (number == 0)))
    if season.title == "final":
        found["p_title"] = is_out
    if tally.promoting:
        found["p_promoted"] &= is_out | (worst[:, 0] < season.rules.promoted)
    return found


def _least_and_most(tally: Tally, left: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The points, or the record, that each team can end with, given the matches it has `left`."""
    today, rules = tally.today, tally.stages.season.rules
    matches = np.maximum(today.totals[MATCHES, :, 0] + left, 1) if rules.by_record else 1
    points = today.points[:, 0]
    return points / matches, (points + max(rules.worth) * left) / matches


def _places_after_split(tally: Tally, splits: list[LaterTable]) -> NDArray[np.int64]:
    """As `_places`. A team ends within the part of the table that the split leaves it in."""
    today, rules, everyone = tally.today, tally.stages.season.rules, np.arange(tally.today.size)
    begun, taken = [it for it in splits if it.members], [p for it in splits for p in it.places]
    are_apart = len(set(taken)) == len(taken) == sum(1 + np.ptp(it.places) for it in splits)
    if not are_apart or rules.by_record or 0 < len(begun) < len(splits):
        return _places(np.zeros((today.size, today.size), bool), [everyone])
    left = tally.stages.first.left_by_seat.copy()
    for split in begun:
        left[split.members] = split.left_by_seat
    least, most = _least_and_most(tally, left)
    above = least[:, None] > most
    cuts = np.unique([[0, it.places[0], it.places[-1] + 1, today.size] for it in splits])
    if begun:
        part = np.searchsorted(cuts, today.places_in(tally.tables)[:, 0], "right")
        return _places(np.where(part[:, None] == part, above, part[:, None] < part), [everyone])
    highest, lowest = np.searchsorted(cuts, _places(above, [everyone]), "right")
    for split in splits:  # a lead must last through whichever part the two teams share
        to_win, carry = max(rules.worth) * split.left_by_seat.max(), split.stage.carry
        above &= carried(least, carry)[:, None] > carried(most, carry) + to_win
    return _places(above, [everyone]).clip(cuts[highest - 1], cuts[lowest] - 1)


def _places(above: Flags, tables: Sequence[NDArray[Any]]) -> NDArray[np.int64]:
    """[best or worst, team, 1]: its place in its table, from 0."""
    found = np.zeros((2, len(above), 1), np.int64)
    for teams in tables:
        own = above[np.ix_(teams, teams)]
        found[:, teams, 0] = own.sum(axis=0), len(teams) - 1 - own.sum(axis=1)
    return found


def _qualified(tally: Tally, above: Flags) -> tuple[Flags, Flags]:
    """The teams that are sure to be in a round of ties, and those that are sure not to be."""
    stages, today = tally.stages, tally.today
    sources = {*tally.tables, *stages.season.groups}
    is_through, is_out = np.zeros((2, today.size), bool)
    # A later table is followed only if it plays no match, and ranks places of the first.
    if not stages.rounds or not all(
        it.stage.meetings == 0
        and it.stage.carry == "all"
        and not it.stage.column
        and {slot.source for slot in it.slots} <= sources
        for it in stages.tables
    ):
        return is_through, is_out
    read = {slot for each in stages.rounds for slot in each.slots}
    is_through[[slot.place for slot in read if slot.source == NAMED]] = True
    is_out = ~is_through
    members = {source: today.placed[source][:, 0] for source in sources}
    # [team, source]: how many of its teams are sure to end above this one, and how many can.
    ahead = {source: above[own].sum(axis=0) for source, own in members.items()}
    in_reach = {source: (~above[:, own]).sum(axis=1) for source, own in members.items()}
    rankings = list(_rankings(tally, read))
    for source, team in ((source, team) for source, own in members.items() for team in own):
        slots = {Slot(source, it) for it in range(ahead[source][team], in_reach[source][team])}
        safe, hopeful = slots & read, slots & read
        for pool, going_on in (it for it in rankings if slots & it[0]):
            best = sum(it.place < ahead[it.source][team] for it in pool)
            worst = sum(it.place < in_reach[it.source][team] for it in pool) - 1
            ranks = set(range(best, worst + 1))
            safe |= slots & pool if ranks <= going_on else set()
            hopeful |= slots & pool if ranks & going_on else set()
        is_through[team] |= safe == slots
        is_out[team] &= not hopeful
    return is_through, is_out


def _rankings(tally: Tally, read: set[Slot]) -> Iterator[tuple[set[Slot], set[int]]]:
    """Each pool of places whose teams are ranked across groups, and the ranks that go on."""
    for table in tally.stages.tables:
        yield set(table.slots), {slot.place for slot in read if slot.source == table.stage.name}
    for pairing in (each.pairing for each in tally.stages.rounds):
        if pairing.best:
            yield set(pairing.candidates), set(range(len(pairing.best)))
