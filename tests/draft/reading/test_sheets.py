import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.special import expit, logit

from formbook import draft
from formbook.messages import InputError

YEAR = pl.col("draft_year")


@pytest.fixture(scope="module")
def sheet(simulated):
    """Grades that know roughly where each player will be picked, on a scale that drifts."""
    noise = np.random.default_rng(1).normal(0, 0.6, len(simulated.prospects))
    grade = (10 - pl.col("pick").fill_null(300).log() + noise) * (YEAR - 1990)
    return simulated.prospects.select(Year=YEAR, Player="name", Pos="position", Grade=grade)


@pytest.fixture(scope="module")
def college(simulated):
    """The simulated tables, with some college players who are not prospects."""
    everyone = pl.read_csv(
        b"""athlete_id,name,position,season,school,conference,receptions,receiving_yards
1,Michael Quill,WR,2025,Ohio State,Big Ten,90,1400
1,Michael Quill,WR,2024,Ohio State,Big Ten,60,900
1,Michael Quill,WR,2026,Ohio State,Big Ten,1,1
2,Sam Twin,WR,2025,Elm,MAC,50,700
3,Sam Twin,WR,2025,Fenn,MAC,20,200"""
    )
    return draft.read_tables(simulated.frames() | {"college_players": everyone})


def test_scouts_improve_the_record_and_are_scored_alone(simulated, sheet):
    plain, scouted = (draft.backtest(simulated, 2019, scouting=it) for it in (None, sheet))
    scores = scouted.summary().filter(position="all").rows_by_key("method", named=True, unique=True)
    assert scores["ridge"]["auc"] > plain.summary().filter(position="all")["auc"][0] + 0.01
    assert 0.7 < scores["scouts alone"]["auc"] < scores["draft order"]["auc"]


def test_later_sheets_outcome_columns_and_scales_change_nothing(simulated, sheet):
    board = draft.board(simulated, 2018, scouting=sheet)
    then = sheet.filter(pl.col("Year") <= 2018).with_columns(pl.col("Grade") ** 2)
    ranks = then.select("Year", "Player", "Pos", Rank=(-pl.col("Grade")).rank().over("Year"))
    noisy = then.with_columns(pick=1, overall=pl.int_range(pl.len()), draft_grade=3, round=2)
    for other in (ranks, noisy):
        assert_frame_equal(draft.board(simulated.until(2018, 2017), scouting=other), board)


def test_a_sheet_for_this_year_alone_has_a_stated_weight(simulated, caplog):
    plain = draft.board(simulated, position="WR")
    last, rest = plain["name"][-1], plain["name"][:-1].to_list()
    given, surname = last.split()
    names = [f"{surname} Jr., {given}", *rest, "Nobody Atall", *(f"Lineman {n}" for n in range(6))]
    sheet = pl.DataFrame({"Name": names, "Rank": range(1, 26)})
    board = draft.board(simulated, scouting=sheet)
    assert "scouts count for 70%" in caplog.text
    assert "Nobody Atall (2026)" in caplog.text
    him = board.filter(name=last).row(0, named=True)
    assert (him["scouts_rank"], him["numbers_rank"], him["numbers_say"]) == (1, 18, "lower")
    assert him["probability"] > 5 * plain["probability"][-1]
    unranked = board.filter(position="QB").select(plain.columns)
    assert_frame_equal(unranked, draft.board(simulated, position="QB"))
    with pytest.raises(InputError, match="Use the default method"):
        draft.board(simulated, scouting=sheet, method="logistic")


def test_a_short_list_only_reorders_its_own_players(simulated, caplog):
    plain = draft.board(simulated, position="WR")
    weakest = plain.tail(5)
    sheet = weakest.select("name", rank=pl.int_range(5, 0, -1))
    cards = draft.cards(simulated, position="WR", scouting=sheet)
    assert "only reorders them among themselves" in caplog.text
    assert_frame_equal(cards.board.head(13), plain.head(13))
    after = weakest.select("name").join(cards.board, on="name", maintain_order="left")
    old, new = (logit(it["probability"].to_numpy()) for it in (weakest, after))
    assert new == pytest.approx(0.3 * old + 0.7 * old[::-1], abs=0.03)
    reason = cards.of(weakest["player_id"][-1]).reasons.filter(theme="short list")
    assert reason["text"].item() == "WR1 of the 5 listed"
    assert reason["effect"].item() == pytest.approx(expit(new[-1]) - expit(old[-1]))
    passer = draft.board(simulated, position="QB").head(1).select("name", rank=pl.lit(6, pl.Int64))
    mixed = draft.board(simulated, position="WR", scouting=sheet.vstack(passer))
    assert_frame_equal(mixed, cards.board)
    agreeing = sheet.with_columns(rank=6 - pl.col("rank"))
    assert_frame_equal(draft.board(simulated, position="WR", scouting=agreeing), plain)
    with pytest.raises(InputError, match="must be a big board"):
        draft.board(simulated, scouting=sheet, method="logistic")


