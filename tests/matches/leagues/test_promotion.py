from datetime import date

import polars as pl
import pytest

import formbook as fb
from formbook.matches.leagues.idleness import idleness, season_lengths
from formbook.matches.leagues.promotion import Move, entries, moves
from tests import invented
from tests.invented import TOWNS


def table(frame):
    margin = pl.col("home_score") - pl.col("away_score")
    sides = [
        frame.select(team=side, margin=sign * margin) for side, sign in (("home", 1), ("away", -1))
    ]
    lead = pl.col("margin")
    totals = (
        pl.concat(sides)
        .group_by("team")
        .agg(lead.sum(), points=(3 * (lead > 0) + (lead == 0)).sum())
    )
    return totals.sort("points", "margin", "team", descending=[True, True, False])["team"].to_list()


@pytest.fixture(scope="module")
def pyramid():
    """Two tiers swap a team, and the lower one loses its last to a newcomer."""
    upper, lower = (
        invented.season(TOWNS[:8], 2010, "Upper"),
        invented.season(TOWNS[8:16], 2010, "Under"),
    )
    above, below = table(upper), table(lower)
    frame = pl.concat(
        [
            upper,
            lower,
            invented.season([*above[:-1], below[0]], 2011, "Upper"),
            invented.season([above[-1], *below[1:-1], "Teak"], 2011, "Under"),
        ]
    )
    return invented.read(frame), above, below


def test_promotion_relegation_and_tiers_are_inferred(pyramid):
    results, above, below = pyramid
    found = {team: move for *_, team, move in moves(results).iter_rows()}
    assert found == {below[0]: "promoted", above[-1]: "relegated", "Teak": "joined"}
    known = entries(results.matches)
    assert {(e.league, e.tier) for e in known} == {("Upper", 0), ("Under", 1)}
    assert next(e.replaces for e in known if e.team == "Teak") == (below[-1],)


def test_a_promoted_team_keeps_its_rating_across_the_tiers(pyramid):
    results, _, below = pyramid
    model = fb.fit(results, "elo", as_of="2011-08-01", season_reset=1)
    last = model.history().filter(team=below[0])["rating"][-1]
    assert model.ratings().filter(team=below[0]).row(0)[:3] == ("Upper", below[0], last)


@pytest.mark.parametrize("name", ["elo", "goals"])
def test_a_file_that_ends_on_opening_day_relegates_only_the_bottom_three(name):
    first = invented.season(TOWNS[:12], 2010)
    order = table(first)
    opener = invented.season(["Teak", order[0]], 2011).head(1).select(first.columns[:5])
    results = invented.read(pl.concat([first, opener], how="diagonal"))
    model = fb.fit(results, name)
    assert set(model.ratings()["team"]) == {*order[:-3], "Teak"}
    replaced = {entry.team: entry.replaces for entry in entries(results.matches)}
    assert replaced["Teak"] == tuple(order[-3:])
    assert model.forecasts()["home"].to_list() == ["Teak"]
    ratings = model.ratings()
    assert ratings.filter(team="Teak")["rating"][0] < ratings["rating"].mean()


def test_a_league_that_only_grows_starts_its_newcomers_low():
    frame = pl.concat([invented.season(TOWNS[:8], 2010), invented.season(TOWNS[:10], 2011)])
    ratings = fb.fit(invented.read(frame), "elo", as_of="2011-08-01").ratings()
    assert ratings.filter(matches=0)["rating"].is_between(1700, 1999).to_list() == [True, True]


def test_a_cup_changes_nobodys_league():
    league = invented.league(2)
    ties = league.gather_every(25).with_columns(
        pl.col("date").dt.offset_by("3d"), league=pl.lit("Cup")
    )
    known = entries(invented.read(pl.concat([league, ties])).matches)
    assert known == entries(invented.read(league).matches)


def test_internationals_have_no_divisions(real_data):
    results = fb.read_results(real_data / "other-sports" / "internationals.csv", quiet=True)
    assert entries(results.matches) == []


def test_real_promotions(real_data):
    folder = real_data / "football-data"
    results = fb.read_results(folder / "top-flights", folder / "second-tiers", quiet=True)
    arrivals = moves(results).filter(league="E0", season="2014-15")
    assert arrivals["team"].to_list() == ["Burnley", "Leicester", "QPR"]
    assert set(arrivals["move"]) == {Move.PROMOTED.name.lower()}


