"""Formats that users write, on made-up seasons."""

from datetime import date
from itertools import permutations

import msgspec
import polars as pl
import pytest

import formbook as fb
from formbook.matches.competition.rulebook import FORMAT_FILES, Rulebook
from formbook.matches.competition.rules import check
from formbook.matches.names import facts
from tests.schedules import TEAMS, clubs, play_offs, ranked, season, unplayed

A, B, C, D, E, F = TEAMS


def chances(model, column, runs=400, **options):
    return dict(fb.simulate(model, runs=runs, **options)["team", column].rows())


def final(**keys):
    return {"meetings": 2, "stages": [{"name": "Final", "ties": [[1, 2]], **keys}]}


@pytest.mark.parametrize("file", FORMAT_FILES)
def test_built_in_formats_are_valid_rules(file):
    for entry in facts(file).values():
        check({key: value for key, value in entry.items() if key != "names"})


def test_a_format_is_not_carried_into_a_season_of_another_size(sample_model):
    book = Rulebook(sample_model.results)
    assert book.of("FIFA World Cup", 2022, 32).rules.stages
    for found in (book.of("FIFA World Cup", 1994, 24), book.of("sco.1", 2024, 10)):
        assert (found.rules.stages, found.rules.relegated) == ((), None)
        assert "is not for" in found.misfit
    assert msgspec.structs.asdict(book.of("Premier League", 2020, 20, {"win": 2}).rules)["win"] == 2


@pytest.mark.parametrize(("meetings", "added"), [(1, 6), (3, 36), (5, 66)])
def test_any_number_of_meetings_shares_out_the_home_matches(with_past, meetings, added):
    odds = fb.simulate(with_past(ranked()[:9]), runs=50, rules={"meetings": meetings})
    assert odds["fixtures_added"][0] == added


@pytest.mark.parametrize(
    ("carry", "points"), [("all", 36), ("none", 6), ("half_down", 21), ("half_up", 21)]
)
def test_a_split_carries_points_and_keeps_its_halves_apart(with_past, carry, points):
    top = {"name": "Top", "teams": ["1-3"], "meetings": 1, "carry": carry}
    bottom = {"name": "Bottom", "teams": ["4-6"], "meetings": 4}
    rows = ranked() + play_offs((A, B, 1, 0), (B, C, 1, 0), (C, A, 0, 1), playoff=False)
    odds = fb.simulate(with_past(rows), runs=400, rules={"meetings": 2, "stages": [top, bottom]})
    assert odds["team", "points", "p_title"].row(0) == (A, points, 1)
    fourth = odds.filter(team=D).row(0, named=True)
    assert fourth["expected_points"] > odds.filter(team=C)["points"].item()
    assert (fourth["p_3"], fourth["fixtures_added"]) == (0, 12)


@pytest.mark.parametrize(("carry", "champion"), [("half_down", A), ("half_up", B)])
def test_half_a_point_lost_to_rounding_breaks_a_tie(with_past, carry, champion):
    # A has 25 or 23 points, and B has 24. Either way both carry 12.
    taken = {A: 5, B: 0} if carry == "half_down" else {A: 7, B: 0}
    stage = {"name": "Top", "teams": ["1-2"], "meetings": 1, "carry": carry}
    rules = {"meetings": 2, "stages": [stage], "tiebreaks": ["unrounded_points"]}
    odds = fb.simulate(
        with_past(ranked() + play_offs((A, B, 0, 0))), runs=50, rules=rules, deductions=taken
    )
    assert odds["points"].to_list()[:2] == [13, 13]
    assert odds["team", "p_title"].row(0) == (champion, 1)


def test_who_plays_after_the_split_overrules_a_table_that_lacks_a_deduction(with_past):
    stages = [
        {"name": name, "teams": [own], "meetings": 1}
        for name, own in (("Top", "1-3"), ("Rest", "4-6"))
    ]
    rows = ranked() + play_offs((A, B, 1, 0), (B, D, 1, 0), (D, A, 0, 1))
    odds = chances(with_past(rows), "p_3", rules={"meetings": 2, "stages": stages})
    assert (odds[D], odds[C]) == (1, 0)


