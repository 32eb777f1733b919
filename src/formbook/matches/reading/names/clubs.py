"""One name for each club, across spellings, sources and leagues."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product

import numpy as np
import polars as pl

from formbook.matches.leagues.naming import is_cup
from formbook.matches.names import differ_by_affix, facts, fold, known_apart, stem
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.reading.names.renames import join_renamed
from formbook.matches.reading.names.same_name_clubs import are_strangers, split_same_name_clubs
from formbook.matches.reading.names.spells import Club, Spell, find_spells, tag_countries
from formbook.matches.reading.names.suggestions import slips
from formbook.matches.results import DAY, PLAYED, SIDES, by_team

_YEAR = 365
_MANY_YEARS = 10 * _YEAR


def name_clubs(
    rows: pl.DataFrame, preferred: Collection[str], pinned: Collection[str], decisions: Decisions
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Gives each spelling's club too. No rule merges a `pinned` name with another."""
    rows, tags = tag_countries(rows)
    by_name = defaultdict(list)
    for spell in find_spells(rows, tags):
        by_name[fold(spell.name)].append(spell)
    fixed = set(map(fold, pinned))
    clubs = _merge(rows, split_same_name_clubs(rows, by_name), fixed, decisions)
    clubs = join_renamed(rows, clubs, fixed, decisions)

    for slip, meant in slips(clubs):
        if slip not in pinned:
            decisions.tell(
                f"{slip!r} hardly plays, and is taken as a team of its own. "
                f"If it is {meant!r}, correct it or say so in --aliases."
            )

    final: dict[tuple[str, str], str] = {}
    for club, name in zip(clubs, _distinct_names(clubs, preferred, decisions), strict=True):
        if spellings := {spell.name for spell in club} - {name, name.rpartition(" (")[0]}:
            decisions.record(f"One club: {name} is also {', '.join(sorted(spellings))}.")
        final |= {(spell.spelling, spell.league): name for spell in club}

    plain = {spelling: name for (spelling, _), name in final.items()}
    unclear = {spelling for (spelling, _), name in final.items() if plain[spelling] != name}
    if not unclear:
        return renamed(rows, plain, *SIDES), plain
    for side in SIDES:
        table = pl.DataFrame(list(final), [side, "league"], orient="row")
        table = table.with_columns(name=pl.Series(list(final.values())))
        found = rows.select(side, "league").join(table, [side, "league"], maintain_order="left")
        rows = rows.with_columns(found["name"].alias(side))
    return rows, {spelling: name for spelling, name in plain.items() if spelling not in unclear}


def _distinct_names(
    clubs: list[Club], preferred: Collection[str], decisions: Decisions
) -> list[str]:
    """Namesakes add their category, or else their country, or else their league."""
    names = [_usual_spelling(club, preferred) for club in clubs]
    namesakes = defaultdict(list)
    for index, name in enumerate(names):
        namesakes[fold(name)].append(index)
    for indices in (it for it in namesakes.values() if len(it) > 1):
        main = {index: max(clubs[index], key=lambda spell: spell.played) for index in indices}
        for index, own in main.items():
            rivals = [it for it in main.values() if it is not own and it.category == own.category]
            is_alone = own.country and all(it.country != own.country for it in rivals)
            where = (own.country if is_alone else own.league) if rivals else None
            if marks := ", ".join(filter(None, [own.category, where])):
                names[index] += f" ({marks})"
        decisions.record(f"Namesakes kept apart: {', '.join(names[it] for it in indices)}.")
    return names


def _usual_spelling(club: Club, preferred: Collection[str]) -> str:
    """The newest in regular use, or else the commonest, so that a slip renames nobody."""
    if len(club) == 1:
        return club[0].name
    latest = max(spell.last for spell in club)

    def rank(spelling: str) -> tuple[object, ...]:
        own = [spell for spell in club if spell.name == spelling]
        played = sum(spell.played for spell in own)
        regular = played >= 10 and max(spell.last for spell in own) > latest - 100
        since = min(spell.first for spell in own) // 30 if regular else 0
        well_written = not spelling.isascii(), spelling.istitle()
        return spelling in preferred, regular, since, played, well_written

    return max(sorted({spell.name for spell in club}), key=rank)


