import pytest

from formbook.messages import InputError
from tests.schedules import TEAMS, delayed, respelt, season

OLD, NEW = season("2022-08-06"), season("2023-08-05")
ABROAD = ["Ashford", "Uno", "Dos", "Tres", "Cuatro", "Cinco"]


def teams(results):
    return {*results.matches["home"], *results.matches["away"]}


def test_case_accents_and_affixes_make_one_club_with_its_latest_name(read):
    results = read(respelt(OLD, Brill="BRÍLL"), respelt(NEW, Deal="Deal FC"))
    assert teams(results) == {*TEAMS, "Deal FC"} - {"Deal"}
    assert "One club: Deal FC is also Deal." in results.decisions
    assert [results.team(name) for name in ("deal", "brïll afc")] == ["Deal FC", "Brill"]
    with pytest.raises(InputError, match="Did you mean 'Ashford'"):
        results.team("Ashfrod")


def test_a_stray_spelling_within_a_season_is_the_same_club(read):
    rows = OLD[:9] + respelt(OLD[9:12], Deal="Deal FC") + OLD[12:]
    assert read(rows).matches.equals(read(OLD).matches)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (respelt(OLD, Brill="Deal FC"), "both play in one season"),
        (season("2001-08-04") + respelt(NEW, Deal="Deal FC"), "many years apart"),
    ],
)
def test_an_affix_may_mark_another_club(read, rows, reason):
    results = read(rows)
    assert {"Deal", "Deal FC"} <= teams(results)
    assert reason in results.decisions[-1]


def test_looser_names_are_not_merged_but_a_slip_is_pointed_out(read):
    assert {"Deal", "UCAM Deal"} <= teams(read(OLD + respelt(NEW, Deal="UCAM Deal")))
    results = read(OLD[:-3] + respelt(OLD[-3:], Ashford="Ashfrod"))
    assert "'Ashfrod' hardly plays" in results.decisions[0]


def test_shipped_renames(read):
    rows = respelt(OLD, Deal="Inter") + respelt(NEW, Deal="FC Internazionale Milano")
    assert read(rows).team("Inter") == "FC Internazionale Milano"


def test_nfl_moves_do_not_join_teams_of_another_sport(read):
    assert "STL" not in teams(read(respelt(OLD, Deal="STL") + respelt(NEW, Deal="LA")))
    assert {"STL", "LA"} <= teams(read(respelt(OLD, Deal="STL", Brill="LA")))


def test_aliases_add_and_undo_merges(read, tmp_path):
    (aliases := tmp_path / "names.txt").write_text(
        "alias,name\nbrill town,Brill\nDeal FC,Deal FC\n"
    )
    results = read(OLD + respelt(NEW, Brill="Brill Town", Deal="Deal FC"), aliases=aliases)
    assert teams(results) == {*TEAMS, "Deal FC"}
    assert results.team("Brill Town") == "Brill"
    assert aliases in results.files
    with pytest.raises(InputError, match="in a circle"):
        read(OLD, aliases={"Deal": "Brill", "Brill": "Deal"})


@pytest.mark.parametrize("days_later", [0, 1])
def test_namesakes_playing_at_once_stay_apart(read, days_later):
    abroad = delayed(season("2022-08-06", ABROAD, league="South"), days_later)
    results = read(season("2022-08-06", league="North") + abroad)
    assert {"Ashford (North)", "Ashford (South)"} <= teams(results)
    with pytest.raises(InputError, match=r"could be 'Ashford \(North\)' or"):
        results.team("ashford")


def test_namesakes_in_two_countries_stay_apart_in_any_years(read):
    results = read(season("2020-08-01", league="E0"), season("2023-08-05", ABROAD, league="SP1"))
    assert {"Ashford (England)", "Ashford (Spain)"} <= teams(results)


def test_a_club_stays_one_through_promotion_and_in_a_cup(read):
    cup = delayed(season("2022-08-06", ABROAD, league="Cup")[::6], 3)
    rows = season("2022-08-06", league="Second") + season("2023-08-05", ABROAD, league="First")
    assert "Ashford" in teams(read(rows + cup))


def test_files_with_no_league_are_one_league_if_their_teams_are(read):
    assert set(read(OLD, respelt(NEW, Deal="Hythe")).matches["league"]) == {"League"}
    others = season("2022-08-06", ["Seis", *ABROAD[1:]])
    assert read(OLD, others, NEW).summary().select("league", "played").rows() == [
        ("a", 30),
        ("a", 30),
        ("b", 30),
    ]
