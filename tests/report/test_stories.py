"""Seasons that are over, settled or in stages, on the page and as figures."""

import re
from datetime import date, timedelta
from itertools import combinations, permutations, product
from types import SimpleNamespace

import polars as pl
import pytest

import formbook as fb
from formbook import report
from formbook.matches.engine.parameters import Parameters
from formbook.messages import no_progress
from formbook.report.across_leagues import rankings
from formbook.report.bracket_layout import columns_of
from formbook.report.league_view import League, leagues_of
from formbook.report.stories import stories

HEADER = ["date", "league", "home", "away", "home_score", "away_score"]
CUP = {
    "groups": {"A": ["Ash", "Beech", "Cedar", "Elm"], "B": ["Fir", "Larch", "Oak", "Pine"]},
    "meetings": 1,
    "stages": [{"name": "Semi-final", "ties": [["1A", "2B"], ["1B", "2A"]]}, {"name": "Final"}],
}
TREES = [*CUP["groups"]["A"], *CUP["groups"]["B"]]


def matches(league, pairs, year, played=None, month=8):
    """The team that is earlier in the alphabet wins 2-0."""
    rows = [
        (date(year, month, 10) + timedelta(days=2 * i), league, home, away)
        + ((2 * (home < away), 2 * (home > away)) if played is None or i < played else (None, None))
        for i, (home, away) in enumerate(pairs)
    ]
    return pl.DataFrame(rows, HEADER, orient="row").cast(dict.fromkeys(HEADER[4:], pl.Int64))


def elo(*parts):
    given = {"alpha": 0.3, "beta1": 0.005, "kappa1": -0.6, "kappa2": 0.5, "K": 20.0}
    given |= {"beta2": 1.0, "beta3": 0.2}
    return fb.Model(Parameters(model="elo", parameters=given), fb.read_results(pl.concat(parts)))


def told(model, rules=None, runs=1000):
    options = {"deductions": None, "seed": 1, "jobs": 1, "progress": no_progress}
    return stories(model, model, runs=runs, rules=rules, **options)


def shown_leagues(model, rules=None):
    return leagues_of(model, model.history(), told(model, rules))


def cup(played):
    groups = zip(*(combinations(own, 2) for own in CUP["groups"].values()), strict=True)
    pairs = [*(pair for both in groups for pair in both), ("Ash", "Larch"), ("Fir", "Beech")]
    past = matches("Woods", [*permutations(TREES, 2)], 2019)
    return elo(past, matches("Tree Cup", pairs[: 14 if played >= 12 else 12], 2020, played))


def test_a_play_off_that_the_data_lacks_stays_open(tmp_path):
    rows = matches("Woods", [*permutations(TREES[:4], 2)], 2019)
    is_level = pl.min_horizontal("home", "away") == "Cedar"
    model = elo(
        rows.with_columns(**{it: pl.when(is_level).then(1).otherwise(it) for it in HEADER[4:]})
    )
    rules = {"relegated": 1, "playoffs": [3]}
    (league,) = shown_leagues(model, rules)
    shown = [league.chance(team, "p_relegation") for team in league.teams]
    assert shown[:2] == ["–", "–"]
    assert all("45%" < it < "55%" for it in shown[2:])
    report.write_report(model.results, tmp_path / "page.html", model, rules=rules)
    assert "Left to a play-off or lots" in (tmp_path / "page.html").read_text("utf-8")


def test_a_finished_season_keeps_its_own_form_ratings_and_clubs():
    upper, lower = TREES[:4], TREES[4:]
    first = [
        matches(name, [*permutations(own, 2)], 2019) for name, own in (("E0", upper), ("E1", lower))
    ]
    model = elo(*first, matches("E0", [*permutations([*upper[:3], "Fir"], 2)], 2020, 11))
    leagues = {it.name: it for it in shown_leagues(model)}
    assert list(leagues) == ["England: Premier League", "England: Championship"]
    champions = leagues["England: Championship"].teams[0]
    then = model.history().filter(team="Fir", league="E1")["rating"][-1]
    assert (champions["team"], champions["form"], champions["rating"]) == ("Fir", "WWWWW", then)
    assert {team["team"] for team in leagues["England: Championship"].best} == set(lower)
    assert leagues["England: Championship"].chance(champions, "p_title") == "✓"
    assert max(leagues.values(), key=lambda it: it.interest).key == "E0"
    assert [set(it.teams["league"]) for it in rankings(model)] == [{"E0", "E1"}]


def test_a_table_with_no_result_yet_has_no_form_from_other_seasons():
    pairs = [*permutations(TREES[:4], 2)]
    (league,) = shown_leagues(elo(matches("Woods", pairs, 2019), matches("Woods", pairs, 2020, 0)))
    assert league.story.outlook.season.startswith("2020")
    assert [team["form"] for team in league.teams] == [None] * 4


