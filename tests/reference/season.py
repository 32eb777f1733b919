"""League tables by sorting, and seasons played one match at a time."""

from itertools import groupby

import numpy as np


def tally(name, team, matches, win, draw):
    total = 0
    for home, away, x, y in matches:
        if team in (home, away):
            scored, conceded = (x, y) if team == home else (y, x)
            total += {
                "points": win if scored > conceded else draw if scored == conceded else 0,
                "goal_difference": scored - conceded,
                "goals": scored,
                "away_goals": scored if team == away else 0,
                "wins": scored > conceded,
            }[name]
    return total


def order(teams, matches, tiebreaks, lots, win=3, draw=1, deducted=None, to_play=()):
    """Best first. `matches` are (home, away, home score, away score)."""

    def split(level, steps, mini_league):
        if not steps:
            return sorted(level, key=lambda team: (lots[team], team), reverse=True)
        name, counted = steps[0], matches
        if name.startswith("h2h_"):
            mini_league = mini_league or set(level)
            counted = [match for match in matches if set(match[:2]) <= mini_league]
            if any(set(pair) <= mini_league for pair in to_play):
                counted = []
        else:
            mini_league = None

        def value(team):
            off = deducted[team] if deducted and name == "points" else 0
            return tally(name.removeprefix("h2h_"), team, counted, win, draw) - off

        groups = groupby(sorted(level, key=value, reverse=True), value)
        return [team for _, group in groups for team in split(list(group), steps[1:], mini_league)]

    return split(teams, ["points", *tiebreaks], None)


def final_points(plan, teams, runs, rng):
    """[run, team]: a margin is the rating errors plus luck, and wins if it passes the cut."""
    normals = rng.standard_normal((runs, *plan.paths.shape[:2]))
    errors = np.einsum("tsn,rtn->rts", plan.paths, normals)
    points = np.zeros((runs, teams))
    for match in plan.fixtures:
        home, away, stage = match["home"], match["away"], match["stage"]
        margin = (
            errors[:, home, stage] - errors[:, away, stage] + rng.normal(0, match["luck"], runs)
        )
        won, lost = margin > -match["home_cut"], margin < match["away_cut"]
        points[:, home] += 3 * won + ~(won | lost)
        points[:, away] += 3 * lost + ~(won | lost)
    return points
