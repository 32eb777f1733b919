"""Names that look like one club's. These are only ever suggested: Murcia is not UCAM Murcia."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import polars as pl

from formbook.matches.leagues.naming import category, is_cup
from formbook.matches.names import fold, known_apart, stem
from formbook.matches.reading.names.spells import Spell
from formbook.matches.results import DAY, by_team

_SHORT = {"utd": "united", "saint": "st", "spurs": "tottenham", "wolves": "wolverhampton"}
_COMMON = {"real", "united", "city", "town", "athletic", "atletico", "sporting", "deportivo"}
_OTHER_SIDES = {"b", "ii", "w", "women", "reserves", "north", "south"}


def alike(one: str, other: str) -> bool:
    """True for a slip of the hand, a short form, or a word more or less."""
    few, many = sorted(
        ([_SHORT.get(word, word) for word in stem(name).split()] for name in (one, other)),
        key=lambda words: (len(words), len("".join(words))),
    )
    differing = {*few} ^ {*many}
    if differing & _OTHER_SIDES or any(re.search(r"\d", word) for word in differing):
        return False
    if all(any(full.startswith(word) for full in many) for word in few):
        return len("".join(few)) >= 4 and not set(few) <= _COMMON
    # The words that they share say nothing: Manchester City is not like Manchester United.
    own, theirs = ("".join(w for w in a if w not in b) for a, b in ((few, many), (many, few)))
    length = max(len(own), len(theirs))
    return is_within(own, theirs, (length > 3) + (length > 8))


def is_within(one: str, other: str, slips: int) -> bool:
    """Whether so many letters added, dropped, changed or swapped turn one into the other."""
    if (Counter(one) - Counter(other)).total() > slips - max(len(other) - len(one), 0):
        return False  # as most pairs are, which spares the import
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other) <= slips


def resembles(one: str, other: str) -> Literal["closely", "loosely"] | None:
    """Closely, if one is the other misspelt, shortened or added to; loosely, by a shared word."""
    ours, theirs = _words(one), _words(other)
    shared = {*ours} & {*theirs}
    # A slip of the hand leaves the first or the last letter as it was.
    may_be_slip = ours[0][0] == theirs[0][0] or ours[-1][-1] == theirs[-1][-1]
    if not shared and not may_be_slip:
        return None
    if ({*ours} ^ {*theirs}) & _OTHER_SIDES or category(one) != category(other):
        return None
    if shared and (shared in ({*ours}, {*theirs}) or _abbreviates(ours, theirs)):
        return "closely" if shared - _COMMON or len(ours) + len(theirs) > 3 else "loosely"
    if may_be_slip and alike(one, other):
        return "closely"
    is_telling = any(len(word) > 3 for word in {*stem(one).split()} & shared - _COMMON)
    return "loosely" if is_telling else None


def _words(name: str) -> list[str]:
    return fold(name).split()


def _abbreviates(ours: list[str], theirs: list[str]) -> bool:
    """Whether the words of one that the other lacks are its initials: SL, Sport Lisboa e."""
    short, long = sorted(
        ([word for word in a if word not in b] for a, b in ((ours, theirs), (theirs, ours))),
        key=len,
    )
    initials = "".join(word[0] for word in long if len(word) > 2)
    return len(initials) > 1 and short == [initials]


def slips(clubs: Sequence[Sequence[Spell]]) -> Iterator[tuple[str, str]]:
    """Clubs with a result or two in all, each with a regular of its league that it looks like."""
    rare = [club[0] for club in clubs if len(club) == 1 and 0 < club[0].played <= 2]
    # A cup is full of teams that play once, so there only a misspelling is worth a word.
    if len(rare) > 200:
        return
    for slip in rare:
        regulars = (
            spell.spelling
            for club in clubs
            for spell in club
            if spell.league == slip.league
            and spell.played >= 4 * slip.played
            and spell.first - 30 <= slip.first <= spell.last + 30
            and not known_apart(slip.name, spell.name)
            and not (is_cup(slip.league) and len(_words(spell.name)) != len(_words(slip.name)))
        )
        if meant := next((name for name in regulars if alike(slip.spelling, name)), None):
            yield slip.spelling, meant


def lookalikes(matches: pl.DataFrame) -> Iterator[tuple[str, str]]:
    """Pairs of names in one league that are alike, and never both on the same day or pitch."""
    from rapidfuzz import fuzz, process

    dates = by_team(matches).group_by("league", "team").agg(DAY)
    games = dates.sort("league", "team").collect()
    found = set()
    for league in games.partition_by("league"):
        teams = league["team"].to_list()[:2000]
        stems = list(map(stem, teams))
        rough = process.cdist(stems, stems, scorer=fuzz.partial_token_sort_ratio, score_cutoff=70)
        for one, other in zip(*rough.nonzero(), strict=True):
            if one < other and alike(teams[one], teams[other]):
                found.add((teams[one], teams[other]))
    found = {pair for pair in found if not known_apart(*pair)}
    named = games.filter(pl.col("team").is_in([team for pair in found for team in pair]))
    days = dict(named.group_by("team").agg(pl.col("date").explode()).rows())
    yield from (pair for pair in sorted(found) if set(days[pair[0]]).isdisjoint(days[pair[1]]))
