"""Clubs that share a name: Liverpool of England and of Uruguay, or a men's and a women's side."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, product

import numpy as np
import polars as pl

from formbook.matches.leagues.naming import decode, is_cup
from formbook.matches.names import facts
from formbook.matches.reading.names.spells import Club, Spell
from formbook.matches.reading.ordering import by_date
from formbook.matches.results import DAY, PLAYED, by_team

Circle = tuple[str, str]
"""A league, or one country's clubs in an international cup."""


def split_same_name_clubs(rows: pl.DataFrame, names: Mapping[str, Sequence[Spell]]) -> list[Club]:
    """Split each name's spells into clubs. A club may change leagues, or play in a cup as well."""
    members: dict[Circle, set[str]] = defaultdict(set)
    for name, spells in names.items():
        for spell in spells:
            members[_circle(spell)].add(name)

    @cache
    def shared(one: Circle, other: Circle) -> int:
        return len(members[one] & members[other])

    clashes = _clashes(rows, names)
    clubs = []
    for name, spells in names.items():
        if name not in clashes and len({(it.country, it.category) for it in spells}) == 1:
            clubs.append(list(spells))
            continue
        circles = {_circle(spell): spell for spell in sorted(spells, key=_circle)}
        only_cups = all(is_cup(it.league) for it in spells if not it.category)
        pairs, apart = list(combinations(circles, 2)), set()
        for pair in pairs:
            one, other = circles[pair[0]], circles[pair[1]]
            clash = clashes.get(name, {}).get((one.league, other.league))
            # Leagues with many names in common are one country's, whatever they are called.
            is_near = shared(*pair) > 2
            abroad = _in_two_countries(one, other) and (not is_near or _are_sure(one, other))
            if clash == "days" or (clash and not is_near) or abroad:
                apart.add(pair)
            # A women's league may stand beside a cup whose name does not say whose it is.
            marked = one if one.category else other
            if one.category != other.category and (
                (one.category and other.category) or not only_cups or is_cup(marked.league)
            ):
                apart.add(pair)
        group = {circle: frozenset([circle]) for circle in circles}
        for pair in sorted(set(pairs) - apart, key=lambda pair: (-shared(*pair), pair)):
            joined = group[pair[0]] | group[pair[1]]
            if not apart.intersection(combinations(sorted(joined), 2)):
                group |= dict.fromkeys(joined, joined)
        for own in dict.fromkeys(group.values()):
            clubs.append([spell for spell in spells if _circle(spell) in own])
    return clubs


def are_strangers(one: Club, other: Club) -> bool:
    """Whether they are of two countries, or of two categories."""
    placed = [(a, b) for a, b in product(one, other) if a.country and b.country]
    abroad = bool(placed) and all(_in_two_countries(a, b) for a, b in placed)
    return abroad or all(a.category != b.category for a, b in product(one, other))


def _in_two_countries(one: Spell, other: Spell) -> bool:
    return len({one.country, other.country} - {None}) == 2


def _circle(spell: Spell) -> Circle:
    return spell.league, spell.country or ""


def _are_sure(*spells: Spell) -> bool:
    """Whether their countries come from codes or tags, and not from words in a league's name."""
    tagged = [it.name != it.spelling for it in spells]
    known = all(it.country in facts("countries") for it in spells)
    coded = [is_tagged or decode(it.league) for it, is_tagged in zip(spells, tagged, strict=True)]
    return all(tagged) or (known and all(coded))


def _clashes(
    rows: pl.DataFrame, names: Mapping[str, Sequence[Spell]]
) -> dict[str, dict[tuple[str, str], str]]:
    """Names, each with the pairs of leagues in which it plays on the same "days" or "weeks"."""
    suspects = {
        spell.spelling: name
        for name, spells in names.items()
        if any(
            a.league != b.league and a.first <= b.last and b.first <= a.last
            for a, b in combinations(spells, 2)
        )
        for spell in spells
    }
    clashes: dict[str, dict[tuple[str, str], str]] = {}
    if not suspects:
        return clashes
    played = by_team(rows).filter(PLAYED, pl.col("team").is_in(list(suspects)))
    games = played.select("league", name=pl.col("team").replace(suspects), day=DAY).collect()
    # Most of these only went down and came up again, and never play in two leagues in a week.
    turns = by_date(games["name"].hash(), games["day"])
    if not np.diff(games["league"].hash().to_numpy()[turns.order])[turns.within(6)].any():
        return clashes
    games = games.cast({pl.String: pl.Categorical})
    for unit, span, least, share in (("weeks", 7, 4, 0.6), ("days", 1, 3, 0.15)):
        periods = games.select("name", "league", period=(pl.col("day") + 2) // span).unique()
        busy = periods.filter(pl.len().over("name", "period") > 1)
        if busy.is_empty():
            break
        sizes = periods.group_by("name", "league").len()
        totals = {(name, league): count for name, league, count in sizes.rows()}
        sets = busy.group_by("name", "period").agg(pl.col("league").sort())
        together: Counter[tuple[str, str, str]] = Counter()
        for name, leagues, count in sets.group_by("name", "league").len().iter_rows():
            for one, other in combinations(sorted(leagues), 2):
                together[name, one, other] += count
        for (name, one, other), count in together.items():
            fewer, more = sorted((totals[name, one], totals[name, other]))
            # A cup shares many weeks with a league, but no days, and far from all its weeks.
            telling = span == 1 or count >= 0.7 * min(more, 30)
            if telling and count >= max(least, share * fewer):
                clashes.setdefault(name, {})[one, other] = unit
    return clashes
