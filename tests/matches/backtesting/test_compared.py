"""Anyone's forecasts land on the right matches, the right way round, or are listed as left out."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import formbook as fb
from formbook.matches.backtesting.compared import read_compared
from formbook.matches.reading.sides import turned
from tests import invented

START = date(2012, 7, 1)
RNG = np.random.default_rng(1)
FRAME = invented.league(4).with_columns(
    pl.col("date") + pl.duration(days=pl.Series(RNG.integers(0, 5, 4 * 132)))
)
RESULTS = invented.read(FRAME)
SCORED = RESULTS.matches.filter(pl.col("date") >= START)
CHANCES = RNG.dirichlet([5, 3, 4], len(SCORED))
THEIRS = SCORED["date", "home", "away"].hstack(
    pl.DataFrame(CHANCES, ["p_home", "p_draw", "p_away"], orient="row")
)
NICKNAMES = pl.col("home", "away").str.reverse() + "ers"


def compared(theirs, results=RESULTS, columns=None):
    found = read_compared(theirs, results, START, columns, None)
    return found.chances["compared"], found.unmatched


@pytest.mark.parametrize("seed", range(4))
def test_other_names_orders_and_days_change_nothing(seed, caplog):
    rng = np.random.default_rng(seed)
    late = pl.Series(rng.random(len(THEIRS)) < seed / 3).cast(int)
    theirs = turned(THEIRS, pl.Series(rng.random(len(THEIRS)) < 0.5))
    theirs = theirs.with_columns(NICKNAMES, pl.col("date") + pl.duration(days=late))
    chances, unmatched = compared(theirs.sample(fraction=1, shuffle=True, seed=seed))
    assert chances == pytest.approx(CHANCES)
    assert unmatched.is_empty()
    assert "hsAers is Ash" in caplog.text


def test_percentages_other_headers_and_a_missing_draw():
    theirs = THEIRS.select(
        "date", team1="home", team2="away", Win=pl.col("p_home") * 100, prob2=pl.col("p_away") * 100
    ).with_columns(pl.format("{}%", pl.col("Win", "prob2").round(6)).name.keep())
    with pytest.raises(fb.InputError, match="--compare-column p_home=HEADER"):
        compared(theirs)
    assert compared(theirs, columns={"p_home": "Win"})[0] == pytest.approx(CHANCES, abs=1e-6)


def test_what_finds_no_match_is_listed_with_its_reason(caplog):
    def edit(row, column, value):
        return pl.when(pl.int_range(pl.len()) == row).then(value).otherwise(column).alias(column)

    theirs = THEIRS.with_columns(edit(0, "home", pl.lit("Yew")), edit(1, "p_home", None))
    theirs = theirs.with_columns(edit(2, "date", date(2013, 6, 1)))
    theirs = theirs.with_columns(edit(3, "date", date(2030, 1, 1)))
    second_thought = THEIRS[4].with_columns(p_home="p_away", p_away="p_home")
    chances, unmatched = compared(pl.concat([theirs, second_thought, THEIRS[5]]))
    assert np.isnan(chances[:5]).all()
    assert chances[5:] == pytest.approx(CHANCES[5:])
    causes = ["results lack", "blank", "no such match", "outside", "more than one", "more than one"]
    assert all(it in told for it, told in zip(causes, unmatched["reason"], strict=True))
    assert "--aliases: Yew" in caplog.text


def test_another_league_on_the_same_days_is_not_taken_for_ours():
    other = invented.league(4, seed=5).with_columns(FRAME["date"], NICKNAMES)
    with pytest.raises(fb.InputError, match="--aliases"):
        compared(other.with_columns(p_home=0.4, p_away=0.3))


def test_aliases_name_what_too_few_matches_cannot():
    theirs = THEIRS.head(2).with_columns(NICKNAMES)
    with pytest.raises(fb.InputError, match="a team that the results lack"):
        compared(theirs)
    aliases = {town[::-1] + "ers": town for town in invented.TOWNS}
    chances, _ = compared(theirs, invented.read(FRAME, aliases=aliases))
    assert chances[:2] == pytest.approx(CHANCES[:2])


def test_a_series_dated_a_day_late_is_not_paired_with_its_next_game():
    day = timedelta(days=1)
    again = SCORED.head(6).with_columns(pl.col("date") + day, home_score=7, away_score=6)
    results = invented.read(pl.concat([FRAME, again[FRAME.columns]], how="vertical_relaxed"))
    chances, _ = compared(THEIRS.with_columns(pl.col("date") + day), results)
    scored = results.matches.filter(pl.col("date") >= START)
    is_second = ((scored["home_score"] == 7) & (scored["away_score"] == 6)).to_numpy()
    assert is_second.sum() == 6
    assert np.isnan(chances[is_second]).all()
    assert chances[~is_second] == pytest.approx(CHANCES)


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [
        (THEIRS.drop("p_draw", "p_away"), "can be drawn"),
        (THEIRS.with_columns(p_draw=0.9), "do not add up"),
        (THEIRS.drop("p_draw").with_columns(p_home=1.9, p_away=4.2), "do not add up"),
        (THEIRS.clear(), "no forecasts"),
    ],
)
def test_chances_that_cannot_be_read_are_refused(theirs, cause):
    with pytest.raises(fb.InputError, match=cause):
        compared(theirs)


def test_our_own_forecasts_score_as_we_do(cli, tmp_path):
    data, own, bets = (tmp_path / f"{name}.csv" for name in ("results", "own", "bets"))
    FRAME.write_csv(data)
    cli("backtest", data, "--model", "goals,elo", "--forecasts", own)
    run = cli("backtest", data, "--compare", own, "--bets", bets, "--format", "csv")
    rows = pl.read_csv(run.out.encode()).filter(model="goals", season="all", league="all")
    gaps = dict(rows["baseline", "rps_diff"].rows())
    assert gaps["goals in own.csv"] == pytest.approx(0, abs=1e-12)
    assert abs(gaps["elo in own.csv"]) > 1e-5
    counts = dict(pl.read_csv(bets)["model"].value_counts().rows())
    assert counts["goals"] == counts["goals in own.csv"] > 0
    assert "is an input" in cli("backtest", data, "--compare", own, "--bets", own).err
    assert "both name" in cli("backtest", data, "--bets", bets, "--out", bets).err


@pytest.mark.parametrize(
    ("results", "file", "games", "brier"),
    [
        ("nba", "nba_games.csv", 8886, 0.2147),
        ("other-sports/nfl-nflverse.csv", "nfl_games.csv", 1889, 0.2208),
    ],
)
def test_fivethirtyeights_files_pair_in_full(real_data, results, file, games, brier):
    results, first = fb.read_results(real_data / results), date(2015, 8, 1)
    found = read_compared(real_data / "fivethirtyeight" / file, results, first, None, None)
    scored = results.matches.drop_nulls("home_score").filter(pl.col("date") >= first)
    margin, home = (
        (scored["home_score"] - scored["away_score"]).to_numpy(),
        found.chances[file][:, 0],
    )
    assert np.isfinite(home).sum() == games
    assert np.nanmean((home - (margin > 0))[margin != 0] ** 2) == pytest.approx(brier, abs=5e-5)
