"""`Model.forecasts` of a frame of fixtures, and the prices that fixtures carry."""

from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from formbook.matches.reading.listing import with_fixtures
from tests import invented
from tests.schedules import ranked

FRAME = invented.with_values(invented.league(3))
DAY = date(2012, 10, 1)
PAIRS = pl.DataFrame({"home": ["ash", "Cedar FC", "Fir"], "away": ["Birch", "DAMSON", "Gorse"]})
PRICED = PAIRS.with_columns(
    date=pl.Series([date(2012, 10, 6), date(2012, 10, 7), date(2012, 10, 4)]),
    league=pl.lit("wood"),
    neutral=pl.Series([False, True, False]),
    odds_home=pl.Series([2.1, 2.5, None]),
    odds_draw=pl.Series([3.4, 3.2, None]),
    odds_away=pl.Series([3.5, 2.9, None]),
    total_line=pl.Series([2.75, 2.6, None]),
    odds_over=1.9,
    odds_under=1.95,
    spread=pl.Series([0.25, -1.0, None]),
    odds_spread_home=2.0,
    odds_spread_away=1.85,
    home_value=pl.Series([300, 100, None]),
    away_value=100,
    home_starter=pl.lit("A newcomer"),
    away_starter=pl.Series(["Birch 0", "Damson 1", None]),
)


@pytest.fixture(scope="module", params=["goals", "elo", "points"])
def case(request):
    frame = invented.suited(request.param, FRAME)
    return frame, fb.fit(invented.read(frame), request.param, as_of=DAY, covariate="value")


@pytest.mark.parametrize("fixtures", [PAIRS, PRICED], ids=["bare", "priced"])
@pytest.mark.parametrize("cut", [True, False])
def test_a_frame_gives_what_the_same_fixture_list_gives(case, fixtures, cut):
    frame, model = case
    data, options = (frame, {"as_of": DAY}) if cut else (frame.filter(pl.col("date") < DAY), {})
    listed = fb.fit(invented.read(data, fixtures=fixtures, **options), model).forecasts()
    given = fb.fit(invented.read(data, **options), model).forecasts(fixtures.to_pandas())
    assert len(given) == 3
    assert_frame_equal(given, listed)


def test_a_misspelt_team_is_refused(case):
    with pytest.raises(fb.InputError, match=r"row 1.*Did you mean 'Hazel'"):
        case[1].forecasts(pl.DataFrame({"home": ["Hazle"], "away": ["Ash"]}))


def test_an_edge_is_the_profit_expected_at_the_price():
    model = fb.fit(invented.read(FRAME.filter(pl.col("date") < DAY)))
    rows = model.forecasts(PRICED)
    row, match = (
        rows.filter(home="Ash").row(0, named=True),
        fb.Forecast.of(rows[1], model.spec.scores),
    )
    assert row["edge_draw"] == pytest.approx(3.4 * row["p_draw"] - 1)
    for side, bet, odds in (
        ("over", match.over(2.75), 1.9),
        ("under", match.under(2.75), 1.95),
        ("spread_home", match.handicap(-0.25), 2.0),
        ("spread_away", match.handicap(-0.25).opposite, 1.85),
    ):
        assert row[f"edge_{side}"] == pytest.approx(bet.win * odds + bet.push - 1)
    assert row["p_cover"] == pytest.approx(1 / match.handicap(-0.25).fair_odds)
    assert rows.filter(home="Fir")["edge_home", "edge_over"].row(0) == (None, None)


def test_the_command_shows_each_price_and_its_edge(cli, tmp_path):
    data, fixtures = tmp_path / "results.csv", tmp_path / "fixtures.csv"
    FRAME.filter(pl.col("date") < DAY).write_csv(data)
    PRICED.write_csv(fixtures)
    edge = fb.fit(data).forecasts(fixtures).filter(home="Ash")["edge_home"].item()
    assert f"2.10 {edge:+4.0%}" in cli("forecast", data, "--fixtures", fixtures).out


def test_a_lists_prices_replace_those_of_the_results_and_bring_back_none_of_their_future():
    frame = invented.with_every_signal(FRAME)
    later = frame.filter(pl.col("date") >= DAY).drop_nulls(["odds_home", "odds_over"]).head(3)
    fixtures = later.select("date", "home", "away", odds_home=2.5, odds_draw=3.25, odds_away=2.75)
    results = invented.read(frame, fixtures=fixtures, as_of=DAY)
    known = results.listed["odds_home", "close_home", "home_value"]
    assert known.rows() == [(2.5, None, None)] * 3
    assert sorted(results.listed["odds_over"]) == sorted(later["odds_over"].cast(pl.Float32))
    model = fb.fit(invented.read(frame, as_of=DAY), covariate="value")
    assert_frame_equal(model.forecasts(fixtures), fb.fit(results, model).forecasts())


@pytest.mark.parametrize(("played", "is_playoff"), [(-3, False), (None, True)])
def test_a_fixture_after_a_full_season_is_a_play_off_though_only_the_results_mark_them(
    played, is_playoff
):
    earlier, latest = (ranked(start=it) for it in ("2019-08-03", "2020-08-01"))
    results = pl.DataFrame(earlier + latest[:played])
    listed = pl.DataFrame([latest[-1]]).select("home", "away", date=date(2020, 10, 10))
    read = fb.read_results(results, fixtures=listed, quiet=True)
    added = with_fixtures(fb.read_results(results, quiet=True), listed)
    assert [it.listed["playoff"].item() for it in (read, added)] == [is_playoff] * 2


def test_a_typed_play_off_is_known_for_one(real_data):
    results = fb.read_results(real_data / "other-sports/nfl-nflverse.csv", quiet=True)
    day = date(2025, 1, 18)
    typed = pl.DataFrame([(day, "KC", "HOU")], ["date", "home", "away"], orient="row")
    past = results.matches.filter(pl.col("date") < day)
    assert fb.read_results(past, fixtures=typed, quiet=True).listed["playoff"].item()
