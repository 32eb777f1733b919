"""The match models' accuracy on every real data set, beside base rates and the market."""

from datetime import date
from pathlib import Path

import polars as pl

import formbook as fb
from benchmarks.measure import show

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


def nfl(data):
    path = data / "other-sports" / "nfl-538.csv"
    theirs = pl.read_csv(path, try_parse_dates=True).filter(
        pl.col("season").is_between(2006, 2020), pl.col("score1") != pl.col("score2")
    )
    ours = fb.backtest(read(path, until=date(2021, 7, 1)), "elo", start="2006-07-01").forecasts()
    ours = ours.filter(pl.col("home_score") != pl.col("away_score"))
    chance = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
    for name, games, miss in (
        ("elo", ours, chance - (pl.col("home_score") > pl.col("away_score"))),
        ("FiveThirtyEight", theirs, pl.col("elo_prob1") - (pl.col("score1") > pl.col("score2"))),
    ):
        yield name, f"{len(games):,}", f"{games.select((miss**2).mean()).item():.4f}"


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
    show(["NFL 2006 to 2020", "Decided games", "Brier"], nfl(data))
