"""Seen from a past day, no row shows what later results decided."""

from datetime import date

import polars as pl
import pytest

import formbook as fb
from tests.schedules import TEAMS, clubs, delayed, play_offs, ranked, season

A, B, C, D, E, F = TEAMS


def fixtures(rows, day):
    results = fb.read_results(pl.DataFrame(rows, infer_schema_length=None), as_of=day, quiet=True)
    return results.matches.filter(pl.col("home_score").is_null())["home", "away"].rows()


def unmarked(rows):
    return [{key: row[key] for key in row.keys() - {"playoff"}} for row in rows]


def test_each_round_of_the_play_offs_shows_only_when_the_one_before_is_over():
    rows = ranked() + play_offs(
        (C, F, 1, 0), (D, E, 1, 0), (A, D, 1, 0), (B, C, 1, 0), (A, B, 1, 0)
    )
    assert len(fixtures(rows, "2020-10-03")) == 3
    assert fixtures(rows, "2021-01-01") == [(C, F), (D, E)]
    assert fixtures(rows, "2021-01-03") == [(D, E)]
    assert fixtures(rows, "2021-01-04") == [(A, D), (B, C)]
    assert fixtures(rows, "2021-01-05") == [(B, C)]


def test_the_matches_after_a_split_show_when_the_table_is_complete():
    teams = clubs(12)
    halves = [
        row for own in (teams[:6], teams[6:]) for row in season("2021-02-06", own, season="2020")
    ]
    rows = season("2020-08-01", teams, season="2020") + halves
    assert len(fixtures(rows, "2020-12-26")) == 6
    assert len(fixtures(rows, "2021-01-10")) == 60


def test_a_tournament_with_no_marks_hides_its_final():
    teams = clubs(8)
    groups = [row for own in (teams[:4], teams[4:]) for row in season("2020-06-01", own, cycles=1)]
    a, b, _, _, e, f, *_ = teams
    rows = groups + unmarked(
        play_offs((a, f, 1, 0), (e, b, 1, 0), (a, e, 1, 0), start=date(2020, 6, 20))
    )
    assert len(fixtures(rows, "2020-06-10")) == 4
    assert fixtures(rows, "2020-06-18") == [(a, f), (e, b)]


@pytest.mark.parametrize("cut", [60, 50, 46, 40, 31])
def test_a_league_whose_list_breaks_off_keeps_its_fixtures(cut):
    assert (
        len(fixtures(season("2020-08-01", cycles=4, season="2020")[:cut], "2020-08-02")) == cut - 3
    )


def test_next_seasons_teams_show_only_when_every_division_has_ended():
    lower, promoted = clubs(10), [*TEAMS[:5], clubs(1)[0]]
    rows = season("2020-08-01", league="Top", season="2020")
    rows += delayed(season("2020-08-01", lower, league="Second", season="2020"), 1)
    rows += season("2021-08-07", promoted, league="Top", season="2021")
    assert len(fixtures(rows, "2020-10-03")) == 3 + 5 * 9
    assert len(fixtures(rows, "2020-11-28")) == 5
    assert len(fixtures(rows, "2021-01-01")) == 30


@pytest.mark.parametrize(
    ("last_start", "start", "hidden", "shown"),
    [
        ("2021-03-01", "2021-08-14", "2021-06-13", "2021-06-14"),  # six weeks after 3 May
        ("2021-03-29", "2021-08-14", "2021-06-30", "2021-07-01"),
        ("2021-04-25", "2021-08-14", "2021-07-17", "2021-07-18"),  # three after 27 June
        ("2021-03-01", "2021-05-22", "2021-05-14", "2021-05-15"),
    ],
)
def test_new_teams_wait_for_play_offs_that_the_data_may_lack(last_start, start, hidden, shown):
    last = season(last_start, season="1")
    rows = last + season(start, [*TEAMS[:5], *clubs(1)], season="2")
    assert (len(fixtures(rows, hidden)), len(fixtures(rows, shown))) == (0, 30)
    assert len(fixtures(last + season(start, season="2"), hidden)) == 30


def test_a_tournament_shows_only_within_a_year_and_after_its_qualifiers():
    others = clubs(4)
    rows = season("2018-06-01", league="Cup", season="2018")
    rows += season("2022-06-01", [*TEAMS[:5], others[0]], league="Cup", season="2022")
    assert fixtures(rows, "2019-01-01") == []
    assert len(fixtures(rows, "2021-08-01")) == 30
    rows += season("2021-09-01", others, league="Cup qualification", season="2021")
    assert len(fixtures(rows, "2021-08-01")) == 12
    assert len(fixtures(rows, "2022-01-01")) == 30
