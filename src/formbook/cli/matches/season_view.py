"""An outlook as `simulate` prints it."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from formbook.cli.output import table
from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.races import in_order, largest_moves, main_races, race_name
from formbook.matches.leagues.naming import heading
from formbook.messages import chance, counted

_MOVERS, _LINES, _MATCHES = 10, 6, 20  # shown at most


def blocks(outlook: Outlook, since: str | None, positions: bool) -> Iterator[str]:
    rows = _in_table_order(outlook)
    yield "\n".join([_odds(outlook, rows), *outlook.rules, *outlook.caveats])
    if positions:
        yield _positions(outlook, rows)
    if since and "change_1" in rows.columns:
        yield _movers(outlook, since)
    if outlook.history is not None:
        yield from (_history(outlook, outlook.history, race) for race in main_races(outlook))
    if outlook.importance is not None:
        yield _importance(outlook, outlook.importance)


def _in_table_order(outlook: Outlook) -> pl.DataFrame:
    """Before the first match, and in a tournament, the likeliest come first."""
    rows, has_begun = outlook.odds, outlook.odds["played"].sum() > 0
    if rows["group"].count() and (outlook.has_table or outlook.title != "final"):
        return rows.sort(["group", "group_position"] if has_begun else "group", maintain_order=True)
    return rows.sort("position") if outlook.has_table and has_begun else rows


def _chances(outlook: Outlook, rows: pl.DataFrame, race: str) -> list[str]:
    return [_chance(outlook, team, race, p) for team, p in rows["team", race].rows()]


def _chance(outlook: Outlook, team: str, race: str, p: float | None) -> str:
    """`100%` and `-` only for what is settled."""
    if p is not None and outlook.is_settled(team, race):
        return "100%" if p else "-"
    return _unsettled(p)


def _unsettled(p: float | None) -> str:
    return "" if p is None else chance(p)


def _odds(outlook: Outlook, rows: pl.DataFrame) -> str:
    listed, added = rows["fixtures_listed", "fixtures_added"].row(0)
    has_begun, has_groups = rows["played"].sum() > 0, rows["group"].count() > 0
    shown: dict[str, Any] = (
        {"Division" if outlook.has_table else "Group": "group"} if has_groups else {}
    )
    if has_begun:
        shown["#"] = "group_position" if has_groups else "position"
    shown["Team"] = "team"
    if outlook.by_record and has_begun:
        record = ["wins", "losses", *["draws"] * bool(rows["draws"].sum())]
        shown |= {"–".join("WLT"[: len(record)]): pl.concat_str(record, separator="–")}
        shown["Diff"] = "goal_difference"
    elif has_begun:
        shown |= {"P": "played", "GD": "goal_difference", "Pts": "points"}
    elif rows["deducted"].sum():
        shown["Pts"] = "points"
    if outlook.table_is_open and outlook.by_record:
        shown["Expected wins"] = "expected_wins"
    elif outlook.table_is_open and outlook.has_table:
        shown["Expected"] = "expected_points"
        shown["80% range"] = pl.concat_str("points_low", "points_high", separator="–")
    for race in in_order(outlook):
        shown[race_name(race)] = pl.Series(_chances(outlook, rows, race))

    state = "finished, so this is the final table"
    if listed + added:
        left = counted(listed + added, "match")
        state = (
            f"{counted(outlook.runs, 'run')} of the {left} left ({listed} listed, {added} added)"
        )
    title = f"{heading(outlook.league)} {outlook.season}: {state}"
    return table(rows.select(**shown), title, **{"Expected": ".1f", "Expected wins": ".1f"})


def _positions(outlook: Outlook, rows: pl.DataFrame) -> str:
    shown = {"Team": rows["team"].to_list()}
    for place in rows.select(r"^p_\d+$").columns:
        shown[place[2:]] = [it.rstrip("%") for it in _chances(outlook, rows, place)]
    return table(pl.DataFrame(shown), "Chance of each position, %")


def _movers(outlook: Outlook, since: str) -> str:
    rows = [
        {"Team": team, "Race": race_name(race), "Then": chance(now - change)}
        | {"Now": _chance(outlook, team, race, now), "Change": 100 * change}
        for team, race, now, change, _ in largest_moves(outlook, _MOVERS).rows()
    ]
    if not rows:
        return f"Since {since}, no chance has moved by more than the noise of the runs."
    return table(rows, f"Who rose and fell since {since}, in percentage points", Change="+.0f")


def _history(outlook: Outlook, history: pl.DataFrame, race: str) -> str:
    """The teams that were ever the likeliest."""
    peaks = history.group_by("team").agg(peak=pl.col(race).max(), mean=pl.col(race).mean())
    teams = peaks.sort("peak", "mean", "team", descending=[True, True, False])["team"][:_LINES]
    shown = history.select(Round="round", Date="date").unique(maintain_order=True)
    for team in teams:
        days = history.filter(team=team)["date", race].rows()
        line = [_chance(outlook.earlier.get(day, outlook), team, race, p) for day, p in days]
        shown = shown.hstack([pl.Series(f"{team} ", line)])  # even one that is called Date
    return table(shown, f"{race_name(race)}, after each round")


def _importance(outlook: Outlook, matches: pl.DataFrame) -> str:
    if matches.is_empty():
        if not outlook.table_is_open:
            return f"{heading(outlook.league)} has no coming match whose teams are certain."
        return (
            f"{heading(outlook.league)} has no coming match listed. Give some with --fixtures FILE."
        )
    results = {"If 1": "p_if_home", "If X": "p_if_draw", "If 2": "p_if_away"}
    rows = [
        {"Date": row["date"] and row["date"].strftime("%a %d %b")}
        | {"Home": row["home"], "Away": row["away"], "Importance": 100 * row["importance"]}
        | {"Most at stake": row["team"] and f"{row['team']}: {race_name(row['race']).lower()}"}
        | {"Now": _unsettled(row["p_now"])}
        | {key: _unsettled(row[it]) for key, it in results.items() if matches[it].count()}
        for row in matches.head(_MATCHES).iter_rows(named=True)
    ]
    legend = "Importance is the chance that is expected to change hands, in points, over all races."
    if not outlook.table_is_open:
        legend += "\n1 and 2 are the home or the away team going through, not winning one match."
    return f"{table(rows, 'The coming matches, by importance', Importance='.1f')}\n{legend}"
