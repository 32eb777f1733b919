"""Formats against what really happened."""

from datetime import date, timedelta
from itertools import pairwise

import polars as pl
import pytest

import formbook as fb

ROUNDS = ["p_round_of_16", "p_quarter_final", "p_semi_final", "p_final", "p_title"]


def sure(odds, column):
    return set(odds.filter(pl.col(column) == 1)["team"])


def pairings(outlook, stages):
    """The ties of these stages that are the same in every run, with the first side first."""
    certain = outlook.bracket.filter(pl.col("stage").is_in(stages), p=1)
    ties = certain.group_by("stage", "tie", maintain_order=True).agg("team")["team"].to_list()
    return {tuple(tie) for tie in ties if len(tie) == 2}


def read(*files, **options):
    return fb.read_results(*files, quiet=True, **options)


@pytest.fixture(scope="module")
def on(sample_model):
    return lambda results, day=None: fb.fit(results, sample_model, as_of=day)


@pytest.fixture(scope="module")
def nfl(real_data):
    results = read(real_data / "other-sports/nfl-nflverse.csv")
    return fb.fit(results, "classic-elo").parameters, results


@pytest.mark.parametrize("year", range(2002, 2025))
def test_the_nfl_regular_season_gives_the_wild_card_games(nfl, year):
    parameters, results = nfl
    season = fb.Results(results.matches.filter(season=str(year)))
    playoffs = season.matches.filter("playoff")
    model = fb.Model(parameters, season.as_of(playoffs["date"][0]))
    (outlook,) = fb.outlooks(model, runs=50)
    real = playoffs.head(6 if year >= 2020 else 4)["home", "away"].rows()
    assert pairings(outlook, ["AFC wild card", "NFC wild card"]) == set(real)
    assert sure(outlook.odds, "p_playoffs") == {*playoffs["home"], *playoffs["away"]}
    assert outlook.odds["p_title"].max() < 1

    final = playoffs.row(-1, named=True)
    champion = final["home" if final["home_score"] > final["away_score"] else "away"]
    assert sure(fb.simulate(fb.Model(parameters, season), runs=50), "p_title") == {champion}


@pytest.mark.parametrize(
    ("file", "groups", "left_to_fair_play"),
    [
        ("2014/worldcup.json", 48, set()),
        ("2018/worldcup.json", 48, {"Japan"}),
        ("2022/worldcup.json", 48, set()),
        ("2026/worldcup.json", 72, set()),
        ("2024/euro.json", 36, {"Denmark", "Slovenia"}),
    ],
)
def test_the_groups_give_the_next_round(real_data, on, file, groups, left_to_fair_play):
    results = read(real_data / "tournaments" / file)
    size = 16 if groups == 72 else 8
    real, stage = results.matches.slice(groups, size), f"Round of {2 * size}"
    (outlook,) = fb.outlooks(on(results, real["date"][0]), runs=200)
    expected = {
        frozenset(it) for it in real["home", "away"].rows() if not left_to_fair_play & {*it}
    }
    assert set(map(frozenset, pairings(outlook, [stage]))) == expected

    # Once the round has begun, who is in it settles the rest.
    (begun,) = fb.outlooks(on(results, real["date"][0] + timedelta(days=1)), runs=200)
    assert set(map(frozenset, pairings(begun, [stage]))) == set(
        map(frozenset, real["home", "away"].rows())
    )
    assert begun.odds["p_2"].is_in([0.0, 1.0]).all()


@pytest.mark.parametrize(
    ("league", "year", "champion"),
    [
        *[("FIFA World Cup", 1998, "France"), ("FIFA World Cup", 2002, "Brazil")],
        *[("FIFA World Cup", 2010, "Spain"), ("FIFA World Cup", 2014, "Germany")],
        *[("FIFA World Cup", 2026, "Spain"), ("UEFA Euro", 2016, "Portugal")],
        *[("FIFA World Cup", 2006, None), ("UEFA Euro", 2021, None)],  # finals won on penalties
    ],
)
def test_internationals_alone_give_each_bracket(internationals, on, league, year, champion):
    results = fb.Results(internationals.filter(league=league, season=str(year)))
    (outlook,) = fb.outlooks(on(results), runs=200)
    assert sure(outlook.odds, "p_title") == {champion} - {None}
    assert sure(outlook.odds, "p_final") == set(results.matches["home", "away"].row(-1))
    groups = {31: 24, 51: 36, 64: 48, 104: 72}[len(results.matches)]
    later = {frozenset(it) for it in results.matches[groups:]["home", "away"].rows()}
    # On the morning of each round, the bracket alone must give its pairings.
    for first in {64: [48], 51: [36], 104: [72]}[len(results.matches)]:
        (before,) = fb.outlooks(on(results, results.matches["date"][first]), runs=200)
        found = set(map(frozenset, pairings(before, before.bracket["stage"].to_list())))
        assert len(found) >= 8
        assert found <= later
    for first in (-8, -4) if league == "FIFA World Cup" else (-7, -3):
        (before,) = fb.outlooks(on(results, results.matches["date"][first]), runs=200)
        assert set(map(frozenset, pairings(before, before.bracket["stage"].to_list()))) <= later


