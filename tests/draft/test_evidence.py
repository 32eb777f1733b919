"""No false stars: what is unknown of a player is not read as good news, or as bad."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from formbook import draft
from formbook.draft import Label
from formbook.draft.features.leaks import DRAFT_ORDER, HINDSIGHT
from formbook.draft.labels import outcomes
from formbook.draft.training import before_draft

YEAR = pl.col("draft_year")


def features_of(*seasons):
    """Of a receiver of 2020, from rows of `season,school,conference,class,division`."""
    prospects = pl.DataFrame({"player_id": "a", "name": "A", "position": "WR", "draft_year": 2020})
    header = "player_id,receiving_yards,team_passing_yards,season,school,conference,class,division"
    rows = [f"a,{300 * n},3000,{row}" for n, row in enumerate(seasons, 1)]
    college = pl.read_csv("\n".join([header, *rows]).encode())
    tables = draft.read_tables({"prospects": prospects, "college_seasons": college})
    return draft.feature_table(tables).row(0, named=True)


@pytest.mark.parametrize(
    ("seasons", "early"),
    [
        (["2017,Elm,SEC,,", "2018,Elm,SEC,,", "2019,Elm,SEC,,"], 1),
        (["2017,Elm,SEC,,", "2018,Elm,SEC,,", "2019,Elm,SEC,RS-JR,"], 0),
        (["2017,Elm,SEC,4,", "2018,Elm,SEC,4,", "2019,Elm,SEC,3,"], 1),  # stale earlier rosters
        (["2018,Fenn,MAC,,", "2019,Elm,SEC,Junior,"], 1),
        (["2017,Fenn,MAC,,", "2018,Fenn,MAC,,", "2019,Elm,SEC,,"], None),
        (["2017,Ink,MVFC,,", "2018,Ink,,,", "2019,Ink,,,"], None),
        (["2017,Ash,ACC,,", "2018,Ash,ACC,,", "2019,Elm,SEC,,"], 0.5),
        (["2018,Fenn,MAC,,", "2019,Fenn,MAC,,"], None),
    ],
)
def test_only_an_unbroken_record_or_a_class_year_shows_an_early_entry(seasons, early):
    assert features_of(*seasons)["early_entry"] == early


@pytest.mark.parametrize("small", ["2018,Ink,Big Sky,,", "2018,Ink,,,FCS", "2018,Ink,,,ii"])
def test_yards_below_the_top_division_do_not_count(small):
    assert features_of(small, "2019,Elm,SEC,,")["career_receiving_yards"] == 600


def test_shares_and_the_breakout_year():
    his = features_of("2017,Elm,SEC,,", "2018,Elm,SEC,,", "2019,Elm,SEC,,")
    assert (his["last_share"], his["best_share"], his["breakout_year"]) == (0.3, 0.3, 2)


@pytest.mark.parametrize("method", ["ridge", "logistic"])
def test_bare_names_are_low_and_flagged_and_move_nobody(simulated, method):
    before = draft.board(simulated, method=method)
    names = pl.DataFrame({"player_id": [f"new{n}" for n in range(600 if method == "ridge" else 9)]})
    names = names.with_columns(
        name="player_id", position=pl.lit("WR"), school=pl.lit(before["school"][0]), draft_year=2026
    )
    prospects = pl.concat([simulated.prospects, names], how="diagonal_relaxed")
    after = draft.board(simulated.frames() | {"prospects": prospects}, method=method)
    new = after.join(names, on="player_id", how="semi")
    assert set(new["evidence"]) == {"none"}
    assert new["probability"].max() < 0.05
    old = after.join(names, on="player_id", how="anti")
    assert_frame_equal(old.drop("rank"), before.drop("rank"))


@pytest.mark.parametrize("everyone", [True, False])
def test_a_missing_last_season_is_no_bad_season(simulated, edited, caplog, everyone):
    whole = draft.board(simulated)
    best = whole.sort("probability")["player_id"][-1]
    gone = (pl.col("season") == 2025) & (everyone | (pl.col("player_id") == best))
    tables = edited(simulated, college_seasons=simulated.college_seasons.remove(gone))
    both = draft.board(tables).join(whole, on="player_id")
    him = both.filter(player_id=best).row(0, named=True)
    assert "season of 2025 is missing" in caplog.text
    assert (him["evidence"], him["tier"]) == ("thin", 1)
    assert (both["evidence"] == "thin").sum() == (len(both) if everyone else 1)
    assert both["probability"].mean() == pytest.approx(whole["probability"].mean(), abs=0.025)
    assert "estimated" in " ".join(draft.player(tables, best).missing["what"])


@pytest.mark.parametrize("source", ["simulated", "real"])
def test_a_column_that_tells_the_future_is_caught_whatever_its_blanks(request, edited, source):
    tables = request.getfixturevalue(source)
    value, rookie = (outcomes(tables, Label(window=n))["value"] for n in (4, 1))
    pick = pl.col("pick").fill_null(300)
    prospects = tables.prospects.with_columns(
        zeros=value.fill_null(0),
        minus=-value.fill_null(0),
        filler=value.replace(0, None).fill_null(999),
        star=(value > value.quantile(0.95)).fill_null(False),
        rookie=rookie.fill_null(0),
        capital=1000 / pick,
        true_rank=pl.when(YEAR <= 2021).then(pick.log() + (pl.col("player_id").hash(1) % 100) / 30),
    )
    left_out = before_draft(edited(tables, prospects=prospects), 2015, Label()).left_out
    expected = dict.fromkeys(["zeros", "minus", "filler", "star", "rookie"], HINDSIGHT)
    assert {k: left_out[k] for k in left_out.keys() - {"age", "wonderlic"}} == expected | {
        "capital": DRAFT_ORDER
    }


def test_a_real_rank_that_ends_in_2021_is_used(real, real_data, edited):
    scores = draft.with_sheets(real, real_data / "scouting/espn.csv").scouts
    ranks = scores.filter("scouted").select("player_id", espn=-pl.col("score"))
    tables = edited(real, prospects=real.prospects.join(ranks, on="player_id", how="left"))
    assert draft.feature_use(tables, 2020, "WR", method="ridge")["feature"][0] == "espn"
    assert_frame_equal(draft.board(tables, 2026), draft.board(real, 2026))


def test_the_real_false_stars_are_gone(real):
    board = draft.board(real, 2026).rows_by_key("name", named=True, unique=True)
    assert board["Bryce Lance"]["evidence"] == "thin"
    assert board["Bryce Lance"]["probability"] < 0.35
    early = draft.feature_table(real).filter(pl.col("player_id").str.contains("aguilar|ce-lance"))
    assert early["early_entry"].to_list() == [None, None]


def test_simulated_players_stay_marked_in_a_database(cli, simulated, tmp_path):
    url = f"sqlite:///{tmp_path}/nfl.db"
    draft.export(simulated, url)
    assert cli("draft", "board", url).out.startswith("These players are simulated.")


@pytest.mark.parametrize(
    ("seasons", "transferred", "early"),
    [
        (["2017,,,,", "2018,Elm,SEC,,", "2019,Elm,SEC,,"], None, 0.5),
        (["2018,,,,", "2019,Elm,SEC,,"], None, None),
        (["2017,Elm,SEC,,", "2018,,,,", "2019,Elm,SEC,,"], 0, 1),
        (["2017,,,,", "2018,Ash,ACC,,", "2019,Elm,SEC,,"], 1, None),
    ],
)
def test_a_blank_school_is_not_taken_for_the_next(seasons, transferred, early):
    his = features_of(*seasons)
    assert (his["transferred"], his["early_entry"]) == (transferred, early)


def test_a_row_with_no_school_lends_its_conference_to_none():
    assert features_of("2018,,SEC,,", "2019,Fenn,,,")["major_conference"] is None
    assert (
        features_of("2017,,,,", "2018,Ink,MVFC,,", "2019,Elm,SEC,,")["career_receiving_yards"]
        == 900
    )


def test_a_last_season_with_no_school_was_at_his_own(simulated, edited):
    school = pl.when(pl.col("season") < 2025).then("school")
    tables = edited(simulated, college_seasons=simulated.college_seasons.with_columns(school))
    assert_frame_equal(draft.board(tables), draft.board(simulated))


def test_the_numbers_contradict_the_draft_only_on_the_best_evidence_there_is(simulated, edited):
    best = draft.board(simulated, 2020, "WR")["player_id"][0]
    late = pl.when(player_id=best).then(250).otherwise("pick").alias("pick")

    def evidence_and_went(lacking):
        college = simulated.college_seasons.remove(lacking, season=2019)
        tables = edited(
            simulated, prospects=simulated.prospects.with_columns(late), college_seasons=college
        )
        board = draft.board(tables, 2020, "WR", after_draft=True)
        return board.filter(player_id=best)["evidence", "went"].row(0)

    assert evidence_and_went(pl.lit(False)) == ("full", "later")
    assert evidence_and_went(pl.col("player_id") == best) == ("thin", None)
    assert evidence_and_went(pl.lit(True)) == ("thin", "later")
