"""What teams play for, in the order and the words that the command and the pages use."""

import polars as pl

from formbook.matches.competition.outlook import Outlook
from formbook.messages import InputError

_NAMES = {"1": "first place", "division": "division title", "promoted": "promotion"}
_NOISE = 2  # over the root of the runs, about three standard errors of a move


def race_name(race: str) -> str:
    """`p_semi_final` is `Semi-final`."""
    key = race.removeprefix("p_")
    words = key.replace("_final", "-final").replace("playoff", "play-off").replace("_", " ")
    return _NAMES.get(key, words).capitalize()


def in_order(outlook: Outlook) -> list[str]:
    """A title that is won in a final comes after the rounds that lead to it."""
    last = ["p_title", "p_relegation"] if outlook.title == "final" else []
    return sorted(outlook.races, key=lambda race: race in last)


def qualifying(outlook: Outlook) -> str | None:
    """The race to get out of the first table and into the knock-out, if there is one."""
    if "p_playoffs" in outlook.races:
        return "p_playoffs"
    if outlook.title != "final":
        return None
    return next((race for race in in_order(outlook) if race != "p_division"), None)


def main_races(outlook: Outlook) -> list[str]:
    """The two that most readers follow."""
    top = "p_promoted" if "p_promoted" in outlook.races else outlook.races[0]
    if "p_relegation" in outlook.races:
        return [top, "p_relegation"]
    other = qualifying(outlook) if outlook.table_is_open else None
    return list(dict.fromkeys([top, other or top]))


def largest_moves(outlook: Outlook, top: int) -> pl.DataFrame:
    """Each team's largest `change`, with its `race` and its chance `now`, from best to worst."""
    races = [race for race in outlook.races if f"change_{race[2:]}" in outlook.odds.columns]
    # A play-off place can be left by a rise as well as by a fall, so its change says little.
    between = {"p_relegation_playoff", *(["p_playoffs", "p_final"] * ("p_promoted" in races))}
    races = [race for race in races if race not in between]
    if not races:
        raise InputError("This outlook has no changes. Give `since` to formbook.outlooks.")
    odds = outlook.odds.lazy()
    moves = pl.concat(
        odds.select("team", race=pl.lit(race), now=race, change=f"change_{race[2:]}")
        for race in races
    )
    size = pl.col("change").abs()
    moves = moves.filter(size >= _NOISE / outlook.runs**0.5)
    moves = moves.sort(size, descending=True, maintain_order=True)
    moves = moves.unique("team", keep="first", maintain_order=True).head(top)
    moves = moves.with_columns(
        is_good=(pl.col("change") > 0) != pl.col("race").str.contains("relegation")
    )
    gain = pl.when("is_good").then(size).otherwise(-size)
    return moves.sort(gain, descending=True, maintain_order=True).collect()
