import io
import json
import os
import subprocess
import sys
from importlib.metadata import version

import polars as pl
import pytest

from tests import invented

FORECAST = ["date", "league", "home", "away", "p_home", "p_draw", "p_away"]


@pytest.fixture
def results(tmp_path):
    invented.league().write_csv(tmp_path / "results.csv")
    return tmp_path / "results.csv"


def frame(run):
    assert run.code == 0, run.err
    return pl.read_csv(io.StringIO(run.out))


def test_with_no_data_the_sample_is_forecast_and_named(cli):
    run = cli("forecast")
    assert "built-in sample" in run.err
    assert run.out.startswith("Model: goals")
    assert "Bournemouth" in run.out


def test_forecast_lists_the_coming_round_beside_the_market(cli, results):
    rows = frame(cli("forecast", results, "--as-of", "2013-10-01", "--format", "csv"))
    assert rows.columns[:7] == FORECAST
    assert len(rows) == 6
    assert rows["market_home"].is_between(0, 1).all()
    assert "Market" in cli("forecast", results, "--as-of", "2013-10-01").out
    rest = frame(
        cli("forecast", results, "--as-of", "2013-10-01", "--all-fixtures", "--format", "csv")
    )
    assert len(rest) == 84


def test_without_fixtures_it_says_how_to_give_some(cli, results):
    run = cli("forecast", results, "--format", "json")
    assert (run.code, json.loads(run.out)) == (0, [])
    assert "--fixtures" in run.err


def test_a_list_of_fixtures_can_be_on_neutral_ground(cli, results, tmp_path):
    (tmp_path / "next.csv").write_text("date,home,away\n2014-01-20,Ash,Ivy\n2014-01-20,Fir,Elder\n")
    command = ["forecast", results, "--fixtures", tmp_path / "next.csv", "--format", "csv"]
    at_home, neutral = frame(cli(*command)), frame(cli(*command, "--neutral"))
    assert at_home["home"].to_list() == ["Ash", "Fir"]
    assert (at_home["p_home"] > neutral["p_home"]).all()


def test_one_match_shows_its_markets(cli, results):
    run = cli("forecast", results, "--match", "ash", "IVY")
    assert "Likeliest scores" in run.out
    assert "Asian handicap" in run.out
    wrong = cli("forecast", results, "--match", "Ash", "Hazle")
    assert (wrong.code, wrong.out) == (2, "")
    assert "Did you mean 'Hazel'" in wrong.err


def test_fit_then_rate_and_backtest(cli, results, tmp_path):
    model, forecasts = tmp_path / "model.json", tmp_path / "f.csv"
    assert cli("fit", results, "--model", "elo", "--as-of", "2013-07-01", "--out", model).code == 0
    ratings = frame(cli("ratings", results, "--model", model, "--format", "csv"))
    assert ratings.columns == ["league", "team", "rating", "matches"]
    assert len(frame(cli("ratings", results, "--history", "--format", "csv"))) == 2 * 4 * 132

    run = cli("backtest", results, "--model", model, "--model", "goals", "--forecasts", forecasts)
    assert "Against base rates: 132 matches" in run.out
    assert "No edge." in run.out
    written = pl.read_csv(forecasts)
    assert written.columns[:10] == [*FORECAST, "model", "home_score", "away_score"]
    assert len(written) == 2 * 132


def test_a_backtest_as_csv_holds_every_breakdown(cli, results):
    rows = frame(cli("backtest", results, "--from", "2012-07-01", "--format", "csv"))
    assert set(rows.select("league", "season").rows()) == {
        ("all", "all"),
        ("Wood", "all"),
        ("all", "2012-13"),
        ("all", "2013-14"),
    }


@pytest.mark.parametrize(
    "command", [["fit", "--out"], ["ratings", "--out"], ["backtest", "--forecasts"]]
)
def test_an_output_never_replaces_the_results(cli, results, command):
    before = results.read_bytes()
    assert cli(command[0], results, command[1], results).code == 2
    assert results.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "glicko"], "No model is called"),
        (["--model", "missing.json"], "cannot read the model"),
        (["--signals", "goals,weather"], "No signal is called"),
        (["--as-of", "1990-01-01"], "no played match"),
        (["--as-of", "soon"], "not a date"),
    ],
)
def test_bad_options_get_one_clear_line(cli, results, options, cause):
    run = cli("ratings", results, *options)
    assert run.code == 2
    assert cause in run.err


def test_help_loads_no_heavy_library():
    code = "import sys, formbook.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "numpy", "polars", "sklearn", "plotly"} & set(loaded)


def test_redirected_output_is_utf8_whatever_the_code_page():
    command = [sys.executable, "-m", "formbook", "inspect"]
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "Österreichische" in printed.decode()


def test_the_version_is_that_of_the_installed_package(cli):
    run = cli("--version")
    assert (run.code, run.out) == (0, f"formbook {version('formbook')}\n")