@pytest.mark.parametrize(("first", "is_board"), [(1, True), (150, False)])
def test_a_long_sheet_of_late_ranks_is_not_the_top_of_the_class(simulated, first, is_board):
    names = simulated.prospects.filter(draft_year=2026).sample(30, seed=1)
    tables = draft.with_sheets(simulated, names.select("name", rank=first + pl.int_range(30)))
    assert (tables.scouts is not None, tables.short_lists is None) == (is_board, is_board)


def test_ranks_that_begin_again_are_shares_of_their_position(simulated):
    sheet = draft.board(simulated).select("player_id", "name", "position", "rank")
    scores = draft.with_sheets(simulated, sheet).scouts.join(sheet, on="player_id")
    score = {(at, rank): x for at, rank, x in scores["position", "rank", "score"].rows()}
    assert score["WR", 14] > score["QB", 5] > score["WR", 17]


def test_a_sheet_that_cannot_be_right_is_refused(simulated, sheet):
    picks = simulated.prospects.select("draft_year", "name", rank="pick")
    for wrong, message in [
        (picks, "that of the draft itself"),
        (sheet.rename({"Grade": "Rank"}), "least productive players first"),
        (sheet.drop("Grade"), "needs a column of numbers"),
        (sheet.filter(Year=2001).drop("Year"), "ranks none of the prospects"),
    ]:
        with pytest.raises(InputError, match=message):
            draft.with_sheets(simulated, wrong)


def test_a_combine_sheet_is_read_as_it_comes(simulated, tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "Rk,Player,Pos,AV,School,College,Ht,Wt,40yd,Drafted (tm/rnd/yr)\n"
        "1,Ugo Vale\\Vale00,TE,31,Mercia,College Stats,6-5,251,4.7,Eyam / 3rd / 71st pick / 2019\n"
        "2,Wim Yarr*,RB,0,Mercia,,5-9,201,,\n"
        "3,Big Zed,OT,9,Mercia,,6-7,330,5.3,\n"
    )
    tables = draft.with_sheets(simulated, class_=tmp_path / "sheet.csv")
    board = draft.board(tables, after_draft=True)
    assert board.select("draft_year", "name", "pick", "evidence").rows() == [
        (2019, "Wim Yarr", None, "thin"),
        (2019, "Ugo Vale", 71, "thin"),
    ]
    assert tables.own_columns == []
    assert tables.prospects.filter(name="Ugo Vale")["height"].item() == 77


def test_a_watch_list_finds_earlier_seasons_and_never_guesses(college, caplog):
    known = draft.board(college).row(0, named=True)
    names = ["Mike Quill Jr.", "Sam Twin", known["name"]]
    sheet = pl.DataFrame({"Player": names, "School": ["Ohio St.", None, None], "Class": "JR"})
    tables = draft.with_sheets(college, class_=sheet)
    assert "Not ranked, as their position is not known: Sam Twin" in caplog.text
    seasons = tables.college_seasons.filter(pl.col("player_id").str.starts_with("mike"))
    assert seasons["receiving_yards"].to_list() == [900, 1400]
    board = draft.board(tables)
    assert "assume an invitation" in caplog.text
    assert board.select("name", "evidence").rows() == [(known["name"], "full"), (names[0], "full")]
    assert board["probability"][0] == known["probability"]
    assert draft.player(tables, "michael quill").board["name"].item() == names[0]


def test_a_watch_list_teaches_later_classes_nothing(college):
    listed = draft.with_sheets(
        college, class_=pl.DataFrame({"name": "Ugo Vale", "pos": "WR", "year": 2015, "forty": 4.2})
    )
    assert_frame_equal(draft.board(listed, 2022), draft.board(college, 2022))


def test_a_sheet_is_never_written_over(cli, tmp_path):
    (sheet := tmp_path / "list.csv").write_text("name,pos\nUgo Vale,WR\n")
    assert "is an input" in cli("draft", "board", "--class", sheet, "--out", sheet).err


def test_the_standard_benchmark_with_scouts(real, real_data):
    record = draft.backtest(real, 2011, 2022, scouting=real_data / "scouting")
    scores = dict(record.summary().filter(position="QB/RB/WR")["method", "auc"].rows())
    assert scores["ridge"] >= 0.86 > scores["scouts alone"]