@pytest.mark.parametrize(
    ("keys", "results", "more", "expected"),
    [
        ({}, [(A, B, 0, 1)], {}, 0),
        ({}, [(A, B, 1, 1)], {"home_penalties": 4, "away_penalties": 3}, 1),
        ({}, [(A, B, 1, 1)], {"home_after_extra": 1, "away_after_extra": 2}, 0),
        ({}, [(A, B, 1, 1)], {}, 0.5),
        ({"level": "higher_seed"}, [(B, A, 1, 1)], {}, 1),
        ({"legs": 2}, [(B, A, 3, 1), (A, B, 1, 0)], {}, 0),
        ({"legs": 2}, [(B, A, 2, 1), (A, B, 1, 0)], {}, 0.5),
        ({"legs": 2, "away_goals": True}, [(B, A, 2, 1), (A, B, 1, 0)], {}, 1),
        ({"legs": 2}, [(B, A, 12, 0)], {}, 0),
        ({"best_of": 5}, [(A, B, 0, 1), (A, B, 0, 1), (B, A, 0, 9), (B, A, 1, 0)], {}, 0),
    ],
)
def test_a_final_that_is_played_or_under_way(with_past, keys, results, more, expected):
    odds = chances(
        with_past(ranked() + play_offs(*results, **more)), "p_title", 2000, rules=final(**keys)
    )
    assert odds[A] == pytest.approx(expected, abs=0.04 if expected == 0.5 else 0)
    assert odds[A] + odds[B] == pytest.approx(1)


@pytest.mark.parametrize(
    ("keys", "results", "options"),
    [
        ({}, [], {}),
        ({"ground": "neutral"}, [], {"neutral": True}),
        ({"legs": 2}, [(B, A, 2, 0)], {"first_leg": "0-2"}),
    ],
)
def test_a_tie_has_the_chance_that_forecast_gives_it(with_past, keys, results, options):
    model = with_past(ranked() + play_offs(*results))
    forecast = model.forecasts(match=(A, B), knockout=True, **options)["p_advance"].item()
    simulated = chances(model, "p_title", 40_000, rules=final(**keys))[A]
    assert simulated == pytest.approx(forecast, abs=0.015)


def test_reseeding_pairs_the_best_with_the_worst_that_are_left(with_past):
    stages = [
        {"name": "Wild card", "teams": ["3-6"], "pairing": "seeded"},
        {"name": "Semi-final", "teams": ["1-2", "W Wild card"], "pairing": "seeded"},
        {"name": "Final"},
    ]
    model = with_past(ranked() + play_offs((C, F, 0, 1), (D, E, 1, 0)))
    (outlook,) = fb.outlooks(model, runs=50, rules={"meetings": 2, "stages": stages})
    assert outlook.bracket.filter(stage="Semi-final")["team"].to_list() == [A, F, B, D]
    assert dict(outlook.odds["team", "p_wild_card"].rows()) == dict.fromkeys(TEAMS, 1)


def test_a_draw_is_left_to_chance_until_its_pairings_are_listed(with_past):
    stages = [{"name": "Semi-final", "teams": ["1-4"], "pairing": "draw"}, {"name": "Final"}]
    options = {"runs": 2000, "rules": {"meetings": 2, "stages": stages}}
    rows = ranked() + unplayed(play_offs((A, B), (C, D)))
    odds = chances(with_past(rows), "p_final", **options)
    assert odds[A] + odds[B] == pytest.approx(1)
    for model in (with_past(ranked()), with_past(rows, as_of="2021-01-01")):
        odds = chances(model, "p_final", **options)
        assert odds[A] + odds[B] > 1.1


SEMI_FINALS = {
    "meetings": 2,
    "stages": [{"name": "Semi-final", "ties": [[1, 4], [2, 3]]}, {"name": "Final"}],
}


