"""The match models' accuracy on every real data set, beside base rates and the market."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

import formbook as fb
from benchmarks.measure import show
from formbook.matches.leagues.promotion import moves
from formbook.matches.leagues.standings import appearances, standings
from formbook.matches.markets import above
from formbook.matches.models.poisson import TiltedPoisson
from formbook.matches.results import MARGIN

START = "2015-07-01"
FORECASTERS = {
    "classic-elo": {"model": "classic-elo"},
    "elo": {"model": "elo"},
    "goals, scores only": {"signals": "goals"},
    "goals, with shots": {"signals": "goals,shots"},
    "goals, with shots and past odds": {},
    "the same, refitted each season": {"refit": True},
}


def read(*paths, until=None):
    return fb.read_results(*paths, as_of=until, quiet=True)


def rps(record, baseline="base rates", model=None):
    row = record.summary().filter(baseline=baseline, model=model or next(iter(record.models)))
    return row["rps"][0]


def standard(results):
    for name, options in FORECASTERS.items():
        record = fb.backtest(results, start=START, **options)
        own, market = (
            record.summary().filter(baseline=baseline).row(0, named=True)
            for baseline in ("base rates", "bookmaker")
        )
        gap = "{rps_diff:+.4f} [{rps_low:+.4f}, {rps_high:+.4f}]".format(**market)
        yield name, f"{own['rps']:.5f}", f"{own['log_loss']:.4f}", f"{own['accuracy']:.1%}", gap
    for row in record.summary().filter(pl.col("model") == pl.col("baseline")).to_dicts():
        yield (
            row["model"],
            f"{row['rps']:.5f}",
            f"{row['log_loss']:.4f}",
            f"{row['accuracy']:.1%}",
            "",
        )


def elsewhere(data):
    football, other = data / "football-data", data / "other-sports"
    cases = [("Second tiers", read(football / "second-tiers"), START)]
    cases += [(f.stem, read(f), "2019-01-01") for f in sorted(football.glob("extra-leagues/*.csv"))]
    cases += [
        ("Six leagues with xG", read(other / "soccer-xg.csv"), "2018-07-01"),
        ("FiveThirtyEight's leagues", read(other / "soccer-538-spi.csv"), "2018-07-01"),
        (
            "Internationals, to 2024",
            read(other / "internationals.csv", until="2025-01-01"),
            "2015-01-01",
        ),
    ]
    for name, results, start in cases:
        elo = fb.backtest(results, "elo", start=start)
        scores = fb.backtest(results, "goals", start=start, signals="goals")
        every = fb.backtest(results, "goals", start=start)
        market = "closing odds" in every.chances and rps(every, "closing odds", "closing odds")
        figures = [rps(elo, model="base rates"), rps(elo), rps(scores), rps(every), market]
        yield name, start, f"{len(elo.matches):,}", *(f"{x:.4f}" if x else "" for x in figures)


def frozen(results, start, model=None, **options):
    """The model fitted before `start`, and its forecasts of the matches played from then on."""
    fitted = fb.fit(results, fb.fit(results, model, as_of=start, **options))
    later = pl.col("date") >= date.fromisoformat(start)
    return fitted, fitted.replayed.drop_nulls("home_score").filter(later)


def decided_brier(rows):
    """The number of games that had a winner, and the Brier score of the home win on those."""
    chance = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
    return rows.filter(MARGIN != 0).select(pl.len(), ((chance - (MARGIN > 0)) ** 2).mean()).row(0)


def american(data):
    for name, file in (("NBA", "nba/nba.csv"), ("NFL", "other-sports/nfl-nflverse.csv")):
        results = read(data / file)
        choices = [{"model": "elo"}, {"signals": "goals"}, {}]
        scores = [decided_brier(frozen(results, "2015-08-01", **it)[1]) for it in choices]
        yield name, f"{scores[0][0]:,}", *(f"{brier:.4f}" for _, brier in scores)


def shapes(results):
    """The forecast and true shares of both teams scoring and of over 2.5, and the log-loss."""
    model, rows = frozen(results, START)
    home, away = rows["home_score"].to_numpy(), rows["away_score"].to_numpy()
    found = {}
    for name, scores in (("plain Poisson", TiltedPoisson()), ("goals", model.spec.scores)):
        grids = scores.grids(rows)
        both, over = grids[:, 1:, 1:].sum(axis=(1, 2)), above(scores.totals(rows), 2.5).win
        found[name] = both.mean(), over.mean(), -np.log(grids[range(len(rows)), home, away]).mean()
    return found | {"what happened": ((home * away > 0).mean(), (home + away > 2).mean(), None)}


def europe(data):
    """The number of UEFA matches from July 2018, and their RPS."""
    rows = frozen(read(data / "other-sports" / "soccer-538-spi.csv"), "2018-07-01")[1]
    misses = (pl.col("p_home") - (MARGIN > 0)) ** 2 + (pl.col("p_away") - (MARGIN < 0)) ** 2
    return (
        rows.filter(pl.col("league").str.contains("UEFA"))
        .select(pl.len(), misses.mean() / 2)
        .row(0)
    )


def promoted(data):
    """By top flight: the points that promoted clubs were given before each season, and got."""
    results = read(data / "football-data" / "top-flights", data / "football-data" / "second-tiers")
    model, keys = frozen(results, START)[0], ["league", "season", "team"]
    seasons = results.summary().filter(pl.col("first") >= date.fromisoformat(START))
    given = []
    risen = moves(results).filter(move="promoted")
    for league, season, first in seasons.join(risen, keys[:2], "semi")[*keys[:2], "first"].rows():
        then = fb.Model(model.parameters, results.as_of(first))
        rows = then.price(then.results.matches.filter(league=league, season=season))
        for side in ("home", "away"):
            points = 3 * pl.col(f"p_{side}") + pl.col("p_draw")
            given.append(rows.select("league", "season", team=side, given=points))
    clubs = pl.concat(given).group_by(keys).sum().join(risen, keys)
    clubs = clubs.join(standings(appearances(results.matches)).collect(), keys)
    error = (pl.col("given") - pl.col("points")).std() / pl.len().sqrt()
    table = clubs.group_by("league").agg(pl.len(), pl.col("given", "points").mean(), error=error)
    return (
        (league, n, *(f"{it:.1f}" for it in rest))
        for league, n, *rest in table.sort("league").rows()
    )


def run(data: Path) -> None:
    results = read(data / "football-data" / "top-flights")
    show(["Forecaster", "RPS", "Log-loss", "Accuracy", "RPS less Bet365's"], standard(results))
    seeds = {
        model: [rps(fb.backtest(results, model, start=START, seed=seed)) for seed in range(1, 6)]
        for model in ("elo", "goals")
    }
    show(
        ["Five seeds", "Lowest RPS", "Highest RPS"],
        ((model, f"{min(found):.5f}", f"{max(found):.5f}") for model, found in seeds.items()),
    )
    header = ["Data", "Scored from", "Matches", "Base rates", "elo", "goals, scores only"]
    show([*header, "goals, all signals", "Closing odds"], elsewhere(data))
    show(["From August 2015", "Decided games", "elo", "points, no lines", "points"], american(data))
    show(
        ["Scores", "Both score", "Over 2.5", "Log-loss"],
        (
            (k, f"{a:.1%}", f"{b:.1%}", f"{c:.4f}" if c else "")
            for k, (a, b, c) in shapes(results).items()
        ),
    )
    show(["UEFA matches", "RPS"], [(n, f"{score:.4f}") for n, score in [europe(data)]])
    show(["Promoted to", "Clubs", "Given", "Got", "Standard error"], promoted(data))
