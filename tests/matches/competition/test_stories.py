"""What-ifs, changes, histories and the importance of matches."""

from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from tests.schedules import TEAMS, clubs, play_offs, ranked, respelt, season, unplayed

A, B, C, D, E, F = TEAMS

ENGLAND = "English Premier League"
LAST, THIS = season("2020-08-01", season="2020"), season("2021-08-07", season="2021")


def test_an_assumed_result_counts_as_played_whichever_way_round(sample_model):
    plain, assumed, turned = (
        fb.simulate(sample_model, ENGLAND, runs=2000, assume=it).sort("team")
        for it in (None, "Palace 3-0 Arsenal", ["arsenal 0:3 Crystal Palace"])
    )
    assert assumed.equals(turned)
    gained = dict(zip(plain["team"], assumed["points"] - plain["points"], strict=True))
    assert {team: n for team, n in gained.items() if n} == {"Crystal Palace": 3}
    assert assumed["fixtures_listed"][0] == plain["fixtures_listed"][0] - 1
    assert (
        assumed.filter(team="Arsenal")["p_top_4"].item()
        < plain.filter(team="Arsenal")["p_top_4"].item() - 0.08
    )


def test_a_score_in_the_fixture_list_is_assumed_and_not_learned(sample_model):
    listed = pl.DataFrame(
        {
            "date": ["2017-04-08"] * 2,
            "home": ["Crystal Palace", "Everton"],
            "away": ["Arsenal", "Leicester City"],
        }
    ).with_columns(home_score=pl.Series([3, None]), away_score=pl.Series([0, None]))
    model = fb.fit(fb.read_results(fixtures=listed, quiet=True), sample_model)
    assumed = fb.simulate(sample_model, ENGLAND, runs=500, assume="Palace 3-0 Arsenal")
    assert fb.simulate(model, ENGLAND, runs=500).equals(assumed)
    assert len(model.forecasts()) == 2


@pytest.mark.parametrize(
    ("assume", "words"),
    [
        ("Palace beat Arsenal", "Write a result as"),
        ("Manchester 1-0 Arsenal", "could be 'Manchester City' or 'Manchester United'"),
        ("Chelsea 1-0 Arsenal", "no match left"),
        (["Palace 1-0 Arsenal"] * 2, "no match left"),
    ],
)
def test_faulty_assumptions_are_explained(sample_model, assume, words):
    with pytest.raises(fb.InputError, match=words):
        fb.simulate(sample_model, ENGLAND, runs=1, assume=assume)


def test_a_tie_can_be_assumed_once_its_teams_are_sure(with_past):
    rules = {
        "meetings": 2,
        "stages": [{"name": "Semi-final", "ties": [[1, 4], [2, 3]]}, {"name": "Final"}],
    }
    model, semi_finals = with_past(ranked()), [f"{A} 0-1 {D}", f"{B} 2-0 {C}"]
    odds = fb.simulate(model, runs=100, rules=rules, assume=[*semi_finals, f"{D} 1-0 {B}"])
    assert odds.filter(p_title=1)["team"].item() == D
    for unsure in ([f"{A} 1-0 {B}"], [semi_finals[0], f"{D} 1-0 {B}"]):
        with pytest.raises(fb.InputError, match="sure to be played"):
            fb.simulate(model, runs=100, rules=rules, assume=unsure)


def test_changes_are_against_the_odds_that_were_given_then(model_of):
    results = model_of(LAST + THIS[:21] + unplayed(THIS[21:])).results
    now = fb.simulate(fb.fit(results, "elo"), runs=500, since="2021-08-25").sort("team")
    then = fb.simulate(fb.fit(results, "elo", as_of="2021-08-25"), runs=500).sort("team")
    assert (now["p_title"] - now["change_title"]).to_list() == pytest.approx(
        then["p_title"].to_list()
    )
    assert now["change_title"].abs().max() > 0.05
    for day, words in (("2020-09-01", "not in a simulated season"), ("2030-01-01", "earlier day")):
        with pytest.raises(fb.InputError, match=words):
            fb.simulate(fb.fit(results, "elo"), runs=10, since=day)


def test_a_history_has_each_round_and_nothing_from_later(model_of):
    altered = THIS[:12] + [row | {"home_score": 9} for row in THIS[12:]]
    real, false = (
        fb.simulate(fb.fit(model_of(LAST + rows).results, "elo"), runs=200, history=True)
        for rows in (THIS, altered)
    )
    assert real["round"].to_list() == real["played"].to_list() == sorted([*range(11)] * 6)
    assert real["date"][6] == date(2021, 8, 8)
    assert real.head(5 * 6).equals(false.head(5 * 6))
    assert not real.head(6 * 6).equals(false.head(6 * 6))


