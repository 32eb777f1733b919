import json

import numpy as np
import polars as pl
import pytest

import formbook as fb
from formbook.matches.engine.registry import MODELS
from formbook.matches.models.goals.settings import DEFAULTS
from scripts.fit_goals_defaults import fit_defaults
from tests import invented
from tests.invented import TOWNS

CHANCES = ["p_home", "p_draw", "p_away"]
RESULTS = invented.read(invented.league(6))


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return fb.fit(
        invented.read(invented.suited(request.param, invented.league(6)).drop("^.*_starter$")),
        request.param,
    )


def test_ratings_find_the_planted_order(model):
    ratings = model.ratings()
    planted = [invented.strength(team) for team in ratings["team"]]
    assert np.corrcoef(ratings["rating"], planted)[0, 1] > 0.7
    assert ratings.columns[:4] == ["league", "team", "rating", "matches"]


def test_the_best_loss_of_each_generation_is_kept(model):
    losses = model.parameters.fit.loss_per_generation
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < losses[0]


def test_neutral_ground_is_symmetric(model):
    one, other = (model.forecast(*pair, neutral=True) for pair in (("Ash", "Ivy"), ("Ivy", "Ash")))
    assert (one.p_home, one.p_draw) == pytest.approx((other.p_away, other.p_draw), abs=1e-12)
    assert one.p_away < one.p_home < model.forecast("Ash", "Ivy").p_home


def test_a_misspelt_team_is_an_error_with_a_suggestion(model):
    with pytest.raises(fb.InputError, match="Did you mean 'Juniper'"):
        model.forecast("Ash", "Junipr")
    with pytest.raises(fb.InputError, match="cannot play itself"):
        model.forecast("Ash", "ash")


def test_history_ends_at_each_teams_count_of_matches(model):
    last = model.history().group_by("team").last()
    both = model.ratings().join(last, on="team")
    assert both["matches"].equals(both["matches_right"], check_dtypes=False)
    assert np.allclose(both["rating"], both["rating_right"])


