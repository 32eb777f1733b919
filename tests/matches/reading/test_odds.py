import pytest

HEADER = "date,home,away,home_score,away_score"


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


def test_a_moneyline_with_nought_for_the_draw_has_no_draw_price(read):
    results = read(f"{HEADER},odds_home,odds_draw,odds_away\n2024-01-06,A,B,1,0,1.5,0,2.5\n")
    assert results.matches.select("odds_home", "odds_draw").rows() == [(1.5, None)]


def test_pinnacle_comes_last_once_its_prices_are_out_of_date(read):
    results = read(
        f"{HEADER},PSCH,PSCD,PSCA,AvgCH,AvgCD,AvgCA\n2025-07-22,A,B,1,0,2,3,4,2.5,3,3\n"
        "2025-07-23,C,D,1,0,2,3,4,2.5,3,3\n2025-07-24,E,F,1,0,2,3,4,,,\n"
    )
    assert results.matches["close_home"].to_list() == [2, 2.5, 2]


def test_a_handicap_goes_with_its_own_odds(read):
    results = read(
        f"{HEADER},AHh,B365AHH,B365AHA,AHCh,PCAHH,PCAHA\n"
        "2024-01-06,A,B,1,0,-1,2,1.75,-1.25,1.75,2\n2024-01-13,C,D,1,0,0.5,2,1.75,0.75,,\n"
    )
    assert results.matches.select("spread", "odds_spread_home").rows() == [(1.25, 1.75), (-0.5, 2)]


LINES = "total_line", "odds_over", "spread", "odds_spread_home"
BEFORE_AND_AT_THE_CLOSE = (
    f"{HEADER},P>2.5,P<2.5,PC>2.5,PC<2.5,AHh,B365AHH,B365AHA,AHCh,PCAHH,PCAHA\n"
    "2024-01-06,A,B,1,0,2,1.75,1.5,2.5,-1,2,1.75,-1.25,1.75,2\n"
    "2024-01-13,B,A,1,0,2,1.75,1.5,2.5,-1,2,1.75,-1.25,1.75,2\n"
    "2024-01-13,C,D,1,0,,,1.5,2.5,,,,-1.25,1.75,2\n"
    '2024-01-13,E,F,1,0,2,1.75,,,0.5,2,1.75,"0.5,1",1.75,2\n'
)


@pytest.mark.parametrize("fixtures", [None, "date,home,away\n2024-01-13,B,A\n"])
def test_under_as_of_a_fixture_has_its_lines_from_before_the_close(read, fixtures):
    whole = read(BEFORE_AND_AT_THE_CLOSE, fixtures=fixtures)
    for then in (
        whole.as_of("2024-01-13"),
        read(BEFORE_AND_AT_THE_CLOSE, fixtures=fixtures, as_of="2024-01-13"),
    ):
        assert then.matches.select(LINES).rows() == [
            (2.5, 1.5, 1.25, 1.75),
            (2.5, 2, 1, 2),
            (None, None, None, None),
            (2.5, 2, -0.5, 2),
        ]


@pytest.mark.parametrize(
    ("headers", "known"),
    [("spread,total_line", (3, 44)), ("closing spread,total score close", (None, None))],
)
def test_a_line_is_a_closing_one_if_its_header_says_so(read, headers, known):
    text = f"{HEADER},{headers}\n2024-01-06,A,B,21,7,6,40\n2024-01-13,B,A,7,3,3,44\n"
    matches = read(text, as_of="2024-01-13").matches
    assert matches.select("spread", "total_line").rows() == [(6, 40), known]


def test_the_lines_of_a_fixture_list_replace_closing_and_early_ones(read):
    listed = "date,home,away,spread\n2024-01-13,B,A,0.25\n"
    results = read(BEFORE_AND_AT_THE_CLOSE, fixtures=listed, as_of="2024-01-13")
    assert results.listed.select(LINES).rows() == [(2.5, 2, 0.25, None)]


@pytest.mark.parametrize("written", ["-3.5", "-3,5", "-3½", "-3 ½", "(3.5)", "3.5-", "-3.5E+00"])
def test_a_line_is_read_as_people_write_it(read, written):
    text = f'{HEADER},spread\n2024-01-06,A,B,21,7,"{written}"\n2024-01-13,B,A,7,3,PK\n'
    assert read(text).matches["spread"].to_list() == [-3.5, 0]


def test_files_read_in_several_batches_give_the_same_matches_and_lines(read, monkeypatch):
    files = [BEFORE_AND_AT_THE_CLOSE, f"{HEADER},spread\n2024-01-07,A,C,0,1,0.5\n"]
    together = read(*files)
    monkeypatch.setattr("formbook.matches.reading.cells.rows._BATCH_BYTES", 1)
    apart = read(*files)
    assert apart.matches.equals(together.matches)
    assert apart.early_lines.equals(together.early_lines)
    assert apart.matches["spread"].to_list() == [1.25, 0.5, 1.25, 1.25, -0.5]
