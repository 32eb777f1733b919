"""However a fixture is asked for, it has one forecast."""

from datetime import date

import polars as pl
import pytest

import formbook as fb
from formbook.matches.competition.current import current_season
from formbook.matches.competition.rulebook import Rulebook
from formbook.matches.engine.registry import MODELS
from formbook.matches.model import CHANCES
from formbook.matches.sport import describe_sport

DAY, PAIR = "2017-05-10", ("1899 Hoffenheim", "FC Augsburg")


@pytest.fixture(scope="module", params=[name for name in MODELS if name != "points"])
def model(request):
    return fb.fit(fb.sample(DAY), request.param)


def remaining(results, league):
    sport = describe_sport(results.matches.drop_nulls("home_score"))
    rows = results.matches.filter(league=league)
    return current_season(results, rows, Rulebook(results), sport).remaining


def chances(rows):
    return rows.filter(home=PAIR[0], away=PAIR[1])[CHANCES].row(-1)


@pytest.mark.parametrize("neutral", [False, True])
def test_a_listed_fixture_beyond_the_coming_round(model, neutral):
    one = model.forecast(*PAIR, neutral=neutral)
    expected = pytest.approx((one.p_home, one.p_draw, one.p_away), abs=1e-9)
    assert one.date == date(2017, 5, 20)
    assert chances(model.forecasts(all_fixtures=True, neutral=neutral)) == expected
    assert chances(model.forecasts(match=PAIR, neutral=neutral)) == expected
    listed = pl.DataFrame([(one.date, *PAIR)], ["date", "home", "away"], orient="row")
    results = fb.read_results(fixtures=listed, as_of=DAY, quiet=True)
    assert chances(fb.fit(results, model).forecasts(neutral=neutral)) == expected
    if not neutral:
        assert chances(model.price(remaining(model.results, one.league))) == expected
        assert chances(model.replayed) == expected


def test_a_match_that_no_row_lists_has_the_same_stakes(model):
    bare = fb.fit(
        fb.read_results(model.results.matches.drop_nulls("home_score"), quiet=True), model
    )
    one = bare.forecast(*PAIR)
    expected = pytest.approx((one.p_home, one.p_draw, one.p_away), abs=1e-9)
    for source in (model, bare):  # the season's last matches listed, and added
        left = remaining(source.results, one.league)
        assert chances(source.price(left.with_columns(date=one.date))) == expected


def test_a_fixture_before_other_leagues_results_is_priced_from_the_days_before_it(model):
    matches = model.results.matches
    late = (pl.col("league") == "Serie A") & (pl.col("date") > date(2017, 4, 20))
    rows = matches.with_columns(pl.when(~late).then(pl.col("home_score", "away_score")))
    behind = fb.fit(fb.read_results(rows, quiet=True), model)
    priced = behind.price(behind.results.matches.filter(late).reverse()).reverse()
    assert priced[CHANCES].to_numpy() == pytest.approx(
        behind.replayed.filter(late)[CHANCES].to_numpy()
    )


def test_a_listed_tie_between_two_leagues_is_priced_as_one_match_is():
    sides = "Leicester City", "R. Madrid"
    asked = fb.fit(fb.sample(), remember=True)
    tie = pl.DataFrame({"date": [asked.present.today], "home": [sides[0]], "away": [sides[1]]})
    listed = fb.fit(fb.read_results(fixtures=tie, quiet=True), asked)
    assert listed.forecasts()["p_home"][0] == pytest.approx(asked.forecast(*sides).p_home, abs=1e-9)
    assert listed.ratings()["league", "team"].equals(asked.ratings()["league", "team"])


def test_a_listed_match_of_nations_in_two_competitions_is_priced_as_one_match_is(real_data):
    results = fb.read_results(real_data / "other-sports" / "internationals.csv", as_of="2024-06-01")
    model = fb.fit(results)
    row = model.forecasts(pl.DataFrame({"home": ["Brazil"], "away": ["Japan"]}))
    assert row["league"].item() == "Between leagues"
    # The list's match is on the first day of the coming round, and the other on its last.
    assert row["p_home"].item() == pytest.approx(model.forecast("Brazil", "Japan").p_home, abs=5e-3)
