"""Lacy's evolved Elo, straight from its equations, for leagues that swap no teams."""

import math
from collections import defaultdict
from itertools import groupby


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def forecasts(rows, parameters_of):
    """(p_home, p_draw, p_away) for each row, a dict with the results table's columns."""
    members = defaultdict(set)
    for row in rows:
        members[row["league"], row["season"]] |= {row["home"], row["away"]}
    ratings, seasons, found = {}, {}, []
    for _, day in groupby(rows, key=lambda row: row["date"]):
        changes = []
        for row in day:
            league, p = row["league"], parameters_of(row["league"])
            if seasons.get(league) != row["season"]:
                old, new = members[league, seasons.get(league)], members[league, row["season"]]
                left = [ratings[team] for team in old - new] or [2000]
                ratings |= dict.fromkeys(new - old, sum(left) / len(left))
                for team in new:
                    ratings[team] = 2000 + p["season_reset"] * (ratings[team] - 2000)
                seasons[league] = row["season"]
            phi = p["alpha"] + p["beta1"] * (ratings[row["home"]] - ratings[row["away"]])
            away, home = sigmoid(p["kappa1"] - phi), 1 - sigmoid(p["kappa2"] - phi)
            found.append((home, 1 - home - away, away))
            margin = row["home_score"] - row["away_score"]
            outcome = 1 if margin > 0 else 0.5 if margin == 0 else 0
            g = 1 + p["beta2"] * (1 - math.exp(-p["beta3"] * abs(margin)))
            delta = p["K"] * g * (outcome - (home + (1 - home - away) / 2))
            changes += [(row["home"], delta), (row["away"], -delta)]
        for team, delta in changes:
            ratings[team] += delta
    return found