@pytest.mark.parametrize("name", ["goals", "classic-elo"])
def test_each_day_of_a_history_is_that_day_played_alone(name):
    # Frome comes back after two seasons away.
    others = clubs(6)
    swapped = {"Frome": others[0], others[0]: "Frome"}
    rows = []
    for year, names in ((2017, {}), (2018, swapped), (2019, swapped), (2020, {})):
        for league, teams in (("E0", TEAMS), ("E1", others)):
            own = season(f"{year}-08-0{1 + len(rows) % 7}", teams, league=league, season=str(year))
            rows += respelt(own, **names)
    results = fb.read_results(pl.DataFrame(rows), quiet=True)
    parameters = fb.fit(results, name, as_of="2020-07-01").parameters
    history = fb.simulate(fb.Model(parameters, results), runs=100, history=True, jobs=2)
    for number in (0, 1, 8):
        then = history.filter(league="E0", round=number)
        alone = fb.simulate(fb.Model(parameters, results.as_of(then["date"][0])), "E0", runs=100)
        assert_frame_equal(then.select(alone.columns), alone)


def test_a_history_has_no_odds_before_any_of_its_teams_has_played(model_of):
    rows = season("2020-08-01", league="Old") + season("2021-08-07", clubs(6), league="New")
    history = fb.simulate(model_of(rows), "New", runs=10, history=True)
    assert history["round"].unique().to_list() == [*range(1, 11)]


def test_importance_is_how_far_the_result_moves_the_odds(with_past):
    # Only the first of the last two matches can change the champion.
    rows = [row | {"home_score": 0, "away_score": 0} for row in ranked()]
    pairs = [(A, B), (C, D)]
    for row in rows:
        if (row["home"], row["away"]) in pairs:
            row |= {"home_score": None, "away_score": None, "date": date(2020, 12, 1)}
        elif {row["home"], row["away"]} & {A, B} and {row["home"], row["away"]} != {A, B}:
            row["home_score" if row["home"] in (A, B) else "away_score"] = 1
    model = with_past(rows)
    first, second = fb.simulate(model, runs=20_000, importance=True).rows(named=True)
    forecast = model.forecast(A, B)
    title = forecast.p_home + forecast.p_draw / 2
    moved = (
        forecast.p_home * (1 - title) + forecast.p_draw * abs(0.5 - title) + forecast.p_away * title
    )
    assert (first["home"], first["race"], second["importance"]) == (A, "title", 0)
    assert first["importance"] == pytest.approx(moved, abs=0.01)
    assert {first["p_if_home"], first["p_if_away"]} == {0, 1}


def test_the_importance_of_a_tie(with_past):
    rules = {
        "meetings": 2,
        "stages": [{"name": "Semi-final", "ties": [[1, 4], [2, 3]]}, {"name": "Final"}],
    }
    model = with_past(ranked() + play_offs((A, D, 1, 0), (B, C)))
    (tie,) = fb.simulate(model, runs=2000, rules=rules, importance=True).rows(named=True)
    assert (tie["date"], tie["home"], tie["race"]) == (date(2021, 1, 3), B, "final")
    assert tie["p_if_draw"] is None


@pytest.mark.parametrize(
    ("legs", "played", "expected"),
    [
        (1, [], {(A, D), (B, C)}),
        (2, [], {(D, A), (C, B)}),
        (2, [(D, A, 1, 0), (C, B, 0, 0), (A, D)], {(A, D), (B, C)}),
    ],
)
def test_a_tie_is_named_by_its_next_match(with_past, legs, played, expected):
    stages = [{"name": "Semi-final", "ties": [[4, 1], [2, 3]], "legs": legs}, {"name": "Final"}]
    model = with_past(ranked() + play_offs(*played))
    ties = fb.simulate(model, runs=200, rules={"meetings": 2, "stages": stages}, importance=True)
    assert set(ties["home", "away"].rows()) == expected


def test_a_history_before_the_season_has_the_day_asked_for(model_of):
    rows = season("2019-08-03", season="2019") + season("2020-08-01", season="2020")
    history = fb.simulate(model_of(rows, as_of="2020-07-01"), runs=10, history=True)
    assert set(history["round", "date"].rows()) == {(0, date(2020, 7, 1))}
