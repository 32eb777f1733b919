import subprocess
import sys

import polars as pl
import pytest

from tests.schedules import clubs, respelt, save, season, unplayed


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


def test_inspect_shows_what_it_could_read_and_then_the_faults(cli, tmp_path):
    rows = season("2020-08-01")
    path = save(tmp_path / "results.csv", [*rows, rows[0] | {"date": "soon"}])
    run = cli("inspect", path)
    assert (run.code, "30 results" in run.out, "row 32" in run.err) == (2, True, True)
    assert cli("inspect", path, "--skip-bad-rows").code == 0


@pytest.mark.parametrize("command", ["forecast", "ratings", "simulate", "report"])
def test_commands_tell_of_stale_data_and_skipped_fixtures(cli, tmp_path, command):
    rows = season("2020-08-01")
    path = save(tmp_path / "results.csv", [*unplayed(rows[:1]), *rows[1:24], *unplayed(rows[24:])])
    out = tmp_path / ("page.html" if command == "report" else "out.csv")
    said = cli(command, path, "--model", "elo", "--out", out).err
    for words in ("may be stale", "left out of the coming round: 1 unplayed row"):
        assert words in said
        assert command != "report" or words in out.read_text("utf-8")


def test_the_page_tells_of_invented_dates_and_hindsight_without_the_folder(cli, tmp_path):
    rows, model, page = season("2020-08-01"), tmp_path / "model.json", tmp_path / "page.html"
    cli("fit", save(tmp_path / "all.csv", rows), "--model", "elo", "--out", model)
    fixtures = save(tmp_path / "next.csv", [{"home": "Brill", "away": "Deal"}])
    early = save(tmp_path / "early.csv", rows[:24])
    cli("report", early, "--fixtures", fixtures, "--model", model, "--out", page)
    text = page.read_text("utf-8")
    assert "hindsight" in text
    assert "taken as played on 2020-09-23 (at next.csv, row 2" in text


def test_a_league_whose_results_have_stopped_is_named(cli, tmp_path):
    one, other = season("2020-08-01", league="One"), season("2020-08-01", clubs(6), league="Two")
    path = save(tmp_path / "results.csv", [*one, *other[:12], *unplayed(other[12:])])
    said = cli("ratings", path, "--model", "elo", "--as-of", "2020-09-25").err
    assert "since their latest result: Two to 2020-08-22." in said


def test_a_short_season_is_over_once_its_playoffs_have_begun(cli, tmp_path):
    rows = season("2020-08-01")
    marked = [row | {"Play Off Game?": "Y"} for row in rows[-2:]]
    run = cli("simulate", save(tmp_path / "results.csv", rows[:21] + marked), "--format", "csv")
    assert set(pl.read_csv(run.out.encode())["played"]) == {7}
