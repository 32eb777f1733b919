"""The fullest draft page in a browser: its addresses, its comparison, and a narrow screen."""

from dataclasses import replace

import polars as pl
import pytest

from formbook import draft, report
from formbook.messages import InputError
from formbook.report.page import slug
from formbook.selection import Settings

ASKED = {"label": "fantasy", "after_draft": True, "overall": True}
LONG = "De'Zhaun-Ryan Valdes-Scantling III"
BROKEN_NUMBERS = """(root) => {
  const broken = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const found of walker.currentNode.data.matchAll(/[+−<]?\\d[\\d,.]*(-\\d+|%)?/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, found.index);
      range.setEnd(walker.currentNode, found.index + found[0].length);
      if (new Set([...range.getClientRects()].map((it) => it.top)).size > 1) broken.push(found[0]);
    }
  }
  return broken;
}"""
OVERFLOWING = """(root) => [root, ...root.querySelectorAll(".fitted, li, td, th, .tile, .facts")]
  .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent.slice(0, 60))"""


@pytest.fixture(scope="module")
def tables():
    """With scouts, a long name, and a player whose college seasons are unknown."""
    tables = draft.read_tables()
    receivers = draft.board(tables, 2022, "WR")["player_id"]
    name = pl.when(player_id=receivers[0]).then(pl.lit(LONG)).otherwise("name").alias("name")
    tables = replace(
        tables,
        prospects=tables.prospects.with_columns(name),
        college_seasons=tables.college_seasons.remove(player_id=receivers[1]),
    )
    sheet = tables.prospects.filter(draft_year=2022).select("name", "position", grade="weight")
    return draft.with_sheets(tables, sheet, year=2022)


@pytest.fixture(scope="module")
def cards(tables):
    return draft.cards(tables, 2022, **ASKED)


@pytest.fixture(scope="module")
def page(tables, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "board.html"
    search = draft.Evolve(settings=Settings(worlds=2))
    report.write_draft_report(tables, path, 2022, search=search, **ASKED)
    return path


def names(tab):
    return tab.locator("#board tr[data-player]:visible button").all_inner_texts()


def follow(tab, page, fragment):
    tab.goto(f"{page.as_uri()}#{fragment}")


def test_back_from_a_card_keeps_the_filter_and_so_does_a_reload(visit, page, cards):
    tab = visit(page)
    later = cards.board.filter(went="later", position="WR")["name"].to_list()
    tab.locator("#filters").get_by_role("radio", name="WR").check()
    tab.get_by_label("Show", exact=True).select_option(label="Went later than the numbers said")
    assert names(tab) == later != []

    tab.locator("#board").get_by_role("button", name=later[0]).click()
    tab.reload()
    dialog = tab.get_by_role("dialog", name=later[0])
    assert dialog.is_visible()
    tab.go_back()
    dialog.wait_for(state="hidden")
    assert names(tab) == later
    tab.go_forward()
    dialog.get_by_role("button", name="Close").click()
    tab.wait_for_url(f"{page.as_uri()}#position=WR&show=went-later")
    assert names(tab) == later


def test_a_link_opens_a_filter_a_player_or_nobody(visit, page, cards):
    tab = visit(page)
    for group, members in [
        ("thin-evidence", pl.col("evidence") != "full"),
        ("numbers-higher", pl.col("numbers_say") == "higher"),
    ]:
        follow(tab, page, f"show={group}")
        assert names(tab) == cards.board.filter(members)["name"].to_list() != []

    tab.goto("about:blank")  # so that the next link comes from elsewhere
    follow(tab, page, f"player={slug(LONG)}")
    tab.get_by_role("dialog", name=LONG).press("Escape")
    tab.wait_for_url(f"{page.as_uri()}#")
    follow(tab, page, "player=nobody&with=anybody&show=all")
    assert (tab.get_by_role("dialog").count(), len(names(tab))) == (0, len(cards.board))


def test_two_players_side_by_side(visit, page, cards):
    tab = visit(page)
    pair = [cards.board.filter(position=it).row(0, named=True) for it in ("QB", "WR")]
    tab.locator("#board").get_by_role("button", name=pair[0]["name"]).click()
    tab.get_by_label("Compare with").select_option(slug(pair[1]["name"]))
    tab.reload()
    dialog = tab.get_by_role("dialog", name=" and ".join(him["name"] for him in pair))
    rows = dialog.locator("tr:has([scope=row])").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(it => (it.querySelector('b') ?? it).innerText))"
    )
    shown = {title.lower(): sides for title, *sides in rows}
    assert shown["points a season"] == [f"{him['points']:.0f}" for him in pair]
    assert shown["scouts"] != shown["rank"] == [f"{him['position']}{him['rank']}" for him in pair]
    for side, him in enumerate(pair):
        measures = cards.of(him["player_id"]).measures
        assert [shown[it.lower()][side] for it in measures["title"]] == measures["text"].to_list()
    assert "–" in [qb for qb, _ in shown.values()]

    tab.go_back()
    tab.get_by_role("dialog", name=pair[0]["name"], exact=True).wait_for()


