import pytest

from formbook.matches.leagues.divisions import division_seasons
from formbook.matches.leagues.naming import country, title
from formbook.matches.reading.read import read_results
from formbook.messages import InputError
from tests.schedules import TEAMS, clubs, respelt, save, season

OLD, NEW = season("2022-08-06"), season("2023-08-05")

ABROAD = ["Ashford", "Uno", "Dos", "Tres", "Cuatro", "Cinco"]


def test_files_with_no_league_are_one_league_if_their_teams_are(read):
    assert set(read(OLD, respelt(NEW, Deal="Hythe")).matches["league"]) == {"League"}
    others = season("2022-08-06", ["Seis", *ABROAD[1:]])
    assert read(OLD, others, NEW).summary().select("league", "played").rows() == [
        ("a", 30),
        ("a", 30),
        ("b", 30),
    ]


LOWER = ["Goole", "Hythe", "Ilkley", "Jarrow", "Kelso", "Louth"]


@pytest.mark.parametrize(("top", "second"), [("xx.1", "xx.2"), ("top", "second")])
def test_after_a_gap_each_file_is_still_one_league(tmp_path, top, second):
    save(tmp_path / f"2021/{top}.csv", season("2021-08-07"))
    save(tmp_path / f"2021/{second}.csv", season("2021-08-07", LOWER))
    save(tmp_path / f"2025/{top}.csv", season("2025-08-09", TEAMS[:3] + LOWER[:3]))
    save(tmp_path / f"2025/{second}.csv", season("2025-08-09", TEAMS[3:] + LOWER[3:]))
    rows = read_results(tmp_path).summary().select("league", "played", "teams").rows()
    assert sorted(rows) == sorted([(top, 30, 6), (second, 30, 6)] * 2)


@pytest.mark.parametrize("cup", ["xx.cup", "vase", "county cup"])
def test_a_cup_beside_two_divisions_is_a_league_of_its_own_and_no_division(tmp_path, cup):
    save(tmp_path / "a.csv", season("2022-08-06"))
    save(tmp_path / "b.csv", season("2022-08-06", LOWER))
    save(tmp_path / f"{cup}.csv", season("2022-08-16", TEAMS + LOWER)[:12])
    results = read_results(tmp_path)
    assert dict(results.summary()["league", "played"].rows()) == {"a": 30, "b": 30, cup: 12}
    assert {it.league for it in division_seasons(results.matches)} == {"a", "b"}


@pytest.mark.parametrize(
    ("league", "land", "name"),
    [
        ("E0", "England", "Premier League"),
        ("en.1", "England", "Premier League"),
        ("eng.2", "England", "Championship"),
        ("de.cup", "Germany", "DFB-Pokal"),
        ("mls", "USA", "Major League Soccer"),
        ("uefa.cl", None, "UEFA Champions League"),
        ("Serie A (Brazil)", "Brazil", "Serie A (Brazil)"),
        ("Swiss Super League", "Switzerland", "Swiss Super League"),
        ("French Open", None, "French Open"),
        ("en.9", "England", "en.9"),
    ],
)
def test_what_a_name_says(league, land, name):
    assert (country(league), title(league)) == (land, name)


@pytest.mark.parametrize("men", ["men", "zmen"])
def test_a_womens_file_does_not_join_the_mens_league(tmp_path, men):
    for year in (2022, 2023):
        save(tmp_path / f"{men}_{year}.csv", season(f"{year}-08-06"))
        save(tmp_path / f"women_{year}.csv", season(f"{year}-08-07"))
    matches = read_results(tmp_path).matches
    assert (matches["league"].n_unique(), matches["home"].n_unique()) == (2, 12)


def test_a_fixture_between_two_leagues_joins_neither(read):
    rows = season("2022-08-06", league="North") + season("2022-08-06", LOWER, league="South")
    ties = [{"home": "Brill", "away": "Goole"}, {"home": "Kelso", "away": "Hythe"}]
    listed = read(rows, fixtures=ties).listed
    assert dict(listed["home", "league"].rows()) == {"Brill": "Between leagues", "Kelso": "South"}


def test_a_file_is_named_for_its_league_only_by_a_known_code(tmp_path):
    save(tmp_path / "part.1.csv", OLD[:15])
    save(tmp_path / "part.2.csv", OLD[15:])
    assert set(read_results(tmp_path).matches["league"]) == {"League"}
    assert set(read_results(save(tmp_path / "eng.2.csv", OLD)).matches["league"]) == {"eng.2"}


def test_a_league_is_found_by_its_code_or_its_real_name(read):
    results = read(season("2022-08-06", league="E0"), season("2022-08-06", clubs(6), league="at.1"))
    assert {results.league(it) for it in ("E0", "e0", "premier league")} == {"E0"}
    with pytest.raises(InputError, match=r"Premier League \(E0\)"):
        results.league("Zzz")


def test_a_real_name_that_two_codes_share_is_not_guessed(read):
    results = read(season("2012-08-06", league="E0"), season("2022-08-06", league="en.1"))
    with pytest.raises(InputError, match=r"\(E0\)' or 'Premier League \(en.1\)"):
        results.league("Premier League")


def test_an_alias_renames_a_league_that_only_its_file_names(tmp_path):
    file = save(tmp_path / "eng.1.csv", season("2022-08-06"))
    assert set(read_results(file, aliases={"eng.1": "Top"}).matches["league"]) == {"Top"}
