import pytest

from formbook.messages import InputError
from tests.schedules import TEAMS, clubs, respelt, season

ROWS = season("2022-08-06", league="One")


def test_one_league_under_two_sets_of_names_is_refused_until_aliased(read):
    names = {team: f"Club {team[::-1]}" for team in TEAMS}
    other = [row | {"league": "Top", "round": None} for row in respelt(ROWS, **names)]
    with pytest.raises(InputError, match=r"two sets of names.*--aliases"):
        read(ROWS, other)
    aliases = {new: old for old, new in names.items()}
    assert read(ROWS, other, aliases=aliases).matches.equals(read(ROWS).matches)


def test_one_other_name_is_enough_to_refuse(read):
    with pytest.raises(InputError, match="Deal = Dockers"):
        read(ROWS, respelt(ROWS, Deal="Dockers"))


@pytest.mark.parametrize(("copied", "misfiled"), [("en.1", "en.2"), ("en.2", "en.1")])
def test_a_season_filed_under_the_wrong_tier_does_not_join_the_tiers(read, copied, misfiled):
    results = read(
        season("2021-08-07", league=copied),
        season("2021-08-07", clubs(6), league=misfiled),
        season("2022-08-06", league=copied),
        season("2022-08-06", league=misfiled),
    )
    assert dict(results.matches["league"].value_counts().rows()) == {copied: 60, misfiled: 30}
    assert "d.csv holds the matches of" in results.notices[0]
    assert "Premier League (en.1)" in results.notices[0]
