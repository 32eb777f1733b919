import numpy as np
import polars as pl

import formbook as fb
from formbook.matches.leagues.promotion import entries
from formbook.matches.present import UNRANKED
from formbook.matches.sport import describe_sport
from tests.schedules import clubs


def test_a_pool_of_chess_players_is_no_division_and_has_no_goals():
    random = np.random.default_rng(1)
    pairs = np.concatenate([random.permutation(1200) for _ in range(12)]).reshape(-1, 2)
    games = pl.DataFrame(
        {
            "date": np.datetime64("2021-01-02") + np.arange(len(pairs)) // 600 * 7,
            "white": np.char.add("Player ", pairs[:, 0].astype(str)),
            "black": np.char.add("Player ", pairs[:, 1].astype(str)),
            "result": random.choice(["1-0", "0-1", "1/2-1/2"], len(pairs)),
        }
    )
    matches = fb.read_results(games).matches
    assert entries(matches) == []
    assert not describe_sport(matches).goal_like


def test_a_closed_circle_and_a_rare_visitor_are_rated_but_not_ranked(caplog):
    random, nations = np.random.default_rng(1), clubs(26)
    pairs = [(*random.choice(nations, 2, replace=False), 1, 1) for _ in range(500)]
    pairs += [("Isle", "Cape", 6, 0), ("Cape", "Reef", 1, 1), ("Reef", "Isle", 0, 6)] * 5
    pairs += [("Reef", nations[0], 0, 0), ("Visitor", nations[1], 5, 0)]
    pairs += [("Newcomer", it, 1, 1) for it in nations[:5]]
    games = pl.DataFrame(pairs, ["home", "away", "home_score", "away_score"], orient="row")
    games = games.with_columns(
        date=np.datetime64("2021-01-02") + 2 * random.permutation(len(pairs))
    )
    games = games.with_columns(league=pl.Series(random.choice(["Friendly", "Cup"], len(pairs))))
    model = fb.fit(fb.read_results(games, quiet=True), "elo")
    model.forecast("Isle", nations[0])
    assert "Isle has lately met too few" in caplog.text
    ratings = model.ratings()
    assert set(ratings.filter(league=UNRANKED)["team"]) == {"Isle", "Cape", "Reef", "Visitor"}
    assert ratings["league"].to_list()[-4:] == [UNRANKED] * 4