@pytest.fixture(scope="module")
def internationals(real_data):
    return read(real_data / "other-sports/internationals.csv").matches


@pytest.mark.parametrize(
    ("file", "top", "down"),
    [
        ("2019-20/at.1", [("Salzburg", 50)], "Tirol"),
        ("2023-24/at.1", [("Sturm Graz", 44), ("Salzburg", 42)], "Lustenau"),
        ("2024-25/at.1", [("Sturm Graz", 40), ("Salzburg", 38)], "Klagenfurt"),
        ("2024-25/sco.1", [("Celtic", 92), ("Rangers", 75), ("Hibernian", 58)], "Johnstone"),
        ("2024-25/be.1", [("Gilloise", 56), ("Club Brugge", 53), ("Genk", 47)], "Beerschot"),
        ("2020-21/be.1", [("Club Brugge", 44), ("Genk", 44)], "Mouscron"),
        ("2024-25/gr.1", [("Olympia", 75), ("Panathinaikos", 59)], "Lamia"),
    ],
)
def test_leagues_that_split(real_data, on, file, top, down):
    odds = fb.simulate(on(read(real_data / f"openfootball-more/{file}.json")), runs=50)
    for (name, points), row in zip(top, odds.iter_rows(named=True), strict=False):
        assert (name in row["team"], row["points"]) == (True, points)
    assert odds["p_title"][0] == 1
    assert down in odds["team"][-1]
    assert odds["p_relegation"][-1] == 1


def test_ligue_1_sends_lorient_down_and_metz_to_the_play_off(real_data, on):
    odds = fb.simulate(on(read(real_data / "openfootball-more/2023-24/fr.1.json")), runs=50)
    assert sure(odds, "p_relegation") == {"FC Lorient", "Clermont Foot 63"}
    assert sure(odds, "p_relegation_playoff") == {"FC Metz"}


@pytest.mark.parametrize(
    ("file", "down", "play_off"),
    [
        ("2023-24/nl.1", ["Volendam", "Vitesse"], "Excelsior"),
        ("2024-25/pt.1", ["Farense", "Boavista"], "AVS"),
    ],
)
def test_two_go_down_and_one_plays_off(real_data, on, file, down, play_off):
    odds = fb.simulate(on(read(real_data / f"openfootball-more/{file}.json")), runs=50)
    assert odds["p_relegation"].sum() == 2
    assert all(name in " ".join(sure(odds, "p_relegation")) for name in down)
    assert play_off in sure(odds, "p_relegation_playoff").pop()


def test_the_championship_sends_up_two_and_the_winner_of_the_play_offs(real_data, on):
    results = read(real_data / "openfootball/2024-25/en.2.json")
    odds = fb.simulate(on(results), runs=50)
    assert sure(odds, "p_promoted") == {"Leeds United FC", "Burnley FC", "Sunderland AFC"}
    before = fb.simulate(on(results, "2025-05-05"), runs=500)
    assert before["p_playoffs"].to_list()[:7] == [0, 0, 1, 1, 1, 1, 0]
    assert before["p_promoted"][2:6].sum() == pytest.approx(1)

    later = results.matches.with_columns(pl.col("date").dt.offset_by("2y"))
    odds = fb.simulate(on(fb.Results(later), "2027-05-05"), runs=500)
    assert odds["p_playoffs"].to_list()[:9] == [0, 0, 1, 1, 1, 1, 1, 1, 0]
    assert odds["p_promoted"].sum() == pytest.approx(3)


def test_the_champions_league_phase_gives_the_top_8_and_the_play_offs(real_data, on):
    results = read(real_data / "openfootball-more/2024-25/uefa.cl.json")
    odds = fb.simulate(on(results, "2025-02-01"), runs=500)
    playing_off = results.matches.slice(144, 8)
    playing_off = {*playing_off["home"], *playing_off["away"]}
    last_16 = results.matches.slice(160, 8)
    top_8 = {*last_16["home"], *last_16["away"]} - playing_off
    assert sure(odds, "p_top_8") == sure(odds, "p_round_of_16") == top_8
    assert sure(odds, "p_playoffs") - top_8 == playing_off
    final = fb.simulate(on(results), runs=500)
    assert sure(final, "p_final") == set(results.matches["home", "away"].row(-1))