def test_the_next_round_shows_who_won_a_finished_tie_but_no_open_one(with_past):
    rows = ranked() + play_offs((A, D, 1, 1), (B, C, 1, 0), (D, B, 1, 0))
    odds = chances(with_past(rows, as_of="2021-01-04"), "p_final", rules=SEMI_FINALS)
    assert (odds[A], odds[D]) == (0, 1)
    whole, cut = (
        chances(with_past(it, as_of="2021-01-02"), "p_final", rules=SEMI_FINALS)
        for it in (rows, rows[:-1])
    )
    assert whole == cut


@pytest.mark.parametrize("day", [None, "2021-01-04"])
def test_a_match_for_third_place_makes_nobody_a_finalist(with_past, day):
    rows = ranked() + play_offs((A, D, 1, 1), (B, C, 1, 0), (A, C, 1, 0))
    assert chances(with_past(rows, as_of=day), "p_final", rules=SEMI_FINALS)[A] < 0.6


def test_a_certain_tie_keeps_its_listed_date_on_a_past_day(with_past):
    model = with_past(ranked() + play_offs((A, D, 1, 0), (B, C, 1, 0)), as_of="2021-01-01")
    ties = fb.simulate(model, runs=100, rules=SEMI_FINALS, importance=True)
    assert dict(ties["home", "date"].rows()) == {A: date(2021, 1, 2), B: date(2021, 1, 3)}


def test_a_cup_with_no_table(with_past):
    cup = play_offs((A, B, 0, 1), (C, D), league="Cup")
    rules = {
        "meetings": 0,
        "stages": [{"name": "Semi-final", "teams": ["*"], "pairing": "draw"}, {"name": "Final"}],
    }
    model = with_past(ranked(league="League") + cup)
    odds = fb.simulate(model, "Cup", runs=400, rules={"leagues": {"Cup": rules}})
    assert dict(odds["team", "p_final"].rows()).items() >= {A: 0, B: 1}.items()
    assert (odds["p_title"].sum(), odds["p_1"].count()) == (pytest.approx(1), 0)


def test_placeholders_in_a_fixture_list_are_a_bracket(with_past):
    teams = clubs(8)
    rows = [
        row | {"group": f"Group {name}", "league": "Jamboree"}
        for name, own in (("A", teams[:4]), ("B", teams[4:]))
        for row in ranked(own, cycles=1)
    ]
    ties = [("1A", "2B", "Semi-finals"), ("1B", "2A", "Semi-finals")]
    ties += [("L13", "L14", "Third place"), ("W13", "W14", "Final")]
    for number, (home, away, stage) in enumerate(ties, 13):
        day = date(2020, 9, number)
        rows.append({"date": day, "league": "Jamboree", "home": home, "away": away})
        rows[-1] |= {"stage": stage, "number": number}
    (outlook,) = fb.outlooks(with_past(rows), runs=400)
    assert outlook.races == ("p_title", "p_semi_final", "p_final")
    semi_finals = outlook.bracket.filter(stage="Semi-final")
    assert semi_finals["team"].to_list() == [teams[i] for i in (0, 5, 4, 1)]


def test_play_offs_that_no_format_explains_leave_first_place_and_no_title(with_past):
    last = ranked(season="2020") + play_offs((A, B, 0, 1), season="2020")
    model = with_past(last + ranked(start="2021-08-07", season="2021")[:12])
    (outlook,) = fb.outlooks(model, runs=50)
    assert outlook.odds["p_title"].count() == outlook.odds["p_relegation"].count() == 0
    assert outlook.odds["p_1"].sum() == pytest.approx(1)
    assert "first place and no title" in outlook.caveats[0]
    assert fb.simulate(model, runs=50, rules={"title": "table"})["p_title"].count() == 6
    assert fb.report.season_odds(outlook.odds).data[0].name == "First place"


def test_play_offs_at_the_foot_leave_the_title_alone(with_past):
    last = ranked(season="2020") + play_offs((E, F, 0, 1), season="2020")
    odds = fb.simulate(with_past(last + ranked(start="2021-08-07", season="2021")[:12]), runs=50)
    assert odds["p_title"].sum() == pytest.approx(1)
    assert odds["p_relegation"].count() == 0  # and no team has ever left


