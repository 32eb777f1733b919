"""Where every match is neutral, who is named first changes nothing."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from formbook.matches.backtesting.metrics import match_scores
from formbook.matches.reading.sides import turned
from tests import invented

FRAME = invented.league(4).with_columns(neutral=True)
WON = pl.col("home_score") + pl.col("home_shots") / 100 > pl.col("away_score") + 0.1
TENNIS = FRAME.select(
    pl.col("date").dt.truncate("3w"),  # as a tournament's matches share its first day
    "home",
    "away",
    "neutral",
    home_score=WON.cast(int),
    away_score=(~WON).cast(int),
)


@pytest.mark.parametrize(
    ("frame", "model"),
    [
        (TENNIS, "elo"),
        (TENNIS, "classic-elo"),
        (invented.with_every_signal(FRAME), "goals"),
        (invented.american(FRAME), "points"),
    ],
)
def test_no_figure_depends_on_the_order_of_names(frame, model):
    mixed = turned(frame, pl.Series(np.random.default_rng(1).random(len(frame)) < 0.5))
    one, other = (fb.backtest(invented.read(it), model) for it in (frame, mixed))
    assert not one.matches.equals(other.matches)
    for figures in ("summary", "lines", "betting", "calibration", "price_moves"):
        assert_frame_equal(getattr(one, figures)(), getattr(other, figures)(), rel_tol=1e-8)
    fitted = one.models[model]
    assert fitted.parameters == other.models[model].parameters
    assert_frame_equal(fitted.ratings(), other.models[model].ratings(), rel_tol=1e-8)
    there, back = fitted.forecast("Ash", "Fir"), fitted.forecast("Fir", "Ash")
    assert there.p_home == pytest.approx(back.p_away)
    if fitted.spec.scores:
        assert there.scores == pytest.approx(back.scores.T)


def test_a_listed_fixture_is_found_under_either_order():
    model = fb.fit(invented.read(TENNIS), as_of="2013-09-01")
    day, home, away = model.present.coming["date", "home", "away"].row(10)
    there, back = model.forecast(home, away), model.forecast(away, home)
    assert there.date == back.date <= day
    assert there.p_home == pytest.approx(back.p_away)


def test_base_rates_are_a_coin_toss_and_nothing_shows_a_draw(cli, tmp_path):
    record = fb.backtest(invented.read(TENNIS))
    rates = record.summary().filter(model="base rates")["rps", "log_loss", "accuracy"].row(0)
    assert rates == pytest.approx((0.25, np.log(2), 0.5))
    assert record.calibration()["count"].sum() == 2 * len(record.matches)
    TENNIS.with_columns(odds_home=1.9, odds_away=1.9).write_csv(tmp_path / "tennis.csv")
    out = cli("backtest", tmp_path / "tennis.csv", "--forecasts", tmp_path / "f.csv").out
    assert "Against bookmaker" in out
    assert "draw" not in out
    assert "inf" not in out + (tmp_path / "f.csv").read_text()


def test_joint_favourites_share_the_pick():
    chances = np.array([[0.4, 0.2, 0.4]] * 3)
    assert match_scores(chances, np.eye(3, dtype=bool))[:, -1].tolist() == [0.5, 0, 0.5]