@pytest.mark.parametrize(("day", "known"), [("2025-02-13", 8), ("2025-04-10", 20), (None, 23)])
def test_each_drawn_tie_has_one_place_in_the_bracket(real_data, on, day, known):
    model = on(read(real_data / "openfootball-more/2024-25/uefa.cl.json"), day)
    (outlook,) = fb.outlooks(model, runs=300)
    ties = pairings(outlook, outlook.bracket["stage"].to_list())
    real = set(map(frozenset, model.results.matches[144:]["home", "away"].rows()))
    assert (len(ties), set(map(frozenset, ties)) <= real) == (known, True)
    certain = outlook.bracket.filter(p=1)
    stages = [own for own in certain.partition_by("stage") if own["stage"][0] != "Play-offs"]
    for earlier, later in pairwise(stages):  # the winner of tie n takes the nth side
        for side, team in enumerate(later["team"], 1):
            assert team in earlier.filter(tie=side)["team"]
    position = dict(outlook.odds["team", "position"].rows())
    for place, team in certain.filter(pl.col("place").str.contains("-"))["place", "team"].rows():
        assert str(position[team]) in place.split("-")


@pytest.mark.parametrize(
    ("day", "clinched", "out"),
    [
        ("2024-11-27", set(), set()),
        ("2024-12-10", {"KC", "DET"}, {"NYG", "LV"}),  # BUF and PHI too, but not on wins alone
    ],
)
def test_nfl_berths_are_clinched_before_the_table_ends(nfl, day, clinched, out):
    parameters, results = nfl
    model = fb.Model(parameters, fb.Results(results.matches.filter(season="2024")).as_of(day))
    (outlook,) = fb.outlooks(model, runs=50)
    settled = [team for team in outlook.odds["team"] if outlook.is_settled(team, "p_playoffs")]
    through = sure(outlook.odds, "p_playoffs")
    assert set(settled) & through == clinched
    assert set(settled) - through >= out


def test_mls_has_first_place_and_no_title_or_relegation(real_data, on):
    results = read(real_data / "football-data/extra-leagues/USA.csv")
    known = results.matches.filter(pl.col("date") < date(2026, 1, 1))
    for name in ("MLS (USA)", "Unknown"):
        renamed = fb.Results(known.with_columns(league=pl.lit(name)))
        odds = fb.simulate(on(renamed, "2025-08-01"), runs=200)
        assert odds["p_1"].sum() == pytest.approx(1)
        assert odds["p_title"].count() == odds["p_relegation"].count() == 0


@pytest.mark.parametrize(
    ("file", "day", "kept"),
    [
        ("tournaments/2022/worldcup.json", "2022-11-27", 48),
        ("tournaments/2022/worldcup.json", "2022-12-03", 56),
        ("tournaments/2026/worldcup.json", "2026-06-28", 88),
        ("openfootball-more/2023-24/at.1.json", "2024-02-01", 132),
        ("openfootball-more/2023-24/at.1.json", "2024-03-09", 132),
        ("openfootball-more/2024-25/sco.1.json", "2025-02-01", 198),
        ("openfootball-more/2024-25/uefa.cl.json", "2025-02-01", 144),
        ("openfootball/2024-25/en.2.json", "2025-04-01", 552),
    ],
)
def test_deleting_later_stages_changes_no_odds(real_data, on, file, day, kept):
    results = read(real_data / file)
    cut = fb.Results(results.matches.head(kept))
    whole, without = (on(it, day) for it in (results, cut))
    assert fb.simulate(whole, runs=300).equals(fb.simulate(without, runs=300))
    if cut.matches["date"][-1] >= date.fromisoformat(day):
        assert whole.forecasts(all_fixtures=True).equals(without.forecasts(all_fixtures=True))


def test_a_listed_play_off_has_the_chance_that_forecast_gives_it(nfl):
    model = fb.fit(nfl[1], as_of="2025-01-15")  # two of the hosts have had a week off
    odds = dict(fb.simulate(model)["team", "p_semi_final"].rows())
    expected = dict(model.forecasts()["home", "p_home"].rows())
    assert len(expected) == 4
    assert {team: odds[team] for team in expected} == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("day", "through", "out"),
    [("2022-12-06", "Croatia", "Japan"), ("2022-12-08", "Morocco", "Spain")],
)
def test_a_shoot_out_that_the_file_lacks_is_known_the_next_day(
    internationals, on, day, through, out
):
    odds = fb.simulate(on(internationals, day), "FIFA World Cup", runs=200)
    assert [odds.filter(team=it)["p_quarter_final"].item() for it in (through, out)] == [1, 0]


def test_a_final_at_wembley_has_one_chance(real_data, on):
    model = on(read(real_data / "openfootball/2024-25/en.2.json"), "2025-05-23")
    (final,) = model.forecasts(knockout=True).to_dicts()
    assert model.present.coming_round["neutral"].all()
    promoted = fb.simulate(model).filter(team=final["home"])["p_promoted"].item()
    assert promoted == pytest.approx(final["p_advance"], abs=0.01)
