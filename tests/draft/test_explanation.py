import polars as pl
import pytest
from polars.testing import assert_frame_equal

from formbook import draft
from formbook.messages import InputError

YEAR = pl.col("draft_year")


@pytest.fixture(scope="module")
def cards(simulated):
    return draft.cards(simulated, 2020)


def test_a_class_has_the_default_board_and_only_finished_comparables(simulated, cards):
    assert_frame_equal(cards.board, draft.board(simulated, 2020))
    assert set(cards.comparables["player_id"].value_counts()["count"]) == {5}
    assert set(cards.comparables["player_id"]) == set(cards.board["player_id"])
    assert cards.comparables["draft_year"].max() <= 2016


def test_percentiles_count_the_slower_past_players(simulated, cards):
    who = cards.board.filter(position="RB").join(cards.measures, on="player_id")
    forty = who.filter(feature="forty").row(0, named=True)
    past = simulated.prospects.filter(YEAR < 2020, position="RB")["forty"]
    expected = (past > forty["value"]).mean() + (past == forty["value"]).mean() / 2
    assert forty["percentile"] == pytest.approx(expected)


def test_a_reason_is_what_his_chance_owes_to_its_theme(simulated, edited, cards):
    reason = cards.reasons.filter(theme="agility").sort("effect").row(-1, named=True)
    who = reason["player_id"]
    skipped = pl.when(pl.col("player_id") != who).then(pl.col("cone", "shuttle"))
    tables = edited(simulated, prospects=simulated.prospects.with_columns(skipped))
    without = draft.player(tables, who)
    fall = cards.of(who).board["probability"].item() - without.board["probability"].item()
    assert fall == pytest.approx(reason["effect"])
    assert fall > 0
    assert {"three-cone drill", "20-yard shuttle"} <= set(without.missing["what"])


def test_a_copy_of_a_past_player_is_closest_to_him(simulated, edited):
    model = simulated.prospects.filter(YEAR == 2015, position="WR").drop_nulls("forty").head(1)
    his = pl.col("player_id") == model["player_id"].item()
    copy = pl.lit("copy").alias("player_id")
    seasons = simulated.college_seasons.filter(his).with_columns(copy, pl.col("season") + 11)
    tables = edited(
        simulated,
        prospects=simulated.prospects.vstack(model.with_columns(copy, YEAR + 11, pick=None)),
        college_seasons=simulated.college_seasons.vstack(seasons),
    )
    assert draft.player(tables, "copy").comparables["comparable_id"][0] == model["player_id"].item()
    with pytest.raises(InputError, match=r"2 prospects are called .* copy \(WR, 2026\)"):
        draft.player(tables, model["name"].item())
    assert draft.player(tables, model["name"].item().upper(), 2026).board["player_id"][0] == "copy"


def test_a_misspelt_name_gets_a_suggestion(simulated):
    name = simulated.prospects["name"][-1]
    with pytest.raises(InputError, match=f"Did you mean '{name}'"):
        draft.player(simulated, name[:-1])


def test_values_read_as_in_the_field(real):
    text = dict(draft.player(real, "Jordyn Tyson").measures["feature", "text"].rows())
    assert (text["height"], text["hand_size"], text["arm_length"]) == ("6-2", "9.125", "30.25")
    assert "transferred" not in text  # his first season, at Colorado, names no school