def _merge(
    rows: pl.DataFrame, clubs: list[Club], pinned: set[str], decisions: Decisions
) -> list[Club]:
    names = [fold(club[0].name) for club in clubs]
    pairs = [it for it in _candidates(names) if pinned.isdisjoint([names[it[0]], names[it[1]]])]
    if not pairs:
        return clubs
    calendar = _Calendar(rows, [clubs[index] for pair in pairs for index in pair[:2]])
    groups: dict[int, tuple[int, ...]] = {index: (index,) for index in range(len(clubs))}
    refused = {}

    def spells(group: tuple[int, ...]) -> Club:
        return [spell for index in group for spell in clubs[index]]

    # The closest in time first, so that a club's names chain from one to the next.
    for one, other, longest in sorted(pairs, key=lambda it: (_gap(clubs[it[0]], clubs[it[1]]), it)):
        if groups[one] == groups[other]:
            continue
        a, b = spells(groups[one]), spells(groups[other])
        across = list(product(groups[one], groups[other]))
        if are_strangers(a, b):
            continue
        if any(known_apart(names[x], names[y]) for x, y in across):
            reason = "they are known to be two clubs"
        elif _gap(a, b) > longest:
            reason = "they played many years apart"
        elif calendar.shows_two_clubs(a, b):
            reason = "both play in one season"
        else:
            groups |= dict.fromkeys(groups[one] + groups[other], groups[one] + groups[other])
            continue
        refused[one, other] = reason
    for (one, other), reason in refused.items():
        if groups[one] != groups[other] and stem(names[one]) == stem(names[other]):
            both = f"{clubs[one][0].name} and {clubs[other][0].name}"
            decisions.record(f"Kept apart: {both}, as {reason}.")
    return list(map(spells, dict.fromkeys(groups.values())))


def _candidates(names: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Pairs that may be one club, each with the most days that may lie between them."""
    by_stem, by_name = defaultdict(list), defaultdict(list)
    for index, name in enumerate(names):
        by_stem[stem(name)].append(index)
        by_name[name].append(index)
    for indices in by_stem.values():
        for one, other in combinations(indices, 2):
            if names[one] != names[other] and differ_by_affix(names[one], names[other]):
                yield one, other, _MANY_YEARS
    for kind, longest in (("renames", 1000 * _YEAR), ("moves", _YEAR)):
        for group in facts("teams")[kind]:
            present = [index for name in group for index in by_name.get(fold(name), [])]
            for one, other in combinations(present, 2):
                if names[one] != names[other]:
                    yield one, other, longest


def _gap(one: Club, other: Club) -> int:
    return min(max(a.first - b.last, b.first - a.last, 0) for a, b in product(one, other))


class _Calendar:
    """When the clubs in question played, and against whom."""

    def __init__(self, rows: pl.DataFrame, clubs: Sequence[Club]) -> None:
        self._sides = by_team(rows).with_columns(day=DAY, played=PLAYED)
        wanted = list({spell.spelling for club in clubs for spell in club})
        teams = self._sides.filter(pl.col("team").is_in(wanted)).group_by("team", "league")
        games = teams.agg("day", "opponent", results=pl.col("day").filter("played")).collect()
        self._games = {(team, league): rest for team, league, *rest in games.iter_rows()}

    def shows_two_clubs(self, one: Club, other: Club) -> bool:
        return any(self._are_two(a, b) for a, b in product(one, other) if _gap([a], [b]) < 45)

    def _are_two(self, a: Spell, b: Spell) -> bool:
        days, opponents, results = self._games[a[:2]]
        other_days, other_opponents, other_results = self._games[b[:2]]
        if b.spelling in opponents:
            return True
        if not results or not other_results:
            return False
        nearest = np.abs(np.subtract.outer(results, other_results)).min()
        if a.league != b.league:
            if is_cup(a.league) or is_cup(b.league):
                return bool(nearest == 0)
            return bool(nearest < 30 and _gap([a], [b]) == 0)
        if nearest > 45:
            return False
        # A publisher may spell a club two ways in a season. Two clubs would play too often for one.
        start, end = max(a.first, b.first) - 120, min(a.last, b.last) + 120
        season = self._sides.filter(pl.col("day").is_between(start, end), "played", league=a.league)
        others = season.filter(~pl.col("team").is_in([a.spelling, b.spelling])).group_by("team")
        busiest = max(others.agg(pl.col("day").n_unique()).collect()["day"], default=0)
        games = dict(zip(days, map(stem, opponents), strict=True))
        theirs = zip(other_days, map(stem, other_opponents), strict=True)
        clashes = sum(day in games and games[day] != opponent for day, opponent in theirs)
        together = {day for day in results + other_results if start <= day <= end}
        return clashes > len(together) // 10 or len(together) > 1.15 * busiest
