import io
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formbook.matches.reading import read_results
from formbook.matches.results import SCHEMA
from formbook.messages import InputError
from tests.schedules import clubs, season

HEADER = "date,home,away,home_score,away_score"
MATCH = "2024-01-06,Ashford,Brill"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{MATCH},2,1",
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nE0,06/01/24,Ashford,Brill,2,1,A",
        "Date,Visitor/Neutral,PTS,Home/Neutral,PTS\nSat Jan 6 2024,Brill,1,Ashford,2",
        "Date,Home,xG,Score,xG.1,Away\n2024-01-06,Ashford,1.2,2–1,0.4,Brill",
        "Datum;Heim;Gast;Ergebnis\n6. Januar 2024;Ashford;Brill;2:1 (0:0)",
        f"date,home,away,result\n{MATCH},2 - 1 aet",
        f"{HEADER},result\n{MATCH},2.0,1.0,H",
        '[{"date": "2024-01-06", "team1": "Ashford", "team2": "Brill", "score": {"ft": [2.0, 1]}}]',
    ],
)
def test_layouts(read, text):
    matches = read(text).matches
    assert matches.schema == SCHEMA
    row = matches.select(pl.col(HEADER.split(",")).cast(pl.String)).row(0)
    assert ",".join(row) == f"{MATCH},2,1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\n{MATCH},-1,0", "a.csv, row 2: home_score '-1' is negative"),
        (f"date,home,away,score\n{MATCH},2--1", "row 2: score '2--1' is negative"),
        (f"{HEADER}\n{MATCH},1,", "row 2: away_score is blank, though"),
        (f"{HEADER}\n,Ashford,Brill,1,0", "row 2: date is blank"),
        (f"{HEADER}\n2024-01-06,Brill,BRILL,1,0", "row 2: Brill plays itself"),
        (f"date,home,away,score\n{MATCH},02-Jan", "turned into a date by a spreadsheet"),
        (f"date,home,away,GoalsH,GoalsA\n{MATCH},1,0", "'GoalsH' may hold scores.*--column"),
        (f"date,home,away,home_score,them\n{MATCH},1,0", "--column away_score=HEADER"),
        (f"date,home,away\n{MATCH}", "a.csv has no scores"),
        (HEADER, "a.csv has no matches"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_rows_odds_come_from_one_bookmaker(read):
    results = read(
        f"{HEADER},B365H,B365D,B365A,PSH,PSD,PSA,PSCH,PSCD,PSCA\n"
        "2024-01-06,A,B,1,0,2,3,4,2.5,3.5,4.5,1.5,4,7\n"
        "2024-01-13,A,C,1,0,2,0,4,2.5,3.5,4.5,,,\n"
    )
    assert results.matches.select("odds_home", "odds_source", "close_away").rows() == [
        (2, "B365H/D/A", 7),
        (2.5, "PSH/D/A", None),
    ]
    assert "1 row with odds of 0" in results.decisions[0]


@pytest.mark.parametrize("long_shot", ["-1250;+1000", "-1,250;1,000", "-1.250;1.000", "2/25;10/1"])
def test_american_and_fractional_odds(read, long_shot):
    text = "date;home;away;score;location;home_moneyline;away_moneyline\n"
    text += "2024-01-06;A;B;7-3;Neutral;-200;150\n2024-01-13;B;A;7-3;Home;100;-125\n"
    matches = read(f"{text}2024-01-20;A;C;7-3;Home;{long_shot}").matches
    assert matches["odds_home"].to_list() == pytest.approx([1.5, 2, 1.08])
    assert matches["odds_away"].to_list() == pytest.approx([2.5, 1.8, 11])
    assert matches["odds_draw"].count() == 0
    assert matches["neutral"].to_list() == [True, False, False]


def test_matches_that_were_not_finished(read):
    results = read(
        "date,home,away,score,status\n2024-01-06,A,B,1-0,\n2024-01-06,C,D,P-P,\n"
        "2024-01-06,E,F,2-0,Abandoned\n2024-01-06,G,H,,cancelled\n2024-01-13,B,A,v,\n"
    )
    assert results.matches.select("home", "home_score", "postponed").rows() == [
        ("A", 1, False),
        ("C", None, True),
        ("E", None, True),
        ("B", None, False),
    ]
    for word in ("postponed", "abandoned", "cancelled"):
        assert any(f"1 row {word}" in decision for decision in results.decisions)


def test_an_openfootball_league_is_its_file_stem_and_its_years_are_corrected(tmp_path):
    rows = season("2019-10-05", clubs(12))
    matches = [
        {
            "round": f"Matchday {number // 6 + 1}",
            "date": str(row["date"].replace(year=2019) if number >= 120 else row["date"]),
            "team1": row["home"],
            "team2": row["away"],
            "score": {"ft": [row["home_score"], row["away_score"]]},
        }
        for number, row in enumerate(rows[:-6])
    ]
    (tmp_path / "en.1.json").write_text(json.dumps({"name": "Any title", "matches": matches}))
    results = read_results(tmp_path)
    assert results.matches["date"].to_list() == [row["date"] for row in rows[:-6]]
    assert set(results.matches["league"]) == {"en.1"}
    assert "6 rows dated a year out of order" in results.decisions[0]


def test_the_halves_of_two_seasons_keep_their_years(read):
    old, new = season("2023-10-07", clubs(12)), season("2024-08-10", clubs(12)[::-1])
    rows = [row | {"round": n // 6 + 1} for n, row in enumerate(old)][84:]
    rows += [row | {"round": n // 6 + 1} for n, row in enumerate(new)][:84]
    assert read(rows).matches["date"].to_list() == [row["date"] for row in rows]


def test_last_weeks_forecasts_in_the_folder_are_not_fixtures(read, tmp_path):
    (tmp_path / "out.csv").write_text("date,home,away,p_home\n2030-01-05,Brill,Deal,0.4\n")
    assert read(season("2024-01-06")).matches.equals(read_results(tmp_path).matches)


VALID = (
    b"Div,Date,round,Home,Away,HG,AG,HS,B365H,B365D,B365A,status,neutral,season\n"
    b"E0,13/01/24,1,Ash FC,Brill,2,1,9,2.1,3,4,,0,2023-24\n"
    b"E0,20/01/24,2,Brill,Ash,0,0,,-120,200,300,awarded,1,\n"
    b",27/01/24,3,Deal,Ash,,,,,,,postponed,,\n"
)
PIECES = [
    b"",
    b",",
    b"\n",
    b'"',
    b"-",
    b"\0",
    b"\xff",
    b"9" * 30,
    b"\r",
    b".",
    b"inf",
    b"\x1f",
    VALID,
]


def read_or_refuse(content):
    try:
        matches = read_results(io.BytesIO(content), io.BytesIO(VALID), quiet=True).matches
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert matches.schema == SCHEMA
        assert (
            not matches.select("date", "league", "season", "home").null_count().sum_horizontal()[0]
        )
        assert matches["home_score"].is_null().equals(matches["away_score"].is_null())


@settings(max_examples=150)
@given(
    st.sampled_from([b"", b"PAR1", b"PK\3\4", b"\x1f\x8b", b"[{", b"\xff\xfe", VALID]), st.binary()
)
def test_any_bytes_give_a_table_or_a_clear_error(start, rest):
    read_or_refuse(start + rest)


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.integers(0, len(VALID)), st.integers(0, 9), st.sampled_from(PIECES)),
        max_size=3,
    )
)
def test_any_damage_gives_a_table_or_a_clear_error(edits):
    content = VALID
    for place, length, piece in edits:
        content = content[:place] + piece + content[place + length :]
    read_or_refuse(content)


def test_a_column_with_no_header_is_named_by_its_number(read):
    columns = {"home_score": "#3", "away_score": "#4"}
    matches = read("Date,Home,,,Away\n2024-01-06,A,2,1,B\n", columns=columns).matches
    assert matches.select("home_score", "away_score").row(0) == (2, 1)


def test_a_moneyline_with_nought_for_the_draw_has_no_draw_price(read):
    results = read(f"{HEADER},odds_home,odds_draw,odds_away\n2024-01-06,A,B,1,0,1.5,0,2.5\n")
    assert results.matches.select("odds_home", "odds_draw").rows() == [(1.5, None)]
