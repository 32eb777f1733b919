"""The rules of a competition in one season, as a file states them. docs/formats.md has the keys."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from formbook.matches.competition.tiebreaks import TIEBREAKS
from formbook.matches.leagues.standings import DRAW, WIN
from formbook.messages import InputError, did_you_mean

MOST_MEETINGS = 50

Stated = Mapping[str, Any]
"""Fields of `Rules`, with changes by year under "from" and by league under "leagues"."""

Place = int | str
_Count = Annotated[int, msgspec.Meta(ge=0)]
_Points = Annotated[int, msgspec.Meta(ge=0, le=100)]
_Deduction = Annotated[int, msgspec.Meta(ge=0, le=1000)]
_Meetings = Annotated[int, msgspec.Meta(ge=0, le=MOST_MEETINGS)]


class Worth(NamedTuple):
    """The points for each kind of result."""

    win: int
    draw: int
    overtime_win: int
    overtime_loss: int


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A stage after the first table. With `meetings` it is a table, or else a round of ties."""

    name: str
    teams: tuple[Place, ...] = ()  # by default, the winners of the round before
    column: str | None = None  # for the chance of getting this far, if not from the name

    meetings: _Meetings | None = None  # 0 only ranks the teams
    carry: Literal["all", "none", "half_down", "half_up"] = "all"
    tiebreaks: tuple[str, ...] | None = None

    ties: tuple[tuple[Place, Place], ...] = ()
    numbers: tuple[int, ...] = ()  # of the ties, for places such as W73
    pairing: Literal["in_order", "seeded", "draw"] = "in_order"
    allocation: tuple[str, ...] = ()  # for each set of best-placed teams, the group in each slot
    legs: Literal[1, 2] = 1
    best_of: Literal[1, 3, 5, 7, 9] = 1
    ground: Literal["higher_seed", "first_named", "neutral"] | None = None
    hosts: tuple[str, ...] | None = None
    away_goals: bool = False
    level: Literal["extra_time", "penalties", "higher_seed"] = "extra_time"
    promotes: bool = False

    @property
    def is_table(self) -> bool:
        return self.meetings is not None


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The first table, and the stages after it. Places count from 1, or from -1 at the bottom."""

    win: _Points = WIN
    draw: _Points = DRAW
    overtime_win: _Points | None = None  # None: as any win
    overtime_loss: _Points = 0
    by_record: bool = False  # order by the share of wins, and show wins and losses
    deductions: dict[str, _Deduction] = {}

    tiebreaks: tuple[str, ...] = ("goal_difference", "goals")
    across: tuple[str, ...] | None = None  # between teams of different groups; None: the same
    one_at_a_time: bool = False
    playoffs: tuple[int, ...] = ()  # places played off for, if level on points with the next

    teams: _Count | None = None  # a season of another size does not have this format
    meetings: _Meetings | Literal["listed"] | None = None  # None: as the data shows
    matches: _Count | None = None  # for each team, where the meetings are listed
    groups: dict[str, tuple[str, ...]] = {}
    divisions: dict[str, tuple[str, ...]] = {}
    conferences: dict[str, tuple[str, ...]] = {}  # each one's divisions
    neutral: bool = False
    hosts: tuple[str, ...] = ()
    stages: tuple[Stage, ...] = ()

    title: Literal["table", "final", "unknown"] | None = None  # None: as the stages and data show
    promoted: _Count = 0
    relegated: _Count | None = None  # None: as many as went down before, if any did
    zones: dict[str, tuple[int, int]] = {}  # each one's first and last place
    notes: tuple[str, ...] = ()  # what the format leaves out

    @property
    def worth(self) -> Worth:
        overtime_win = self.win if self.overtime_win is None else self.overtime_win
        return Worth(self.win, self.draw, overtime_win, self.overtime_loss)


def column_for(name: str) -> str:
    return "p_" + "_".join(re.findall(r"[^\W_]+", name.lower()))


def check(stated: Stated) -> None:
    """Raises InputError or msgspec's ValidationError, with no word of the source."""
    changes = msgspec.convert(stated.get("from", {}), dict[int, dict[str, Any]], strict=False)
    for part in ({k: v for k, v in stated.items() if k != "from"}, *changes.values()):
        _check_keys(part, Rules, " A league's own rules go under [leagues.NAME].")
        for stated_stage in msgspec.convert(part.get("stages", []), list[dict[str, Any]]):
            _check_keys(stated_stage, Stage, " The first table's keys go above [[stages]].")
        rules = msgspec.convert(part, Rules)
        named = {*rules.tiebreaks, *(rules.across or ())}
        named |= {name for stage in rules.stages for name in stage.tiebreaks or ()}
        for name in sorted(named - TIEBREAKS.keys()):
            raise InputError(f"no tie-break is called {name!r}. Choose from {', '.join(TIEBREAKS)}")
        for name in [*rules.zones, *(it.column or it.name for it in rules.stages)]:
            if re.fullmatch(r"p_(\d*|title|relegation)", column_for(name)):
                raise InputError(
                    f"a zone or stage cannot be called {name!r}, as that column is taken. "
                    "`relegated` sets how many go down"
                )
        if rules.groups and rules.divisions:
            raise InputError("give `groups` or `divisions`, not both")
        for stage in rules.stages:
            _check_stage(stage)


def _check_keys(stated: Stated, kind: type[msgspec.Struct], otherwise: str) -> None:
    for key in sorted(stated.keys() - kind.__struct_fields__):
        hint = did_you_mean(key, kind.__struct_fields__) or otherwise
        raise InputError(f"no rule is called {key!r}.{hint}")


def _check_stage(stage: Stage) -> None:
    faults = {
        "has both `ties` and `teams`": stage.ties and stage.teams,
        "has both `legs` and `best_of`": stage.legs > 1 and stage.best_of > 1,
        "lists its `ties`, so it takes no `pairing`": stage.ties and stage.pairing != "in_order",
        "is a table, as it has `meetings`, so it takes no keys of ties": stage.is_table
        and (stage.ties or stage.legs > 1 or stage.best_of > 1 or stage.promotes),
        "needs `meetings`, to be a table that carries points": not stage.is_table
        and (stage.carry != "all" or stage.tiebreaks),
    }
    for fault, applies in faults.items():
        if applies:
            raise InputError(f"the stage {stage.name!r} {fault}")
