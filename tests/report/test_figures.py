import math

import numpy as np
import pytest
from plotly.graph_objects import Figure

import formbook as fb
from formbook import draft, report
from formbook.matches.engine.parameters import Parameters
from formbook.selection import Settings

LEAGUE = "Serie A"
GIVEN = {
    "alpha": 0.3,
    "beta1": 0.005,
    "kappa1": -0.6,
    "kappa2": 0.5,
    "K": 20,
    "beta2": 5,
    "beta3": 0.2,
}


@pytest.fixture(scope="module")
def elo():
    own = {LEAGUE: {"K": 30.0}}
    given = {name: float(value) for name, value in GIVEN.items()}
    return fb.Model(Parameters(model="elo", parameters=given, leagues=own), fb.sample())


def at(trace, x):
    return trace.y[list(trace.x).index(x)]


def test_outcome_probabilities_follow_the_ordered_logit(elo):
    home, draw, away = report.outcome_probabilities(elo).data
    assert at(home, 100) == pytest.approx(1 / (1 + math.exp(0.5 - 0.8)))
    assert at(away, 100) == pytest.approx(1 / (1 + math.exp(0.6 + 0.8)))
    assert np.sum([home.y, draw.y, away.y], axis=0) == pytest.approx(1)


def test_the_legend_of_elo_gives_its_scale():
    model = fb.fit(fb.sample(), "elo", remember=True)
    home = report.outcome_probabilities(model).data[0]
    level, ahead = (at(home, lead) / (1 - at(home, lead)) for lead in (0, 120))
    assert "120 points more double" in model.legend
    assert ahead / level == pytest.approx(2, abs=0.01)


def test_the_multipliers_are_those_of_the_post(elo):
    evolved, by_hand = report.margin_multiplier(elo).data
    assert at(evolved, 3) == pytest.approx(1 + 5 * (1 - math.exp(-0.6)))
    assert (at(by_hand, 1), at(by_hand, 3)) == pytest.approx((1, math.log2(5.1)))


def test_the_rating_change_uses_the_leagues_own_step(elo):
    average, favourite, outsider, drawn = report.rating_change(elo, "serie a").data
    step = 30 * (1 + 5 * (1 - math.exp(-0.4)))
    assert (at(favourite, 2), at(favourite, -2)) == pytest.approx((0.15 * step, -0.85 * step))
    assert at(outsider, 2) == pytest.approx(0.85 * step)
    assert (at(average, 0), at(drawn, 0)) == pytest.approx((30 * -0.085, 0))


def test_the_loss_falls_to_about_the_rps_of_a_match(model, elo):
    losses = report.loss_per_generation(fb.fit(fb.sample(), "elo", remember=True)).data[0].y
    assert list(losses) == sorted(losses, reverse=True)
    assert 0.18 < losses[-1] < losses[0] < 0.24
    with pytest.raises(fb.InputError, match="not fitted"):
        report.loss_per_generation(elo)
    with pytest.raises(fb.InputError, match="not goals"):
        report.rating_change(model)


def test_league_figures_hold_the_tables_numbers(model):
    forecasts, odds = model.forecasts(), fb.simulate(model, LEAGUE, runs=500)
    draws = report.forecast_bars(forecasts, LEAGUE).data[1]
    assert list(draws.x) == forecasts.filter(league=LEAGUE)["p_draw"].to_list()
    title, drop = report.season_odds(odds).data
    assert (sum(title.x), sum(drop.x)) == pytest.approx((1, -3))
    heat = report.finishing_positions(odds).data[0]
    assert (list(heat.y), [row[1] for row in heat.z]) == (
        odds["team"].to_list(),
        odds["p_2"].to_list(),
    )


def test_rating_history_ends_at_the_rating_and_breaks_over_an_absence(model):
    chelsea, burnley = report.rating_history(model, teams=["chelsea", "Burnley"]).data
    latest = model.history().filter(team="Chelsea")["rating"][-1]
    assert chelsea.y[-1] == pytest.approx(latest, abs=1e-3)
    assert (chelsea.y.count(None), burnley.y.count(None)) == (0, 1)
    shown = [line.visible for line in report.rating_history(model, LEAGUE).data]
    assert shown == [True] * 4 + ["legendonly"] * 16
    with pytest.raises(fb.InputError, match="Name one of"):
        report.rating_history(model)


def test_backtest_figures_show_a_lead_as_positive(invented):
    record = fb.backtest(invented(), "elo")
    dots = report.track_record(record).data[0]
    theirs, ours = record.summary().filter(baseline="base rates").sort("model")["rps"]
    assert dots.y == ("Base rates", "Bookmaker")
    assert dots.x[0] == pytest.approx(theirs - ours)
    assert min(*dots.error_x.array, *dots.error_x.arrayminus) > 0
    own = report.calibration(record).data[0]
    assert np.dot(own.y, own.customdata) == pytest.approx(len(record.matches))


def test_a_name_is_not_read_as_plotlys_markup(invented):
    figure = report.rating_history(fb.fit(invented(seasons=2), "elo"), teams=["</script><b>"])
    assert isinstance(figure, Figure)
    assert figure.data[0].name == "&lt;/script&gt;&lt;b&gt;"


def test_draft_figures_hold_the_tables_numbers():
    tables = draft.read_tables()
    cards = draft.cards(tables)
    best = cards.board["probability"].sort(descending=True)[:5].to_list()
    assert list(report.draft_board(cards.board, top=5).data[0].x) == best

    card = cards.of(cards.board["player_id"][0])
    assert report.player_reasons(card).data[0].x == pytest.approx(
        list(100 * card.reasons["effect"])
    )
    percentiles = list(
        100 * card.measures.sort("theme", maintain_order=True)["percentile"].drop_nulls()
    )
    assert report.player_percentiles(card).data[0].x == pytest.approx(percentiles)
    with pytest.raises(fb.InputError, match="one player"):
        report.player_reasons(cards)

    use = draft.feature_use(tables, method=draft.Evolve(settings=Settings(worlds=4)))
    assert list(report.feature_use(use, "te").data[0].x) == list(
        use.filter(position="TE")["share"][:12]
    )

    record = draft.backtest(tables, 2020, 2022)
    order = report.draft_track_record(record).data[1]
    assert (
        at(order, "WR")
        == record.summary().filter(position="WR", method="draft order")["auc"].item()
    )
    bands = report.draft_calibration(record).data[0]
    assert np.dot(bands.y, bands.customdata) == pytest.approx(record.forecasts["hit"].sum())
