"""Finding a season's rules: the built-in ones, under those that the user sets."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from formbook.matches.competition.rules import Rules, Stated, check
from formbook.matches.leagues.naming import heading
from formbook.matches.names import facts, fold
from formbook.matches.results import Results
from formbook.messages import InputError, notice
from formbook.tables.formats import decode

RulesChoice = Stated | str | Path | None

FORMAT_FILES = ("rules", "formats/splits", "formats/tournaments", "formats/american")
_FEWEST_IN_A_BIG_LEAGUE = 18
_OF_ANY_SIZE = {"tiebreaks", "win", "draw", "overtime_loss", "by_record"}


class Found(NamedTuple):
    rules: Rules
    stated: frozenset[str]  # the keys that a format or the user gave
    misfit: str | None  # why a built-in format of this name was not used


class Rulebook:
    """What the user stated, checked once, for any league and season of the results."""

    def __init__(self, results: Results, *choices: RulesChoice) -> None:
        self._layers: list[tuple[str | None, Stated]] = []  # later ones win; None is every league
        for choice in filter(None, choices):
            source = "The rules" if isinstance(choice, Mapping) else str(choice)
            shared = dict(choice) if isinstance(choice, Mapping) else _read(Path(choice))
            try:
                leagues = msgspec.convert(shared.pop("leagues", {}), dict[str, dict[str, Any]])
                for stated in (shared, *leagues.values()):
                    check(stated)
            except (msgspec.ValidationError, InputError) as error:
                cause = str(error).replace("$.", "")
                raise InputError(f"{source}: {cause}{'' if cause[-1] in '.?' else '.'}") from error
            self._layers.append((None, shared))
            for name, own in leagues.items():
                try:
                    self._layers.append((results.league(name), own))
                except InputError as error:
                    notice(f"{source}: left out the rules for {name}. {error}")

    def describes(self, league: str) -> bool:
        """Whether there are rules that could make a season of a league that is no division."""
        shaping = {"stages", "groups", "from"}
        return fold(league) in _built_in() or any(
            name == league or (name is None and stated.keys() & shaping)
            for name, stated in self._layers
        )

    def of(self, league: str, year: int, teams: int, usual: Stated | None = None) -> Found:
        """For the season that starts in `year`. `usual` are the defaults in this sport."""
        known = [_in_year(year, it) for it in _built_in().get(fold(league), [])]
        fitting = [it for it in known if _fits(it, teams)]
        built_in, misfit = (fitting[0] if fitting else {}), None
        if known and not fitting:  # a namesake or another era, with other places to play for
            built_in = {key: known[0][key] for key in known[0].keys() & _OF_ANY_SIZE}
            misfit = f"The built-in format of this name is not for {teams} teams in {year}."
        own = _in_year(year, *(stated for name, stated in self._layers if name in (None, league)))
        if usual and "win" not in built_in and not built_in.get("by_record"):
            built_in = {}  # football's rules, in a namesake of another sport
        if own.get("teams") not in (None, teams):
            raise InputError(
                f"{heading(league)} has {teams} teams in {year}, not the rules' {own['teams']}."
            )
        stated = _overlaid(built_in, own)
        return Found(msgspec.convert({**(usual or {}), **stated}, Rules), frozenset(stated), misfit)


@cache
def _built_in() -> dict[str, list[Stated]]:
    found = defaultdict(list)
    for file in FORMAT_FILES:
        for entry in facts(file).values():
            for name in {*map(fold, entry["names"])}:
                found[name].append(entry)
    return dict(found)


def _overlaid(built_in: Stated, own: Stated) -> Stated:
    """The user's keys win. Their `meetings` are of the whole season, with any split in it."""
    stated = {**built_in, **own}
    meetings = built_in.get("meetings")
    has_split = any(stage.get("meetings") for stage in built_in.get("stages", ()))
    if "stages" in own or stated.get("meetings") == meetings:
        return stated
    if own["meetings"] == "listed" and (has_split or "groups" in built_in):
        return stated | {"meetings": meetings}  # which tells the first table's rows from the rest
    if has_split:  # the season is a plain round robin after all
        del stated["stages"]
    return stated


def _fits(stated: Stated, teams: int) -> bool:
    """`teams = 0` marks the years that a format does not cover."""
    if "teams" in stated:
        return bool(stated["teams"] == teams)
    return stated.get("title") == "unknown" or teams >= _FEWEST_IN_A_BIG_LEAGUE


def _in_year(year: int, *layers: Stated) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        changes = {int(first): change for first, change in layer.get("from", {}).items()}
        for stated in (layer, *(changes[first] for first in sorted(changes) if first <= year)):
            deductions = {**merged.get("deductions", {}), **stated.get("deductions", {})}
            merged |= {**stated, "deductions": deductions}
    return {key: merged[key] for key in merged.keys() - {"names", "from"}}


def _read(path: Path) -> dict[str, Any]:
    try:
        if (text := decode(path.read_bytes())) is None:
            raise InputError(f"{path}: the rules are not text. Save them as UTF-8.")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{path}: cannot read the rules: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: the rules are not valid TOML: {error}.") from error