def test_a_saved_model_forecasts_the_same(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["version"] == 2
    assert fb.load_model(tmp_path / "model.json", model.results).replayed.equals(model.replayed)


@pytest.mark.parametrize("name", ["goals", "elo"])
def test_one_seed_fixes_the_fit_whatever_the_threads(name):
    sample = fb.sample()
    one, two, other = (
        fb.fit(sample, name, seed=seed, jobs=jobs).parameters
        for seed, jobs in ((3, 1), (3, 2), (4, 2))
    )
    assert one == two
    assert name == "goals" or one.parameters != other.parameters  # its head start has no seed


@pytest.mark.parametrize("name", ["goals", "elo", "classic-elo"])
@pytest.mark.parametrize("matches", [1, 6, 18])
def test_the_first_rounds_give_sensible_chances_even_without_a_draw(name, matches):
    rows = invented.season(TOWNS[:12], 2010).head(matches).with_columns(home_score=2, away_score=1)
    forecast = fb.fit(invented.read(rows), name).forecast(rows["away"][0], rows["home"][0])
    chances = [forecast.p_home, forecast.p_draw, forecast.p_away]
    assert sum(chances) == pytest.approx(1)
    assert min(chances) > 0.08


def test_a_high_scoring_sport_gets_points_and_a_draw_band_to_fit():
    rows = invented.league(goals=25).drop("^odds_.*$")
    some = fb.fit(invented.read(rows))
    assert some.name == "points"
    assert 0.01 < some.forecast("Ash", "Birch").p_draw < 0.1
    decided = rows.with_columns(
        pl.col("home_score") + (pl.col("home_score") == pl.col("away_score"))
    )
    assert fb.fit(invented.read(decided)).forecast("Ash", "Birch").p_draw == 0
    with pytest.raises(fb.InputError, match="Use the model points"):
        fb.fit(some.results, "goals")


def test_the_season_reset_can_be_fixed():
    assert fb.fit(RESULTS, "elo", season_reset=0.8).parameters.parameters["season_reset"] == 0.8
    with pytest.raises(fb.InputError, match="Elo"):
        fb.fit(RESULTS, "goals", season_reset=0.8)


def test_signals_that_are_left_out_play_no_part():
    frame = invented.league()
    bare = fb.fit(invented.read(frame.select(frame.columns[:7])))
    restricted = fb.fit(invented.read(frame), signals="goals")
    assert restricted.replayed.select(CHANCES).equals(bare.replayed.select(CHANCES))


@pytest.mark.parametrize("signal", ["shots", "odds", "xg"])
def test_each_signal_helps_even_where_a_third_of_matches_lack_it(signal):
    frame = invented.league(3, goals=1.2).with_columns(
        home_xg=pl.col("home_shots") / 9, away_xg=pl.col("away_shots") / 9
    )
    known = pl.when(pl.int_range(pl.len()) % 3 > 0)
    results = invented.read(frame.with_columns(known.then(name) for name in frame.columns[7:]))

    def error(signals):
        rows = fb.fit(results, signals=signals).replayed
        gap = [
            invented.strength(h) - invented.strength(a)
            for h, a in rows.select("home", "away").rows()
        ]
        return np.std(np.log(rows["home_rate"] / rows["away_rate"]).to_numpy() - gap)

    assert error(signal) < 0.95 * error("goals")


def test_a_remembered_fit_is_used_until_a_result_changes(cache):
    first = fb.fit(RESULTS, "elo", remember=True)
    (file,) = (cache / "fits").iterdir()
    file.write_text(file.read_text().replace('"seed":1', '"seed":99'))
    assert fb.fit(RESULTS, "elo", remember=True).parameters.fit.seed == 99
    file.write_text("damaged")
    assert fb.fit(RESULTS, "elo", remember=True).parameters == first.parameters
    corrected = invented.league(6).with_columns(
        pl.col("home_score") + (pl.int_range(pl.len()) == 9)
    )
    fb.fit(invented.read(corrected), "elo", remember=True)
    assert len(list((cache / "fits").iterdir())) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a usable model"),
        ('{"model": "elo", "parameters": {"K": 2', "not a usable model"),
        ('{"version": 3, "anything": []}', "format version 3"),
        ('{"model": "elo", "parameters": {"K": 20}}', "lacks alpha"),
        ('{"model": "elo", "parameters": {"alpah": 1}}', "Did you mean 'alpha'"),
        ('{"model": "goals", "parameters": {"form_days": -1}}', "form_days must be from"),
        ('{"model": "goals", "parameters": {"level": NaN}}', "level must be a number"),
        ('{"model": "chess", "parameters": {}}', "No model is called"),
    ],
)
def test_a_bad_model_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(fb.InputError, match=rf"bad\.json.*{cause}"):
        fb.load_model(tmp_path / "bad.json", RESULTS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_model_file_saved_by_notepad_loads(tmp_path, encoding):
    (tmp_path / "m.json").write_text('{"model": "goals", "parameters": {"level": 0.5}}', encoding)
    assert fb.load_model(tmp_path / "m.json", RESULTS).parameters.of(None)["level"] == 0.5


def test_the_shipped_defaults_are_what_the_sample_gives():
    # Other processors round differently, and the search then ends a little elsewhere.
    fitted = fit_defaults()
    for name in ("level", "advantage", "start_sd", "summer_keep"):
        assert fitted[name] == pytest.approx(DEFAULTS[name], rel=0.15)


@pytest.mark.parametrize(("matches", "winner"), [(6, 1), (30, 3)])
def test_a_short_run_of_a_sport_without_draws_gets_none(matches, winner):
    home_won = pl.int_range(pl.len()) % 2
    rows = invented.league().head(matches)
    rows = rows.with_columns(home_score=winner * home_won, away_score=winner * (1 - home_won))
    assert fb.fit(invented.read(rows)).forecast("Ash", "Birch").p_draw == 0


def test_a_model_of_another_sport_is_refused():
    basketball = invented.read(invented.league(goals=90))
    for results, name in ((RESULTS, "elo"), (invented.league(goals=20), "points")):
        with pytest.raises(fb.InputError, match="another sport"):
            fb.fit(results, fb.fit(basketball, name))


def test_a_league_that_a_written_model_misnames_is_pointed_out(tmp_path, caplog):
    content = {"model": "goals", "parameters": {}, "leagues": {"Woods": {"level": 1}}}
    (tmp_path / "m.json").write_text(json.dumps(content))
    fb.load_model(tmp_path / "m.json", RESULTS)
    assert "not in the data: Woods" in caplog.text


def test_odds_that_no_bookmaker_would_give_are_set_aside():
    results = invented.read(
        invented.league(1).with_columns(odds_home=1.01, odds_draw=1.01, odds_away=1.01)
    )
    assert results.matches["odds_home"].count() == 0
    assert any("132 rows" in sentence for sentence in results.decisions)


def test_the_head_start_ends_where_a_long_evolution_does(real_data):
    # CMA-ES alone reaches 7076.68 on these matches, in 366 generations.
    results = fb.read_results(real_data / "other-sports" / "internationals.csv", quiet=True)
    losses = fb.fit(results, as_of="2021-07-01").parameters.fit.loss_per_generation
    assert losses[-1] == pytest.approx(7076.68, abs=0.5)
