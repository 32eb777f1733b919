"""What if: results that are taken as played, while the ratings stay as they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from formbook.matches.competition.fixtures import Pair
from formbook.matches.competition.season import Assumed, Season
from formbook.matches.names import fold
from formbook.matches.results import PLAYED, Results
from formbook.messages import InputError

_RESULT = re.compile(r"\s*(.*\S)\s+([0-9]{1,3})\s*[-–—:]\s*([0-9]{1,3})\s+(.*\S)\s*")


def parse(texts: str | Iterable[str] | None) -> list[Assumed]:
    found = []
    for text in [texts] if isinstance(texts, str) else texts or []:
        if not (parts := _RESULT.fullmatch(text)):
            raise InputError(f"Cannot assume {text!r}. Write a result as 'Arsenal 1-0 Chelsea'.")
        found.append(Assumed(parts[1], parts[4], int(parts[2]), int(parts[3])))
    return found


def assuming(results: Results, seasons: list[Season], assumed: list[Assumed]) -> list[Season]:
    """The seasons with each result in place of the next such match."""
    seasons, teams = list(seasons), sorted({team for it in seasons for team in it.teams})
    for typed in assumed:
        home, away = (_team(name, results, teams) for name in typed[:2])
        result = typed._replace(home=home, away=away)
        shared = [i for i, it in enumerate(seasons) if home != away and {home, away} <= {*it.teams}]
        changed = [(i, _in_first_table(seasons[i], result)) for i in shared]
        changed += [(i, _in_later_stage(seasons[i], result)) for i in shared]
        for i, season in changed:
            if season:
                seasons[i] = season
                break
        else:
            raise InputError(
                f"Cannot assume {result}: they have no match left in a simulated season."
            )
    return seasons


def _team(typed: str, results: Results, teams: list[str]) -> str:
    """Among the simulated teams, a part of a name will do if only one has it."""
    close = [team for team in teams if set(fold(typed).split()) <= set(fold(team).split())]
    try:
        return results.team(typed)
    except InputError:
        if len(close) == 1:
            return close[0]
        if close:
            raise InputError(
                f"{typed!r} could be {' or '.join(map(repr, close))}. Name one."
            ) from None
        raise


def _next_meeting(rows: pl.DataFrame, result: Assumed) -> tuple[int, Assumed] | None:
    """The match with these teams this way round or, if there is none, the other way."""
    for own in (result, result.reversed()):
        meets = (pl.col("home") == own.home) & (pl.col("away") == own.away) & ~PLAYED
        if len(found := rows.select(meets).to_series().arg_true()):
            return found[0], own
    return None


def _scored(row: pl.DataFrame, result: Assumed) -> pl.DataFrame:
    values = result._asdict().items()
    return row.with_columns(pl.lit(value, row.schema[name]).alias(name) for name, value in values)


def _in_first_table(season: Season, result: Assumed) -> Season | None:
    if not (found := _next_meeting(season.remaining, result)):
        return None
    (index, result), rows = found, season.remaining
    is_added = result[:2] in season.added
    return replace(
        season,
        played=pl.concat([season.played, _scored(rows[index], result)]),
        remaining=pl.concat([rows[:index], rows[index + 1 :]]),
        added=_without(season.added, result[:2]) if is_added else season.added,
        assumed=(*season.assumed, result),
    )


def _in_later_stage(season: Season, result: Assumed) -> Season | None:
    """The stages check that these teams are sure to meet."""
    if not season.rules.stages:
        return None
    rows = season.later
    if found := _next_meeting(rows, result):
        index, result = found
        later = pl.concat([rows[:index], _scored(rows[index], result), rows[index + 1 :]])
    else:
        day = max([season.later_day, *rows["date"].tail(1)])
        later = pl.concat([rows, _scored(rows.clear(1), result).with_columns(date=pl.lit(day))])
    return replace(
        season,
        later=later,
        assumed=(*season.assumed, result),
        assumed_later=(*season.assumed_later, result),
    )


def _without(pairs: Sequence[Pair], pair: Pair) -> list[Pair]:
    index = pairs.index(pair)
    return [*pairs[:index], *pairs[index + 1 :]]
