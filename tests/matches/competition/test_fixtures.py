from collections import Counter
from itertools import permutations

import polars as pl
import pytest

import formbook as fb
from formbook.matches.competition.current import current_season
from formbook.matches.competition.rulebook import Rulebook
from formbook.matches.sport import describe_sport
from tests.schedules import TEAMS, clubs, season, unplayed

LAST, THIS = season("2020-08-01", season="2020"), season("2021-08-07", season="2021")


def counts(model, **options):
    odds = fb.simulate(model, runs=100, **options)
    return odds["season", "fixtures_listed", "fixtures_added"].row(0)


def test_listed_fixtures_are_topped_up_to_each_pairing_once(model_of):
    model = model_of(LAST + THIS[:9] + unplayed(THIS[9:12]))
    assert counts(model) == ("2021", 3, 18)
    results = model.results
    sport = describe_sport(results.matches.drop_nulls("home_score"))
    found = current_season(results, results.matches, Rulebook(results), sport)
    pairs = pl.concat([found.played, found.remaining])["home", "away"].rows()
    assert Counter(pairs) == Counter(permutations(TEAMS, 2))
    assert found.remaining["date"].min() > found.played["date"].max()


def test_added_fixtures_give_the_odds_of_listed_ones(model_of):
    added, listed = (
        fb.simulate(model_of(LAST + THIS[:12] + rest), runs=20_000).sort("team")["expected_points"]
        for rest in ([], unplayed(THIS[12:]))
    )
    assert added.to_list() == pytest.approx(listed.to_list(), abs=0.15)


def test_an_overdue_match_is_still_to_play(model_of):
    assert counts(model_of(LAST + unplayed(THIS[:1]) + THIS[1:])) == ("2021", 1, 0)


def test_a_pair_that_swapped_grounds_meets_only_twice(model_of):
    swapped = THIS[15] | {"home": THIS[15]["away"], "away": THIS[15]["home"]}
    assert counts(model_of([*LAST, *THIS[:15], swapped])) == ("2021", 0, 14)


def test_summer_gives_the_coming_season_even_if_a_score_never_came(model_of):
    rows = LAST[:-1] + unplayed(LAST[-1:]) + THIS
    assert counts(model_of(rows, as_of="2021-02-01")) == ("2021", 30, 0)


def test_a_finished_season_gives_its_table(model_of):
    table = fb.simulate(model_of(LAST), runs=10)
    assert table["position"].to_list() == [1, 2, 3, 4, 5, 6]
    assert table["p_title"].to_list() == [1, 0, 0, 0, 0, 0]
    assert table["points"].to_list() == table["expected_points"].to_list()


def test_another_format_needs_its_fixtures(model_of):
    last, this = (season(f"{year}-08-01", cycles=4, season=str(year)) for year in (2020, 2021))
    for played in (9, 30, 59):  # at 30, it would pass for a finished double round robin
        with pytest.raises(fb.InputError, match="--fixtures"):
            counts(model_of(last + this[:played]))
    assert counts(model_of(last + this[:9] + unplayed(this[9:]))) == ("2021", 51, 0)
    assert counts(model_of(last + this[:9]), rules={"meetings": 4}) == ("2021", 0, 51)
    part = model_of(last + this[:9] + unplayed(this[9:15]))
    assert counts(part, rules={"meetings": "listed"}) == ("2021", 6, 0)
    with pytest.raises(fb.InputError, match="meet 4 times, not 2"):
        counts(model_of(last), rules={"meetings": 2})


def test_an_opening_day_does_not_pass_for_the_whole_league(model_of):
    with pytest.raises(fb.InputError, match="only 4 teams so far"):
        counts(model_of(LAST + THIS[:2]))


def test_a_league_that_cannot_be_played_is_skipped_with_a_notice(model_of, caplog):
    odd = season("2020-08-01", clubs(6), cycles=4, league="Odd")[:40]
    model = model_of(season("2020-08-01", league="Even") + odd)
    assert set(fb.simulate(model, runs=10)["league"]) == {"Even"}
    assert "Not simulated. Odd" in caplog.text
    with pytest.raises(fb.InputError, match="double round robin"):
        fb.simulate(model, "odd")


def test_as_many_go_down_as_left_last_summer(model_of):
    teams = clubs(12)
    last = [
        row
        | {
            "home_score": teams[::-1].index(row["home"]) // 3,
            "away_score": teams[::-1].index(row["away"]) // 3,
        }
        for row in season("2020-08-01", teams)
    ]
    odds = fb.simulate(model_of(last + season("2021-08-07", teams[:10] + TEAMS[:2])[:30]), runs=64)
    assert odds["p_relegation"].sum() == 2
