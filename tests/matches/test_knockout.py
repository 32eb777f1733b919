import math

import polars as pl
import pytest

import formbook as fb
from tests.schedules import TEAMS, play_offs, season

PAIR = ("Chelsea", "Hull City")


@pytest.fixture(scope="module", params=["goals", "classic-elo"])
def model(request):
    return fb.fit(fb.sample(), request.param)


def advance(model, pair=PAIR, **options):
    return model.forecasts(match=pair, knockout=True, **options).row(0, named=True)


def test_one_team_goes_through_and_the_stronger_gains_more_of_the_draws(model):
    one, other = (advance(model, pair, neutral=True) for pair in (PAIR, PAIR[::-1]))
    assert one["p_advance"] + other["p_advance"] == pytest.approx(1, abs=2e-3)
    assert 0.55 < (one["p_advance"] - one["p_home"]) / one["p_draw"] < one["p_advance"]


def test_a_first_leg_counts_by_its_margin(model):
    chances = [
        advance(model, first_leg=leg)["p_advance"] for leg in ("0-20", "0-1", "3-3", (2, 1), "20:0")
    ]
    assert chances == sorted(set(chances))
    assert [chances[0], chances[2], chances[-1]] == pytest.approx(
        [0, advance(model)["p_advance"], 1], abs=1e-4
    )


def test_extra_time_is_a_third_of_a_match():
    model = fb.fit(fb.sample(), "goals")
    grid = model.forecast(*PAIR).scores

    def kept(goals):
        return [(k, math.comb(goals, k) * 2 ** (goals - k) / 3**goals) for k in range(goals + 1)]

    cells = [(x, y, grid[x, y]) for x in range(14) for y in range(14)]
    from_level = sum(
        p * q * r * (1 if i > j else 0.5 if i == j else 0)
        for x, y, p in cells
        for i, q in kept(x)
        for j, r in kept(y)
    )
    expected = sum(p * (1 if x - y > 1 else from_level if x - y == 1 else 0) for x, y, p in cells)
    assert advance(model, first_leg="1-2")["p_advance"] == pytest.approx(expected, abs=1e-4)


def test_a_first_leg_needs_one_match_and_a_score(model):
    with pytest.raises(fb.InputError, match="one tie"):
        model.forecasts(first_leg="2-1")
    with pytest.raises(fb.InputError, match="not a score"):
        advance(model, first_leg="two-one")


def test_a_first_leg_in_the_data_counts_and_an_unplayed_one_leaves_no_chance():
    a, b, c, d, e, f = TEAMS
    legs = [(a, b, 0, 3), (c, d), (e, f), (b, a), (d, c)]
    rows = season("2020-08-01", season="2020", playoff=False) + play_offs(*legs)
    model = fb.fit(pl.DataFrame(rows, infer_schema_length=None), "classic-elo")
    found = model.forecasts(all_fixtures=True, knockout=True)
    chances = dict(found.select("home", "p_advance").rows())
    assert chances[b] == pytest.approx(advance(model, (b, a), first_leg="3-0")["p_advance"])
    assert chances[b] > 0.9 > advance(model, (b, a), first_leg="0-0")["p_advance"]
    assert chances[e] == pytest.approx(advance(model, (e, f), first_leg="0-0")["p_advance"])
    assert (chances[c], chances[d]) == (None, None)


def test_one_game_of_a_series_gives_no_chance_of_going_through():
    games = [
        row | {"home_score": 100 + 7 * row["home_score"], "away_score": 99 + 7 * row["away_score"]}
        for row in season("2020-08-01", season="2020", playoff=False)
    ]
    a, b, c, d = TEAMS[:4]
    games += play_offs((a, b, 101, 99), (a, b), (c, d))
    model = fb.fit(fb.read_results(pl.DataFrame(games), quiet=True), "classic-elo")
    series, single = model.forecasts(knockout=True).to_dicts()
    assert series["p_advance"] is None
    assert single["p_advance"] == pytest.approx(single["p_home"], abs=1e-3)
