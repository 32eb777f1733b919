"""The draft's labels and scores, a player at a time."""

import math


def season_value(position, s):
    if position == "QB":
        z = 0.02 * (s["passing_yards"] + s["rushing_yards"]) + 2 * s["rushing_tds"]
        z += 3 * s["passing_tds"] - 4 * s["interceptions"] - 3 * s["fumbles"]
        z += 0.2 * (s["completions"] - (s["attempts"] - s["completions"]))
    else:
        z = 0.02 * (s["receiving_yards"] + s["rushing_yards"]) + 0.2 * s["receptions"]
        z += 3 * (s["rushing_tds"] + s["receiving_tds"]) - 4 * s["fumbles"]
    missed = max(0, (17 if s["season"] >= 2021 else 16) - s["games"])
    return z * (1 - math.sqrt(16 * missed) / 64)


def value(prospect, seasons, window):
    first = prospect["draft_year"]
    counted = [s for s in seasons if first <= s["season"] < first + window]
    return sum(season_value(prospect["position"], s) for s in counted) / window


def auc(scores, hits):
    pairs = [
        (good > bad) + (good == bad) / 2
        for good, hit in zip(scores, hits, strict=True)
        if hit
        for bad, other in zip(scores, hits, strict=True)
        if not other
    ]
    return sum(pairs) / len(pairs)
