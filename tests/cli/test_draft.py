import json
import re
import subprocess
import sys

import polars as pl
import pytest

from formbook import draft
from formbook.tables.database import write_database

BOARD = ["draft_year", "position", "rank", "player_id", "name", "method", "probability"]


@pytest.fixture(scope="module")
def tables():
    return draft.read_tables()


@pytest.fixture
def folder(tables, tmp_path):
    for name, frame in tables.frames().items():
        frame.write_csv(tmp_path / f"{name}.csv")
    return tmp_path


def test_the_board_is_the_librarys(cli, tables, folder):
    run = cli("draft", "board", folder, "--year", 2020, "--position", "RB", "--format", "csv")
    board = pl.read_csv(run.out.encode())
    assert (run.code, board.columns[:7]) == (0, BOARD)
    assert board.drop("simulated").equals(draft.board(tables, 2020, "RB"))


@pytest.mark.parametrize(
    ("command", "shows"),
    [
        (["board"], "Rank  Tier  Player"),
        (["board", "--year", 2020, "--after-draft"], "By numbers"),
        (["board", "--method", "evolve", "--worlds", 3], "Votes"),
        (["backtest", "--from", 2021], "draft order"),
        (["player", "simulated-1399"], "The closest past prospects"),
        (
            [
                "study",
                "--learner",
                "naive-bayes",
                "--worlds",
                2,
                "--position",
                "QB",
                "--label",
                "starter",
            ],
            "in training",
        ),
    ],
)
def test_every_output_says_that_the_players_are_simulated(cli, command, shows):
    run = cli("draft", *command)
    assert run.out.startswith("These players are simulated.")
    assert shows in run.out
    rows = json.loads(cli("draft", *command, "--format", "json").out)
    assert {row["simulated"] for row in rows} == {True}


def test_label_options_reach_the_board(cli, tables):
    options = ["--label", "elite", "--window", 2, "--threshold", 0.4, "--train-from", 2010]
    board = pl.read_csv(cli("draft", "board", *options, "--format", "csv").out.encode())
    expected = draft.board(tables, label=draft.Label("elite", 2, 0.4), train_from=2010)
    assert board["probability"].equals(expected["probability"])
    assert board["probability"].mean() > 0.3


def test_backtest_writes_its_forecasts_but_never_over_an_input(cli, folder):
    run = cli("draft", "backtest", folder, "--from", 2021, "--forecasts", folder / "f.csv")
    forecasts = pl.read_csv(folder / "f.csv")
    assert (run.code, forecasts.columns[:7], len(forecasts)) == (0, BOARD, 100)
    before = (folder / "prospects.csv").read_bytes()
    run = cli("draft", "backtest", folder, "--forecasts", folder / "prospects.csv")
    assert (run.code, (folder / "prospects.csv").read_bytes()) == (2, before)


def test_column_names_a_header(cli, tables, folder):
    clean = cli("draft", "board", folder).out
    tables.prospects.rename({"forty": "Dash"}).write_csv(folder / "prospects.csv")
    assert cli("draft", "board", folder, "--column", "forty=Dash").out == clean


def test_a_database_gives_the_same_board(cli, tables, folder, database):
    write_database(database, tables.frames())
    assert cli("draft", "board", database).out == cli("draft", "board", folder).out


def test_a_database_file_is_an_input_too(cli, tables, tmp_path):
    write_database(f"sqlite:///{tmp_path}/nfl.db", tables.frames())
    run = cli("draft", "board", f"sqlite:///{tmp_path}/nfl.db", "--out", tmp_path / "nfl.db")
    assert "is an input" in run.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["board", "--worlds", 5], "only with --method evolve"),
        (["board", "--method", "evolve", "--learner", "svm"], "learner is one of"),
        (["board", "--column", "forty"], "NAME=HEADER"),
        (["study", "--learner", "svm"], "learner is one of"),
        (["player", "Nobody Atall"], "No prospect is called"),
        (["compare", ".", "Abe", "Bo"], "name first"),
        (["player", "simulated-0060"], "training begins with 1999"),
        (["player", "sqlite://me:hunter2@/nfl.db"], "name first"),
    ],
)
def test_a_mistake_exits_with_one_line(cli, command, message):
    run = cli("draft", *command)
    assert (run.code, run.out) == (2, "")
    assert message in run.err.splitlines()[-1]
    assert "hunter2" not in run.err


def test_a_scheduler_gives_the_same_board(cli):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    command = ["draft", "board", "--position", "WR", "--method", "evolve", "--worlds", 4]
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        remote = cli(*command, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert remote.out == cli(*command).out


def test_the_default_board_waits_for_no_slow_import():
    code = (
        "import sys; from formbook import draft; draft.board(None);"
        "print({'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"


def test_cards_give_each_players_rank_on_his_own_board(cli, tables):
    back = draft.board(tables, 2020, "RB").row(6, named=True)
    end = draft.board(tables, 2024, "TE").row(2, named=True)
    card = cli("draft", "player", back["name"]).out
    assert f"Number 7 at RB in the class of 2020, in tier {back['tier']}." in card
    both = cli("draft", "compare", end["name"], back["name"]).out
    assert re.search(r"Rank +TE3 in the class of 2024 +RB7 in the class of 2020\n", both)
    assert "are shrunk" in card
    assert "are shrunk" in both


def test_a_rank_on_a_watch_list_is_not_called_one_in_the_class(cli, tables, tmp_path):
    two = draft.board(tables, position="WR")[[4, 9]].select("name")
    two.write_csv(tmp_path / "watch.csv")
    card = cli("draft", "player", two["name"][1], "--class", tmp_path / "watch.csv").out
    assert "Number 2 at WR on the watch list for 2026" in card