def test_an_overtime_loss_earns_a_point_in_hockey(with_past):
    rows = [row | {"overtime": row["away"] == F} for row in ranked(cycles=4)]
    for row in rows:
        row["home_score"], row["away_score"] = row["home_score"] + 2, row["away_score"] + 2
    model = fb.fit(pl.DataFrame(rows[:45]), "classic-elo")
    (outlook,) = fb.outlooks(model, runs=4000, rules={"meetings": 4})
    odds, in_overtime = outlook.odds, sum(row["overtime"] for row in rows[:45])
    assert odds.filter(team=F)["points"].item() == in_overtime
    assert odds["expected_points"].sum() == pytest.approx(2 * 60 + in_overtime * 60 / 45, abs=0.2)
    assert "1 for a loss in overtime" in outlook.rules[0]


@pytest.mark.parametrize(
    ("stages", "words"),
    [
        ([{"name": "Final", "tie": []}], "or 'ties'"),
        ([{"name": "Final"}], "needs `teams` or `ties`"),
        ([{"name": "Final", "teams": ["1-3"]}], "3 teams cannot be paired"),
        ([{"name": "Final", "teams": ["1-4"]}], "last round is not one tie"),
        ([{"name": "Final", "ties": [[1, 1]]}], "exactly one place"),
        ([{"name": "Final", "ties": [[1, 9]]}], "no place 9"),
        ([{"name": "Final", "ties": [["1A", 2]]}], "'1A' is no team"),
        ([{"name": "Final", "ties": [[1, 2]], "legs": 2, "best_of": 3}], "both `legs`"),
        ([{"name": "Top", "teams": ["1-2"], "meetings": 1}] * 2, "has its name"),
    ],
)
def test_faulty_stages_are_explained(with_past, stages, words):
    with pytest.raises(fb.InputError, match=words):
        fb.simulate(with_past(ranked()), runs=1, rules={"stages": stages})


def test_absurd_sizes_are_refused_at_once(sample_model, model_of):
    with pytest.raises(fb.InputError, match="at most 10,000,000"):
        fb.simulate(sample_model, runs=10**12)
    teams = [a + b + "ton" for a, b in permutations("bcdfghjklmnpqr", 2)]
    model = model_of(season("2020-08-01", teams, cycles=1)[: len(teams)])
    with pytest.raises(fb.InputError, match="the limit is 500,000"):
        fb.simulate(model, rules={"meetings": 50})
    with pytest.raises(fb.InputError, match="would take too long"):
        fb.simulate(model, runs=10**7, rules={"meetings": 1})


def test_a_team_that_a_group_names_is_not_dropped_for_having_no_fixture(with_past):
    rows = [row for row in unplayed(ranked()) if {row["home"], row["away"]} in ({A, B}, {D, E})]
    stages = [{"name": "Final", "ties": [["1A", "1B"]]}]
    rules = {"meetings": 2, "groups": {"A": [A, B, C], "B": [D, E]}, "stages": stages}
    with pytest.raises(fb.InputError, match=f"group A has no match of {C}"):
        fb.simulate(with_past(rows), runs=50, rules=rules)


def test_meetings_never_play_a_built_in_split_twice(model_of):
    teams, league = clubs(12), {"league": "Austrian Bundesliga", "season": "2020"}
    rows = season("2020-08-01", teams, **league)
    order = fb.simulate(model_of(rows), runs=1).sort("position")["team"].to_list()
    for half in (order[:6], order[6:]):
        rows += unplayed(season("2021-02-06", half, **league))

    def left(**rules):
        odds = fb.simulate(model_of(rows), runs=10, rules=rules)
        return odds["fixtures_listed"][0] + odds["fixtures_added"][0]

    assert (left(), left(meetings="listed"), left(meetings=4)) == (60, 60, 132)


def test_a_zone_keeps_its_column_from_a_stage(with_past):
    final = {"name": "Final", "column": "playoffs", "ties": [[1, 2]]}
    rules = {"meetings": 2, "zones": {"playoffs": [1, 4]}, "stages": [final]}
    assert fb.simulate(with_past(ranked()), runs=50, rules=rules)["p_playoffs"].sum() == 4