def test_only_a_team_with_its_place_settled_is_idle():
    # Ash wins every match and all others are drawn, so the rest stay level to the end.
    frame = invented.season(TOWNS[:12], 2010).with_columns(
        home_score=(pl.col("home") == "Ash").cast(int),
        away_score=(pl.col("away") == "Ash").cast(int),
    )
    matches = invented.read(frame.drop("^odds_.*$")).matches
    numbered = matches.cast(dict.fromkeys(["home", "away"], pl.Enum(TOWNS)))
    home, away, _ = idleness(numbered, season_lengths(matches, entries(matches))).T
    rows = matches.with_columns(idle=home - away)
    champion = rows.filter((pl.col("home") == "Ash") | (pl.col("away") == "Ash")).select(
        "date", own=pl.when(pl.col("home") == "Ash").then("idle").otherwise(-pl.col("idle"))
    )
    assert champion["own"][-1] > 0.9
    assert rows.filter(pl.col("date") < date(2010, 9, 15))["idle"].abs().max() < 0.02


def cup_ties(day, pairs):
    rows = [(date.fromisoformat(day), "Cup", "2010-11", *pair, 1, 0) for pair in pairs]
    return pl.DataFrame(rows, invented.league(1).columns[:7], orient="row")


def test_a_cups_first_round_is_no_division(pyramid):
    results, above, below = pyramid
    ties = cup_ties("2010-09-01", zip(above[:4], below, strict=False))
    cupped = invented.read(pl.concat([results.matches, ties], how="diagonal_relaxed"))
    assert entries(cupped.matches) == entries(results.matches)


@pytest.mark.parametrize("name", ["elo", "classic-elo", "goals"])
def test_a_tier_counts_only_once_promotion_has_shown_it(pyramid, name):
    results, above, below = pyramid
    model = fb.fit(results, name)
    ties = pl.concat(cup_ties(day, [(above[2], below[5])]) for day in ("2010-09-01", "2011-09-01"))
    whole = pl.concat([results.matches, ties], how="diagonal_relaxed")
    known_then = whole.filter(pl.col("date") <= date(2010, 9, 1))
    (before, after), (alone,) = (
        fb.fit(invented.read(rows), model).replayed.filter(league="Cup")["p_home"]
        for rows in (whole, known_then)
    )
    assert before == pytest.approx(alone, abs=1e-9)
    assert after > before + 0.05


def test_league_codes_give_tiers_at_once_and_other_leagues_get_a_notice(caplog):
    def neutral(upper, lower):
        frame = pl.concat(
            [invented.season(TOWNS[:8], 2010, upper), invented.season(TOWNS[8:16], 2010, lower)]
        )
        return fb.fit(invented.read(frame)).forecast("Elder", "Maple", neutral=True).p_home

    linked = neutral("E0", "E1")
    assert "No promotion links" not in caplog.text
    assert linked > neutral("E0", "D1") + 0.1
    assert "No promotion links Bundesliga (D1) and Premier League (E0)" in caplog.text


def test_two_halves_of_one_year_are_one_tier():
    names = ["Apertura", "Clausura", "Apertura"]
    frame = pl.concat(invented.season(TOWNS[:8], 2010 + i, name) for i, name in enumerate(names))
    assert {entry.tier for entry in entries(invented.read(frame).matches)} == {0}


def test_strong_teams_that_open_late_have_not_left():
    first = invented.season(TOWNS[:12], 2010)
    order = table(first)
    opening = invented.season([*order[3:], "Teak"], 2011).head(5)
    known = entries(invented.read(pl.concat([first, opening])).matches)
    assert {entry.team: entry.replaces for entry in known}["Teak"] == tuple(order[-3:])
    assert {entry.team for entry in known if entry.season == "2011-12"} == {*order, "Teak"}


def test_teams_outside_divisions_are_still_rated_long_after_the_data_ends():
    league = invented.league(1)
    uneven = league.filter(pl.col("home").is_in(TOWNS[:4]))
    assert entries(invented.read(uneven).matches) == []
    ratings = fb.fit(invented.read(uneven), as_of="2030-01-01").ratings()
    assert ratings["rating"].is_finite().sum() == 12