def test_a_phone_keeps_what_matters_and_breaks_no_number(visit_by_phone, page, cards):
    tab = visit_by_phone(page)
    tab.set_viewport_size({"width": 375, "height": 800})
    tab.locator("#board .more").wait_for()
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    him = cards.board.filter(went="later").drop_nulls("pick").row(0, named=True)
    said = tab.locator(f"tr[data-player={slug(him['name'])}] .went:visible").inner_text()
    assert " ".join(said.split()) == (
        f"Went later: pick {him['pick']} (numbers said pick {him['expected_pick']})"
    )
    assert tab.locator(".tag:visible").count() == (cards.board["evidence"] != "full").sum() > 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    for part in ("#board", "#features", "#record"):
        assert tab.locator(part).evaluate(OVERFLOWING) == []
        assert tab.locator(part).evaluate(BROKEN_NUMBERS) == []

    tab.locator("#board").get_by_role("button", name=LONG).click()
    for other in ("", slug(him["name"])):
        tab.get_by_label("Compare with").select_option(other)
        assert tab.get_by_role("dialog").evaluate(OVERFLOWING) == []
        assert tab.get_by_role("dialog").evaluate(BROKEN_NUMBERS) == []


def test_every_term_has_a_meaning(visit, page):
    tab = visit(page)
    tab.locator(".tile").first.click()
    used = tab.locator("[data-term]").evaluate_all("all => all.map(it => it.dataset.term)")
    defined = tab.locator(".glossary > div").evaluate_all("all => all.map(it => it.id.slice(5))")
    assert {"value", "surplus", "numbers-said"} <= set(used) <= set(defined)
    tab.get_by_role("dialog").get_by_role("button", name="Value").click()
    assert "NFL production" in tab.locator("#meaning").inner_text()


def test_the_page_says_all_that_the_command_says_but_no_folder(cli, tables, tmp_path):
    prospects = tables.prospects.with_columns(contract=pl.col("pick").fill_null(300) * -10)
    for name, frame in replace(tables, prospects=prospects).frames().items():
        frame.write_csv(tmp_path / f"{name}.csv")
    sheet = tmp_path / "sheets" / "scouts.csv"
    sheet.parent.mkdir()
    sheet.write_text(f"Name,Pos,Rank\n{LONG},WR,1\nNo Such Player,WR,2\n")
    options = [tmp_path, "--year", 2022, "--position", "WR", "--scouting", sheet]
    said = cli("draft", "board", *options).err.replace(f"{sheet.parent}/", "").splitlines()
    assert cli("draft", "report", *options, "--worlds", 2, "--out", tmp_path / "a.html").code == 0
    text = (tmp_path / "a.html").read_text("utf-8").replace("&#39;", "'")
    assert all(word in " ".join(said) for word in ["contract", "No Such Player", "70%"])
    assert [line for line in said if line not in text and "simulated" not in line] == []
    assert str(tmp_path) not in text


def test_the_dot_charts_hold_the_boards_numbers(tables, cards):
    board = cards.board
    backs = board.filter(position="RB").sort("rank").head(5)
    _, theirs, ours = report.scouts_and_numbers(board, "rb", top=5).data
    assert [*zip(theirs.x, ours.x, strict=True)] == backs["scouts_rank", "numbers_rank"].rows()
    real = report.picks_and_numbers(board, "WR", top=99).data[1]
    picks = board.filter(position="WR").sort("rank")["pick"]
    assert list(real.text) == [str(pick or "undrafted") for pick in picks]

    best = board.sort("points", descending=True).row(0, named=True)
    ranges, means = report.draft_projections(board).data
    assert (means.x[0], *ranges.x[:2]) == (best["points"], best["points_low"], best["points_high"])
    hatched = report.draft_board(board, top=99).data[0].marker.pattern.shape
    assert [it == "/" for it in hatched] == (board["evidence"] != "full").to_list()

    two = draft.compare(tables, *backs["player_id"][:2])
    second = report.player_comparison(two).data[2]
    own = two.of(backs["player_id"][1]).measures.drop_nulls("percentile")
    drawn = {y.lower(): x / 100 for y, x in zip(second.y, second.x, strict=True) if x is not None}
    assert drawn == pytest.approx(dict(own["title", "percentile"].rows()))


@pytest.mark.parametrize(
    ("figure", "advice"),
    [
        ("draft_projections", "fantasy"),
        ("scouts_and_numbers", "scouting"),
        ("picks_and_numbers", "after_draft"),
    ],
)
def test_a_chart_says_what_its_board_lacks(cards, figure, advice):
    with pytest.raises(InputError, match=advice):
        getattr(report, figure)(cards.board.select("name", "position", "rank"))
