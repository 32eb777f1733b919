"""Clubs under two names that no rule of spelling joins, found by the evidence of the schedule.

Within a season, one name fills the holes in another's fixtures. Between seasons, a club vanishes
from a safe place as a similar name appears. Likeness alone joins nothing: Murcia is not UCAM
Murcia.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from formbook.matches.leagues.naming import is_cup
from formbook.matches.names import fold, known_apart
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.rename_evidence import History, Stay
from formbook.matches.reading.names.same_name_clubs import are_strangers
from formbook.matches.reading.names.spells import Club
from formbook.matches.reading.names.suggestions import resembles
from formbook.messages import some

_LARGEST_LEAGUE = 300  # names in all its years; a larger one is no round robin
_SHORTEST_LEAGUE = 13  # days, as are the next two
_SUMMER = 250
_SEASON = 330
_STRAY, _FULL_SEASON = 2, 30  # results


class _Finding(NamedTuple):
    old: Stay
    new: Stay
    is_sure: bool
    why: str


def join_renamed(
    rows: pl.DataFrame, clubs: list[Club], pinned: set[str], decisions: Decisions
) -> list[Club]:
    """Join what is sure, and tell of what is only likely. `pinned` names are folded."""
    found = list(_findings(rows, clubs, pinned))
    sure = [it for it in found if it.is_sure and not any(_rivals(it, other) for other in found)]
    joined = list(range(len(clubs)))
    for old, new, *_ in sure:
        joined = [joined[old.club] if it == joined[new.club] else it for it in joined]
    if sure:
        first, *rest = (f"{it.new.name} = {it.old.name}" for it in sure)
        decisions.tell(
            f"Taken as one club: {first}, as {sure[0].why}."
            f"{f' Likewise {some(rest, 4)}.' if rest else ''} "
            "To keep a name apart, make it its own alias in --aliases."
        )
    settled = {it.new for it in sure}
    for old, new, _, why in (it for it in found if it.new not in settled):
        if 0 < new.played <= _STRAY and old.last >= new.first:
            _refuse_stray(rows, clubs[new.club], old.name, why, decisions)
            continue
        decisions.tell(
            f"{new.name} may be {old.name}, as {why}. They are taken as two clubs. "
            "If they are one, say so in --aliases."
        )
    merged: dict[int, Club] = defaultdict(list)
    for index, club in zip(joined, clubs, strict=True):
        merged[index] += club
    return list(merged.values())


def _findings(rows: pl.DataFrame, clubs: list[Club], pinned: set[str]) -> Iterator[_Finding]:
    for league, stays in _stays(clubs).items():
        history = None
        for old, new in _suspects(stays, clubs):
            if {fold(old.name), fold(new.name)} & pinned or known_apart(old.name, new.name):
                continue
            if are_strangers(clubs[old.club], clubs[new.club]):
                continue
            history = history or History(rows, league, clubs, stays)
            if verdict := history.judge(old, new):
                yield _Finding(old, new, *verdict)


def _rivals(one: _Finding, other: _Finding) -> bool:
    """Whether `other` is as sure that one of the two names goes with a third."""
    has_two_heirs = one.old == other.old and one.old.last < min(one.new.first, other.new.first)
    return other.is_sure and one != other and (one.new == other.new or has_two_heirs)


def _refuse_stray(
    rows: pl.DataFrame, stray: Club, meant: str, why: str, decisions: Decisions
) -> None:
    name = stray[0].spelling
    row = rows.filter(pl.any_horizontal(pl.col("home", "away") == name)).row(0, named=True)
    decisions.refuse(
        f"{decisions.place(row)}: {name!r} hardly plays, and seems to be {meant!r}, as {why}. "
        "Correct it, or give it in --aliases (as its own alias, if it is another team)."
    )


def _stays(clubs: list[Club]) -> dict[str, list[Stay]]:
    """Those of each league that is long and small enough to be a round robin."""
    leagues: dict[str, dict[int, Club]] = defaultdict(lambda: defaultdict(list))
    for index, club in enumerate(clubs):
        for spell in club:
            leagues[spell.league][index].append(spell)
    stays = {}
    for league, members in leagues.items():
        spells = [spell for own in members.values() for spell in own]
        days = max(it.last for it in spells) - min(it.first for it in spells)
        if len(members) <= _LARGEST_LEAGUE and days >= _SHORTEST_LEAGUE and not is_cup(league):
            stays[league] = [_stay(index, own) for index, own in members.items()]
    return stays


def _stay(club: int, spells: Club) -> Stay:
    _, _, firsts, lasts, played, *_ = zip(*spells, strict=True)
    name = max(spells, key=lambda spell: spell.played).name
    return Stay(club, name, min(firsts), max(lasts), sum(played))


def _suspects(stays: list[Stay], clubs: list[Club]) -> Iterator[tuple[Stay, Stay]]:
    """Similar names, of which the second takes over from the first or comes and goes beside it."""
    for new in stays:
        if min(spell.first for spell in clubs[new.club]) < new.first:
            continue
        is_brief = new.last - new.first < _SEASON and len(clubs[new.club]) == 1
        is_stray = is_brief and 0 < new.played <= _STRAY
        is_rare = 0 < new.played < (_FULL_SEASON if is_brief else (new.last - new.first) / 100)
        for old in stays:
            if is_rare and old.first - 30 < new.first <= old.last and new.played < old.played:
                if is_stray or resembles(old.name, new.name):
                    yield old, new
            elif 0 < new.first - old.last < _SUMMER:
                is_gone = max(spell.last for spell in clubs[old.club]) < new.first
                if is_gone and resembles(old.name, new.name):
                    yield old, new
