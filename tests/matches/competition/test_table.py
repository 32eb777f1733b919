from datetime import timedelta
from itertools import permutations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.matches.competition.games import POINTS, Games, Schedule, Worth, add_up
from formbook.matches.competition.measures import Standing
from formbook.matches.competition.table import ordered
from formbook.matches.competition.tiebreaks import TIEBREAKS, steps
from tests.reference import season as reference
from tests.schedules import TEAMS, season

EUROS = ["h2h_points", "h2h_goal_difference", "h2h_goals", "h2h_again", "goals"]
RUNS = 8


@settings(max_examples=300)
@given(
    size=st.integers(2, 8),
    tiebreaks=st.just(EUROS)
    | st.lists(st.sampled_from(sorted(TIEBREAKS.keys() - {"unrounded_points"})), max_size=5),
    win=st.integers(1, 3),
    share_met=st.sampled_from([0.5, 1.0]),
    share_played=st.sampled_from([0.0, 0.5, 1.0, 1.0, 1.0]),
    one_at_a_time=st.booleans(),
    by_record=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_the_kernel_orders_tables_as_sorting_does(
    size, tiebreaks, win, share_met, share_played, one_at_a_time, by_record, seed
):
    rng = np.random.default_rng(seed)
    sides = rng.permutation(list(permutations(range(size), 2)))
    sides = sides[: int(share_met * len(sides))]
    played = int(share_played * len(sides))
    scores = rng.integers(3, size=(len(sides), 3, RUNS), dtype=np.int16)
    scores[played:], scores[:, 2] = -1, 0
    lots, earlier = rng.random((size, RUNS)), rng.integers(3, size=(size, RUNS), dtype=np.int32)
    deducted, group, conference = rng.integers(2, size=(3, size), dtype=np.int32)
    schedule, worth = Schedule.of(sides, size), Worth(win, 1, win, 0)
    teams = np.repeat(np.arange(size, dtype=np.int16)[:, None], RUNS, axis=1)
    totals = add_up(schedule.sides, len(schedule.starts), scores, worth)
    totals[POINTS] -= deducted[:, None]
    unrounded = np.zeros(lots.shape, np.float32)
    standing = Standing(totals, by_record, unrounded, earlier, lots, group, conference, worth)
    games = Games.of(schedule, scores, teams, size)
    found = ordered(teams, standing, games, steps(tiebreaks), one_at_a_time)
    for run in range(RUNS):
        table = reference.Table(
            np.hstack([sides[:played], scores[:played, :2, run]]).tolist(),
            lots[:, run],
            win,
            deducted.tolist(),
            sides[played:].tolist(),
            by_record,
            group=group,
            conference=conference,
            earlier=earlier[:, run],
        )
        assert found[:, run].tolist() == table.order(range(size), tiebreaks, one_at_a_time)


@pytest.mark.parametrize(
    ("file", "points", "order"),
    [
        ("1112/E0.csv", 89, ["Man City", "Man United"]),
        ("0607/SP1.csv", 76, ["Real Madrid", "Barcelona"]),
        ("2223/D1.csv", 71, ["Bayern Munich", "Dortmund"]),
    ],
)
def test_real_titles_won_on_a_tiebreak(real_data, sample_model, file, points, order):
    table = fb.simulate(
        fb.fit(real_data / "football-data/top-flights" / file, sample_model), runs=50
    )
    assert table["team", "points", "p_title"].rows()[:2] == [
        (order[0], points, 1),
        (order[1], points, 0),
    ]


def test_verona_and_spezia_play_off(real_data, sample_model):
    file = real_data / "football-data/top-flights/2223/I1.csv"
    level = fb.simulate(fb.fit(file, sample_model)).filter(points=31)
    assert level["p_relegation"].to_list() == pytest.approx([0.5, 0.5], abs=0.01)

    playoff = pl.DataFrame(
        {"date": ["2023-06-11"], "league": "I1", "home": "Spezia", "away": "Verona"}
    ).with_columns(home_score=1, away_score=3)
    decided = fb.simulate(fb.fit(fb.read_results(file, playoff), sample_model), runs=50)
    rows = decided.filter(points=31)["team", "position", "played", "p_relegation"].rows()
    assert rows == [("Verona", 17, 38, 0), ("Spezia", 18, 38, 1)]


@pytest.mark.parametrize(("score", "champion"), [((1, 0), 0), ((0, 1), 1)])
def test_a_play_off_separates_two_teams_that_are_level(model_of, score, champion):
    rows = [
        row | {"home_score": 0, "away_score": 0, "playoff": False} for row in season("2020-08-01")
    ]
    for row in rows:
        row["home_score"] = 2 * (row["home"] in TEAMS[:2])
    final = {"date": rows[-1]["date"] + timedelta(days=7), "home": TEAMS[0], "away": TEAMS[1]}
    final |= {"home_score": score[0], "away_score": score[1], "playoff": True}
    table = fb.simulate(model_of([*rows, rows[0] | final]), runs=50, rules={"playoffs": [1]})
    assert table["team", "p_1"].row(0) == (TEAMS[champion], 1)
