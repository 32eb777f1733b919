import json
import shlex
import subprocess
import sys

import pytest

from tests.schedules import respelt, save, season, unplayed


def test_inspect_says_that_it_uses_the_sample(cli):
    run = cli("inspect", "--format", "csv")
    assert run.out.startswith("league,season,played,unplayed,teams,")
    assert (len(run.out.splitlines()), "built-in sample" in run.err) == (21, True)


def test_inspect_shows_decisions_and_warnings(cli, tmp_path):
    first = season("2020-08-01")
    rows = (
        unplayed(first[:1])
        + first[1:]
        + respelt(season("2021-08-07"), Deal="Deal FC", Brill="Real Brill")
    )
    path = save(tmp_path / "results.csv", rows)
    shown, beside_json = cli("inspect", path).out, cli("inspect", path, "--format", "json").err
    for words in ("Deal FC is also Deal", "stale", "1 unplayed row", "Brill and Real Brill"):
        assert words in shown
        assert words in beside_json


def test_names_stay_text(cli, tmp_path):
    path = save(
        tmp_path / "results.csv",
        season("2020-08-01", league="=1+1") + season("2022-08-01", league="[red]"),
    )
    assert "\n'=1+1," in cli("inspect", path, "--format", "csv").out
    assert "\n[red] " in cli("inspect", path).out


def test_options_for_odd_files(cli, tmp_path):
    (path := tmp_path / "odd.csv").write_text("Date,Hosts,Away,Score\n01/02/2024,A,B,1-0\n")
    run = cli("inspect", path)
    assert (run.code, run.err.count("\n"), "--column home=HEADER" in run.err) == (2, 1, True)
    assert "--date-order" in cli("inspect", path, "--column", "home=Hosts").err
    assert "2024-01-02" in cli("inspect", path, "--column", "home=Hosts", "--date-order", "mdy").out
    assert "NAME=HEADER" in cli("inspect", path, "--column", "Hosts").err


def test_the_output_never_replaces_an_input(cli, tmp_path):
    before = save(tmp_path / "results.csv", season("2020-08-01")).read_bytes()
    assert cli("inspect", tmp_path, "--out", tmp_path / "results.csv").code == 2
    assert (tmp_path / "results.csv").read_bytes() == before


def test_text_is_not_written_under_the_name_of_a_workbook(cli, tmp_path):
    (book := tmp_path / "notes.xlsx").write_bytes(b"PK")
    run = cli("inspect", "--out", book)
    assert (run.code, ".csv" in run.err, book.read_bytes()) == (2, True, b"PK")


def test_a_closed_pipe_is_quiet_and_reading_needs_no_heavy_library(tmp_path):
    path = save(tmp_path / "results.csv", season("2020-08-01"))
    command = [sys.executable, "-X", "importtime", "-m", "formbook", "inspect", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        lines = child.stderr.read().decode().splitlines()
    assert all(line.startswith("import time:") for line in lines)
    assert not {line.split()[-1] for line in lines} & {"numba", "pandas"}


def openfootball(start):
    matches = [
        {
            "date": str(row["date"]),
            "team1": row["home"],
            "team2": row["away"],
            "score": {"ft": [1, 0]},
        }
        for row in season(start)
    ]
    return json.dumps({"name": "League", "matches": matches}).encode()


@pytest.fixture
def served(mirror):
    mirror.files["2015-16/es.1.json"] = openfootball("2015-08-01")
    mirror.files["2016-17/es.1.json"] = openfootball("2016-08-06")
    mirror.files["master/results.csv"] = b"date,home_team,away_team,home_score,away_score,neutral\n"
    mirror.files["master/results.csv"] += b"2020-01-01,Peru,Chile,1,0,FALSE\n"
    return mirror


def test_fetch_prints_the_command_that_reads_what_it_got(cli, served):
    served.faults["2015-16/es.1.json"] = [429, "redirect"]
    served.faults["2016-17/es.1.json"] = ["cut"]
    run = cli("fetch", "Spain", "internationals", "--mirror", served.url)
    program, command, *folders = shlex.split(run.out)
    assert (program, command) == ("formbook", "forecast")
    rows = json.loads(cli("inspect", *folders, "--format", "json").out)
    assert sorted(row["played"] for row in rows) == [1, 30, 30]


@pytest.mark.parametrize("fault", [429, 500, "cut", "cut-unmarked", b"<html>"])
def test_a_failed_fetch_leaves_the_last_files(cli, served, tmp_path, fault):
    command = ("fetch", "internationals", "--mirror", served.url, "--out", tmp_path / "data")
    assert cli(*command).code == 0
    before = served.files["master/results.csv"]
    served.files["master/results.csv"] += b"2021-01-01,Chile,Peru,2,2,FALSE\n"
    served.faults["master/results.csv"] = [fault] * 9
    assert cli(*command).code == 2
    assert (tmp_path / "data/internationals/internationals.csv").read_bytes() == before


def test_fetching_again_updates_a_file_unless_the_user_changed_it(cli, served, tmp_path):
    command = ("fetch", "internationals", "--mirror", served.url, "--out", tmp_path / "data")
    path = tmp_path / "data/internationals/internationals.csv"
    cli(*command)
    served.files["master/results.csv"] += b"2021-01-01,Chile,Peru,2,2,FALSE\n"
    cli(*command)
    assert path.read_bytes() == served.files["master/results.csv"]

    path.write_bytes(theirs := path.read_bytes() + b"2022-01-01,Peru,Chile,,,TRUE\n")
    assert "Kept your own" in cli(*command).err
    assert path.read_bytes() == theirs
    assert path.with_suffix(".csv.new").read_bytes() == served.files["master/results.csv"]
    rows = json.loads(cli("inspect", path.parent, "--format", "json").out)
    assert sum(row["played"] + row["unplayed"] for row in rows) == 3


def test_fetch_refuses_what_it_cannot_get(cli, served):
    assert "Did you mean 'england'" in cli("fetch", "englnd", "--mirror", served.url).err
    assert not served.log
    assert "no files for italy" in cli("fetch", "italy", "--mirror", served.url).err
