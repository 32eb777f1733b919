"""What is called settled is so under every way that the last matches can go."""

from itertools import product

import polars as pl
import pytest

import formbook as fb
from tests.schedules import TEAMS, ranked, season, unplayed

A, B, C, D, E, F = TEAMS
SEMI_FINALS = [
    {"name": "Semi-final", "ties": [[2, 5], [3, 4]]},
    {"name": "Final", "promotes": True},
]
FORMATS = {
    "table": {"meetings": 1, "relegated": 2, "zones": {"middle": [2, 4]}},
    "play-offs": {"meetings": 1, "promoted": 1, "stages": SEMI_FINALS},
    "wild card": {
        "meetings": 1,
        "by_record": True,
        "divisions": {"East": [A, C, E], "West": [B, D, F]},
        "stages": [
            {"name": "Others", "teams": ["2-3 East", "2-3 West"], "meetings": 0},
            {"name": "Semi-final", "teams": ["1 East", "1 West", "1-2 Others"]},
            {"name": "Final"},
        ],
    },
    "best second": {
        "meetings": 2,
        "groups": {"A": [A, C, E], "B": [B, D, F]},
        "stages": [{"name": "Final", "ties": [["1A", "2A/B"]]}],
    },
}


def claims(outlook):
    columns = [*outlook.races, "p_1", "p_2", "p_3"]
    return {
        (row["team"], column): row[column]
        for row in outlook.odds.to_dicts()
        for column in columns
        if outlook.is_settled(row["team"], column)
    }


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_no_result_undoes_what_is_settled(with_past, name, seed):
    rules = FORMATS[name]
    rows = season("2020-08-01", cycles=rules["meetings"], seed=seed, season="2020")
    if "groups" in rules:
        rows = [it for it in rows if (TEAMS.index(it["home"]) - TEAMS.index(it["away"])) % 2 == 0]
    model = with_past(rows[:-2] + unplayed(rows[-2:]))
    (outlook,) = fb.outlooks(model, runs=1, rules=rules)  # in one run, everything looks certain
    found = claims(outlook)
    assert len(found) >= 3
    for scores in product(["9-0", "0-0", "0-9"], repeat=2):
        results = [
            f"{it['home']} {x} {it['away']}" for it, x in zip(rows[-2:], scores, strict=True)
        ]
        odds = fb.simulate(model, runs=60, rules=rules, assume=results)
        odds = odds.rows_by_key("team", named=True, unique=True)
        assert {(team, column): odds[team][column] for team, column in found} == found


def test_a_lead_that_cannot_be_caught_is_settled_and_a_level_one_is_not(with_past):
    model = with_past(ranked()[:-3] + unplayed(ranked()[-3:]))  # A leads B by three points
    for deductions, is_settled in (({}, False), ({B: 1}, True)):
        (outlook,) = fb.outlooks(model, runs=1, deductions=deductions)
        assert outlook.is_settled(A, "p_title") == is_settled


@pytest.mark.parametrize(
    ("carry", "played", "is_settled"),
    [("all", 30, False), ("all", 35, True), ("half_up", 30, False), ("all", 36, True)],
)
def test_a_title_is_settled_through_a_split(with_past, carry, played, is_settled):
    halves = [
        {"name": name, "teams": [places], "meetings": 1, "carry": carry}
        for name, places in (("Top", "1-3"), ("Bottom", "4-6"))
    ]
    after = [(D, E), (A, B), (D, F), (A, C), (E, F), (B, C)]
    rows = ranked() + [
        ranked(start=f"2020-11-0{day}")[0] | {"home": home, "away": away}
        for day, (home, away) in enumerate(after, 1)
    ]
    rules = {"meetings": 2, "title": "table", "stages": halves, "zones": {"top": [1, 3]}}
    (outlook,) = fb.outlooks(with_past(rows[:played]), runs=30, rules=rules)
    assert outlook.is_settled(A, "p_title") == is_settled
    assert outlook.is_settled(F, "p_title")
    assert all(outlook.is_settled(team, "p_top") for team in TEAMS)


def test_the_command_claims_certainty_only_where_it_is_settled(cli, tmp_path):
    def titles(left):
        rows = season("2019-08-03", season="2019", playoff=False) + ranked()
        path = tmp_path / f"{left}.csv"
        pl.DataFrame(rows[:-left]).write_csv(path)
        out = cli("simulate", path, "--runs", 1, "--deduct", f"{B}=1").out
        return [line.split()[-1] for line in out.splitlines() if A in line or F in line]

    assert titles(3) == ["100%", "-"]
    assert set(titles(24)) <= {">99%", "<1%"}
