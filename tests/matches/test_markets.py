from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import formbook as fb
from formbook.matches.model import CHANCES
from formbook.matches.models.goals.scores import poisson_outcomes
from formbook.matches.models.poisson import TiltedPoisson
from formbook.matches.odds import remove_margin
from formbook.matches.results import MATCH

rates = st.floats(0.2, 2.5)
quarters = st.integers(-14, 14).map(lambda n: n / 4)


def match(home, away, boost=1.1):
    chances = np.array(poisson_outcomes.py_func(home, away)) * [1, boost, 1]
    row = (date(2020, 1, 1), "L", "A", "B", *chances / chances.sum(), home, away)
    frame = pl.DataFrame([row], [*MATCH, *CHANCES, *TiltedPoisson.columns], orient="row")
    return fb.Forecast.of(frame, TiltedPoisson())


def profit(forecast, ahead, line, odds):
    """Settled as a bookmaker does: half the stake on each neighbour of a quarter line."""
    halves = [line - 0.25, line + 0.25] if (4 * line) % 2 else [line, line]
    total = 0
    for (home, away), chance in np.ndenumerate(forecast.scores):
        for half in halves:
            result = ahead(home, away) + half
            total += chance / 2 * (odds - 1 if result > 0 else -1 if result < 0 else 0)
    return total


@given(rates, rates)
def test_the_scores_agree_with_the_outcomes(home, away):
    f = match(home, away)
    outcomes = [np.tril(f.scores, -1).sum(), np.trace(f.scores), np.triu(f.scores, 1).sum()]
    assert outcomes == pytest.approx([f.p_home, f.p_draw, f.p_away], abs=1e-12)
    assert f.handicap(-0.5).fair_odds == pytest.approx(f.fair_odds[0])
    assert f.handicap(0).push == pytest.approx(f.p_draw)


@given(rates, rates, quarters)
def test_fair_odds_break_even(home, away, line):
    f = match(home, away)
    assert profit(f, lambda h, a: h - a, line, f.handicap(line).fair_odds) == pytest.approx(
        0, abs=1e-9
    )
    total = abs(line) + 0.5
    assert profit(f, lambda h, a: -h - a, total, f.under(total).fair_odds) == pytest.approx(
        0, abs=1e-9
    )


def test_without_the_draw_correction_the_markets_are_poissons():
    f = match(1.6, 0.9, boost=1)
    assert f.expected_goals == pytest.approx((1.6, 0.9), abs=1e-6)
    assert f.p_both_score == pytest.approx((1 - np.exp(-1.6)) * (1 - np.exp(-0.9)), abs=1e-6)
    assert f.likeliest_scores(1)[0] == pytest.approx((1, 0, 1.6 * np.exp(-2.5)), abs=1e-6)


def test_the_export_holds_what_the_forecast_object_gives():
    model = fb.fit(fb.sample())
    row = model.forecasts(all_markets=True).row(3, named=True)
    f = model.forecast(row["home"], row["away"])
    assert (row["home_goals"], row["away_goals"]) == pytest.approx(f.expected_goals)
    assert row["fair_away_+0.75"] == pytest.approx(f.handicap(-0.75).opposite.fair_odds)
    assert row["p_over_3.5"] == pytest.approx(f.over(3.5).win)
    assert row["p_score_2_1"] == pytest.approx(f.scores[2, 1])


def test_markets_that_cannot_be_priced_are_refused():
    with pytest.raises(fb.InputError, match="multiple of"):
        match(1, 1).over(2.6)
    with pytest.raises(fb.InputError, match="forecasts no scores"):
        fb.fit(fb.sample(), "elo").forecast("Arsenal", "Chelsea").over(2.5)


@given(st.lists(st.floats(0.02, 1), min_size=2, max_size=3), st.floats(0.75, 1.05))
def test_the_power_method_recovers_the_chances_behind_the_odds(weights, power):
    chances = np.array([weights]) / sum(weights)
    np.testing.assert_allclose(remove_margin(chances**-power), chances, atol=1e-9)