def test_the_odds_over_the_season_keep_a_leader_who_was_never_in_doubt():
    chances = {"Ash": 0.99, "Beech": 0.5, "Cedar": 0.4, "Elm": 0.1}
    rows = [(team, date(2020, month, 1), p) for month in (1, 2) for team, p in chances.items()]
    history = pl.DataFrame(rows, ["team", "date", "p_relegation"], orient="row")
    outlook = SimpleNamespace(history=history, races=("p_relegation",))
    assert [line.name for line in report.odds_history(outlook, top=2).data] == ["Ash", "Beech"]


def test_leagues_that_nothing_connects_are_not_ranked_together(model):
    assert [it.teams["league"].n_unique() for it in rankings(model)] == [1] * 5
    (dots,) = report.ranking(model, "serie a", top=3).data
    assert list(dots.y) == model.ratings().filter(league="Serie A")["team"][:3].to_list()


def test_a_round_is_certain_only_for_those_who_have_reached_it():
    model = cup(13)
    (league,) = (
        it for it in shown_leagues(model, {"leagues": {"Tree Cup": CUP}}) if it.key == "Tree Cup"
    )
    shown = {it["team"]: [league.chance(it, race) for race in league.races] for it in league.teams}
    assert league.races == ["p_semi_final", "p_final", "p_title"]
    assert (shown["Larch"], shown["Elm"]) == (["✓", "–", "–"], ["–", "–", "–"])
    assert [[it[-1] for it in shown[team]] for team in ("Ash", "Fir")] == [
        ["✓", "✓", "%"],
        ["✓", "%", "%"],
    ]
    semi_finals, (final,) = league.bracket
    assert [league.scores(tie) for tie in semi_finals] == [["2", "0"], ["", ""]]
    assert [set(side.chances) for side in final.sides] == [{"Ash"}, {"Fir", "Beech"}]


