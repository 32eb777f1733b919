"""The goals model on one season of scores and odds, as a textbook Kalman filter with matrices."""

import math
from itertools import groupby

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import brentq
from scipy.stats import skellam

STRENGTH = np.array([1.0, 1, 0, -1, -1, 0])  # the gap, from both teams' (base, form, pace)
PACE = np.array([0, 0, 0.5, 0, 0, 0.5])


def update(mean, cov, h, residual, precision):
    gain = cov @ h / (h @ cov @ h + 1 / precision)
    return mean + gain * residual, cov - np.outer(gain, h @ cov)


def market(row):
    odds = np.array([row["odds_home"], row["odds_draw"], row["odds_away"]], float)
    return odds ** -brentq(lambda k: (odds**-k).sum() - 1, 0.1, 10)


def forecasts(rows, p, with_odds):
    start = np.diag([p["start_sd"] ** 2, p["form_sd"] ** 2, p["pace_sd"] ** 2])
    teams = {
        row[side]: {"x": np.zeros(3), "P": start, "ground": 0, "date": rows[0]["date"]}
        for row in rows
        for side in ("home", "away")
    }
    league = {"level": p["level"], "advantage": p["advantage"], "draws": p["draw_boost"], "n": 0}
    found = []
    for _, day in groupby(rows, key=lambda row: row["date"]):
        expected = [(row, _forecast(row, teams, league, p)) for row in day]
        for row, forecast in expected:
            found.append(forecast[0])
            _learn(row, teams, league, p, *forecast, with_odds)
    return found


def _forecast(row, teams, league, p):
    home, away = teams[row["home"]], teams[row["away"]]
    for team in (home, away):
        days = (row["date"] - team["date"]).days
        keep = np.exp([0, -days / p["form_days"], -days / p["pace_days"]])
        noise = (1 - keep**2) * np.array([0, p["form_sd"], p["pace_sd"]]) ** 2
        noise[0] = p["base_drift"] ** 2 * days / 365
        team |= {"x": keep * team["x"], "P": np.outer(keep, keep) * team["P"] + np.diag(noise)}
        team["date"] = row["date"]
    x, cov = np.r_[home["x"], away["x"]], block_diag(home["P"], away["P"])
    gap = STRENGTH @ x + league["advantage"] + home["ground"] + away["ground"]
    gap /= 1 + p["caution"] * (STRENGTH @ cov @ STRENGTH)
    level = league["level"] + PACE @ x - p["easing"] * gap**2
    rates = math.exp(level + gap / 2), math.exp(level - gap / 2)
    draw = skellam.pmf(0, *rates) * (1 + league["draws"])
    chances = np.array([skellam.sf(0, *rates), draw, skellam.cdf(-1, *rates)])
    return chances / chances.sum(), rates


def _learn(row, teams, league, p, chances, rates, with_odds):
    home, away = teams[row["home"]], teams[row["away"]]
    total, margin = sum(rates), row["home_score"] - row["away_score"]
    miss = margin - (rates[0] - rates[1])
    miss /= math.sqrt(1 + p["rout_damping"] * miss**2 / total)
    miss += p["result_weight"] * (np.sign(margin) - chances[0] + chances[2])
    gap_miss, pace_miss = 2 * miss / total, (row["home_score"] + row["away_score"]) / total - 1

    before = np.r_[home["x"], away["x"]]
    x, cov = update(before, block_diag(home["P"], away["P"]), STRENGTH, gap_miss, total / 4)
    x, cov = update(x, cov, PACE, pace_miss, total)
    doubt, ground = p["upset_doubt"] * (miss / 2) ** 2, p["ground_rate"] * miss / 2
    early = 1 / (league["n"] + p["league_prior"])
    league["advantage"] += max(p["advantage_rate"], early) * gap_miss
    league["level"] += max(p["level_rate"], early) * pace_miss
    league["draws"] += 5 * p["draw_rate"] * ((margin == 0) - chances[1])
    league["n"] += 1
    if with_odds:
        priced = market(row)
        behind = math.log(priced[0] / priced[2] * chances[2] / chances[0]) / (1.16 * total**0.5)
        noise = p["odds_sd"] ** 2 + p["odds_outliers"] * behind**2
        x, cov = update(x, cov, STRENGTH, behind - STRENGTH @ (x - before), 1 / noise)
        follow = p["market_variance"] * total / 4 * (gap_miss - behind)
        x += follow * np.array([0.6, 0.4, 0, -0.6, -0.4, 0])
        doubt += p["odds_doubt"] * behind**2
        ground += p["odds_ground_rate"] * behind
        league["advantage"] += (p["odds_advantage_rate"] + p["shared_advantage_rate"]) * behind
    for team, own in ((home, slice(0, 3)), (away, slice(3, 6))):
        team |= {"x": x[own], "P": cov[own, own] + np.diag([0, min(doubt, 0.1), 0])}
        team["ground"] += ground