def test_a_round_that_is_still_to_be_drawn_is_one_box():
    sides = [("Ash", "Beech"), ("Fir", "Oak")] * 2
    rows = [
        ("Semi-final", i // 2 + 1, i % 2 + 1, None, team, 0.5)
        for i, own in enumerate(sides)
        for team in own
    ]
    bracket = pl.DataFrame(rows, ["stage", "tie", "side", "place", "team", "p"], orient="row")
    outlook = SimpleNamespace(bracket=bracket, table_is_open=False)
    ((undrawn,),) = columns_of(outlook)
    assert undrawn.sides[0].chances == dict.fromkeys(["Ash", "Beech", "Fir", "Oak"], 1)


def test_a_tournaments_page_has_its_groups_and_bracket(visit, tmp_path):
    model = cup(8)
    rules = {"leagues": {"Tree Cup": CUP}}
    report.write_report(model.results, tmp_path / "cup.html", model, runs=1000, rules=rules)
    tab = visit(tmp_path / "cup.html", width=375)
    assert tab.locator(".groups:visible .group").all_inner_texts() == ["Group A", "Group B"]
    assert tab.locator(".groups:visible tbody th").all_inner_texts()[:2] == ["Ash", "Beech"]
    assert tab.locator(".tie:visible").count() == 3
    assert tab.locator("section:visible .main th").first.inner_text() == "Team"  # and no place
    assert tab.evaluate("document.documentElement.scrollWidth") == 375


def test_stage_figures_hold_the_outlooks_numbers():
    (outlook,) = fb.outlooks(cup(8), "Tree Cup", runs=1000, rules={"leagues": {"Tree Cup": CUP}})
    heat = report.round_chances(outlook).data[0]
    assert heat.x == ("Semi-final", "Final", "Title")
    assert [sum(column) for column in zip(*heat.z, strict=True)] == pytest.approx([4, 2, 1])
    through, first = report.group_chances(outlook).data
    assert (sum(through.x[:4]), sum(first.x[:4])) == pytest.approx((2, 1))
    assert sum(report.playoff_picture(outlook).data[1].x) == pytest.approx(1)
    boxes = report.bracket(outlook).layout.annotations
    assert ([box.x for box in boxes], boxes[0].text[:3]) == ([0, 0, 1], "Ash")
    for figure in (report.odds_history, report.movers, report.match_importance):
        with pytest.raises(fb.InputError, match="Give"):
            figure(outlook)


def test_the_bracket_figure_has_no_team_twice_in_a_round():
    (outlook,) = fb.outlooks(cup(2), "Tree Cup", runs=1000, rules={"leagues": {"Tree Cup": CUP}})
    *semi_finals, final = (
        [line.split()[0] for line in box.text.split("<br>")]
        for box in report.bracket(outlook).layout.annotations
    )
    assert (len({*semi_finals[0], *semi_finals[1]}), len(set(final))) == (4, 2)


def test_figures_of_a_finished_season_do_not_doubt_its_champions():
    model = elo(matches("Woods", permutations(TREES[:4], 2), 2019))
    (outlook,) = fb.outlooks(model, runs=100, rules={"relegated": 0})
    (title,) = report.season_odds(outlook.odds).data
    assert title.text == ("100%", "", "", "")
    assert report.round_chances(outlook).data[0].text[0][0] == "100"


def test_figures_say_100_percent_only_of_what_is_settled():
    pairs = sorted(permutations(TREES[:5], 2), key=lambda pair: sorted(pair))
    model = elo(matches("Woods", pairs, 2019, len(pairs) - 2))
    (outlook,) = fb.outlooks(model, runs=1, rules={"relegated": 1})  # all happens in every run
    title, drop = report.season_odds(outlook).data
    assert (max(title.text), max(drop.text)) == ("100%", ">99%")
    assert max(report.season_odds(outlook.odds).data[0].text) == ">99%"


def test_a_play_off_place_that_comes_by_losing_is_called_second_best():
    rows = [("Ash", "Elm", "Ash", 0.2, 0.8), ("Fir", "Oak", "Oak", 0.1, 0.6)]
    stakes = pl.DataFrame(rows, ["home", "away", "team", "p_if_home", "p_if_away"], orient="row")
    outlook = SimpleNamespace(
        importance=stakes.with_columns(race=pl.lit("playoffs"), importance=1),
        races=("p_promoted", "p_playoffs"),
        title="table",
        table_is_open=True,
    )
    league = League("E1", "E1", 1, None, [], pl.DataFrame(), SimpleNamespace(outlook=outlook))
    assert [it["is_second_best"] for it in league.key_matches] == [True, False]


def test_a_group_yet_to_play_is_in_the_order_of_its_chances():
    leagues = shown_leagues(cup(0), {"leagues": {"Tree Cup": CUP}})
    groups = next(it.groups for it in leagues if it.key == "Tree Cup")
    chances = [[team["p_1"] for team in teams] for teams in groups.values()]
    assert [len(it) for it in chances] == [4, 4]
    assert chances == [sorted(it, reverse=True) for it in chances]


@pytest.mark.parametrize(
    ("hosted", "key", "marks"), [(1, "First named wins", "at home"), (3, "Home win", "Neutral")]
)
def test_only_the_rarer_kind_of_ground_is_marked(tmp_path, hosted, key, marks):
    past = matches("Friendly", permutations(TREES, 2), 2019).with_columns(neutral=False)
    coming = matches("Friendly", [*zip(TREES[:4], TREES[4:], strict=True)], 2020, played=0)
    is_neutral = pl.int_range(4) >= hosted
    model = elo(past, coming.with_columns(neutral=is_neutral))
    report.write_report(model.results, tmp_path / "page.html", model, runs=10)
    text = (tmp_path / "page.html").read_text("utf-8")
    assert key in text
    assert re.findall(r"(at home|Neutral)(?: ground)?</span>", text) == [marks]


def test_story_figures_hold_the_outlooks_numbers():
    model = elo(matches("Woods", sorted(permutations(TREES[:4], 2), reverse=True), 2019, 7))
    options = {"since": "2019-08-15", "history": True, "importance": True}
    (outlook,) = fb.outlooks(model, runs=1000, **options)
    best = outlook.odds.sort("p_title").row(-1, named=True)
    line = report.odds_history(outlook, "title").data[0]
    assert (line.name, line.y[-1], len(line.y) > 1) == (best["team"], best["p_title"], True)
    assert report.movers(outlook).data[0].x[0] == 100 * outlook.odds["change_title"].max()
    assert report.match_importance(outlook).data[0].x[0] == outlook.importance["p_if_home"][0]
    with pytest.raises(fb.InputError, match="Choose from title"):
        report.odds_history(outlook, "promoted")
    with pytest.raises(fb.InputError, match="no knock-out"):
        report.bracket(outlook)


def test_spreads_and_totals_stand_beside_the_markets(model):
    rows = model.forecasts().filter(league="Serie A").with_columns(spread=0.5)
    margins, totals, market = report.spreads_and_totals(rows).data
    match = model.forecast(*rows["home", "away"].row(0))
    assert (margins.x[0], totals.x[0], market.x[0]) == pytest.approx(
        (match.margin, match.total, 0.5)
    )


def test_a_long_list_of_teams_can_be_searched(visit, tmp_path):
    names = [
        f"{first} {last}"
        for first, last in product(
            TREES, ["Town", "City", "Rovers", "Wanderers", "Albion", "Évian"]
        )
    ]
    model = elo(matches("Friendly", zip(names, names[1:] + names[:1], strict=True), 2019))
    report.write_report(model.results, tmp_path / "many.html", model)
    tab = visit(tmp_path / "many.html")
    tab.get_by_role("searchbox", name="Find a name", exact=True).fill("evian OAK")
    tab.reload()
    assert tab.locator(".main tbody th:visible").all_inner_texts() == ["Oak Évian"]
    tab.get_by_role("searchbox", name="Find a name to add").fill("pine t")
    assert tab.locator(".teams label:visible").all_inner_texts() == ["Pine City", "Pine Town"]
