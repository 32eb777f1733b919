import polars as pl
import pytest

import formbook as fb
from formbook.report import write_report

MARKUP = "</script><b>"
RUNS = 2000
ON_SHOW = "section[data-league]:visible"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    write_report(fb.sample(), path, runs=RUNS, remember=True)
    return path


def percent(p):
    return "<1%" if p <= 0.005 else ">99%" if p >= 0.995 else f"{round(100 * p)}%"


def teams(tab):
    return tab.locator(f"{ON_SHOW} .main tbody th").all_inner_texts()


def labels(tab):
    names = tab.locator(f"{ON_SHOW} .annotation text")
    rows = names.evaluate_all(
        """all => all.map((it) => {
            const rows = [...it.querySelectorAll(".line")].map((row) => row.textContent);
            return rows.join(" ") || it.textContent;
        })"""
    )
    return sorted(text[2:] for text in rows)


def chances_shown(cells):
    """With what is settled written as any other chance."""
    return [{"✓": ">99%", "–": "<1%"}.get(text, text) for text in cells.all_inner_texts()]


def heading(tab):
    return tab.locator(f"{ON_SHOW} h2").inner_text()


def test_a_league_shows_the_librarys_numbers(visit, page, model):
    tab, league = visit(page), "English Premier League"
    tab.get_by_role("radio", name=league).check()

    matches = model.forecasts().filter(league=league)
    sides = tab.locator(f"{ON_SHOW} .sides b").all_inner_texts()
    assert sides == [team for pair in matches.select("home", "away").rows() for team in pair]
    chances = matches.select("p_home", "p_draw", "p_away").to_numpy().ravel()
    assert tab.locator(f"{ON_SHOW} .bar span").all_inner_texts() == [*map(percent, chances)]

    odds = fb.simulate(model, league, runs=RUNS)
    table = odds.sort("position")
    assert teams(tab) == table["team"].to_list()
    title = chances_shown(tab.locator(f"{ON_SHOW} td.odds:nth-child(1 of .odds)"))
    assert title == [*map(percent, table["p_title"])]
    drop = chances_shown(tab.locator(f"{ON_SHOW} td.bad"))
    assert drop == [*map(percent, table["p_relegation"])]
    third = tab.locator(f"{ON_SHOW} .heat td:nth-of-type(3)").all_inner_texts()
    assert third == [percent(p)[:-1] if p > 0.005 else "" for p in odds["p_3"]]

    (outlook,) = fb.outlooks(model, league, runs=RUNS, importance=True)
    first = outlook.importance.row(0, named=True)
    stake = tab.locator(f"{ON_SHOW} .stakes li").first
    assert stake.inner_text().startswith(f"{first['home']} v {first['away']}")
    after = [percent(first[f"p_if_{it}"]) for it in ("home", "draw", "away")]
    assert stake.locator(".ifs b").all_inner_texts() == after

    before = fb.simulate(
        fb.Model(model.parameters, fb.sample().as_of("2017-03-30")), league, runs=RUNS
    )
    team, race, then, *_ = (
        tab.locator(f"{ON_SHOW} .movers tbody tr")
        .first.inner_text()
        .replace("\t", "\n")
        .replace("\n\n", "\n")
        .split("\n")
    )
    assert then == percent(before.filter(team=team)[f"p_{race.lower().replace(' ', '_')}"].item())


def test_links_reload_and_back_keep_the_readers_place(visit, page):
    tab = visit(page)
    assert heading(tab) == "Primera Division 2016-17"  # the one title race that is open
    tab.get_by_role("radio", name="Serie A").check()
    tab.get_by_role("button", name="Rating", exact=True).click()
    tab.get_by_role("checkbox", name="Torino").check()
    tab.get_by_role("radio", name="1 year").check()
    by_rating = teams(tab)
    tab.get_by_role("link", name="Record").click()
    link = tab.url
    assert "#league=serie-a&sort=rating" in link

    tab.reload()
    assert (heading(tab), teams(tab)) == ("Serie A 2016-17", by_rating)
    assert tab.get_by_role("checkbox", name="Torino").is_checked()
    assert tab.get_by_role("radio", name="1 year").is_checked()
    for _ in range(3):
        tab.go_back()
    assert (heading(tab), tab.url) == ("Primera Division 2016-17", page.as_uri())
    tab.go_forward()
    assert (heading(tab), teams(tab)) == ("Serie A 2016-17", by_rating)

    tab.goto("about:blank")
    tab.goto(link)
    assert heading(tab) == "Serie A 2016-17"
    assert abs(tab.locator("#record h2").bounding_box()["y"]) < 100
    tab.goto(f"{page.as_uri()}#league=nowhere&sort=nothing&teams=nobody")
    assert heading(tab) == "Primera Division 2016-17"
    assert tab.locator(f"{ON_SHOW} .teams :checked").count() == 4


def test_every_term_is_explained(visit, page):
    tab = visit(page)
    used = tab.locator("[data-term]").evaluate_all("all => all.map((it) => it.dataset.term)")
    defined = tab.locator(".glossary > div").evaluate_all("all => all.map((it) => it.id.slice(5))")
    assert {"rps", "rating"} <= set(used) <= set(defined)
    tab.get_by_role("button", name="RPS").click()
    assert "ranked probability score" in tab.locator("#meaning:visible").inner_text()


def test_sorting_switching_and_choosing_teams_work_by_keyboard(visit, page, model, draw_all):
    tab = visit(page)
    tab.get_by_role("radio", name="Primera Division").press("ArrowLeft")
    best_first = model.ratings().filter(league="English Premier League")["team"].to_list()
    by_points = teams(tab)
    assert by_points != best_first

    rating = tab.get_by_role("button", name="Rating", exact=True)
    rating.press("Enter")
    assert teams(tab) == best_first
    rating.press("Space")
    assert teams(tab) == best_first[::-1]
    assert tab.locator(f"{ON_SHOW} [aria-sort=ascending]").text_content() == "Rating"
    tab.get_by_role("button", name="#").press("Enter")
    assert teams(tab) == by_points

    assert draw_all(tab) == 9
    assert labels(tab) == sorted(best_first[:4])
    tab.get_by_role("checkbox", name=best_first[0]).press("Space")
    tab.get_by_role("checkbox", name="Everton").set_checked(True)
    assert labels(tab) == sorted({*best_first[1:4], "Everton"})

    plot = tab.locator(f"{ON_SHOW} .history .plot")
    tab.get_by_role("radio", name="1 year").check()
    assert "2016-03" < plot.evaluate("plot => plot.data.at(-1).x[0]") < "2016-05"
    name, day, rating = plot.evaluate(
        "plot => [plot.data.at(-1)].flatMap((it) => [it.name, it.x.at(-1), it.y.at(-1)])"
    )
    last = model.history().filter(team=name).row(-1, named=True)
    assert (day, rating) == (str(last["date"]), pytest.approx(last["rating"], abs=1e-3))


def test_the_sample_is_named_and_credited(page):
    text = page.read_text("utf-8")
    assert "built-in sample" in text
    assert "collected by openfootball" in text


def test_a_phone_with_a_wide_font_keeps_whole_names_and_every_race(visit_by_phone, page, draw_all):
    tab = visit_by_phone(page)
    tab.set_viewport_size({"width": 375, "height": 800})
    fits = """box => new Promise((done) => {
        const look = () => done(box.scrollWidth <= box.clientWidth + 1);
        const after = (frames) => frames ? requestAnimationFrame(() => after(frames - 1)) : look();
        after(4);
    })"""
    for league in tab.locator("#leagues > .pills input").all():
        league.check()
        assert tab.locator(f"{ON_SHOW} .fitted:has(.main)").evaluate(fits)
        assert tab.locator(f"{ON_SHOW} th.odds:visible").count() >= 2
        assert tab.locator(f"{ON_SHOW} .odds:not(:visible)").count() == 0
        assert tab.evaluate("document.documentElement.scrollWidth") == 375

    tab.get_by_role("radio", name="English Premier League").check()
    cut = "all => all.filter((it) => it.scrollWidth > it.clientWidth + 1).length"
    assert tab.locator(f"{ON_SHOW} :is(tbody th, td)").evaluate_all(cut) == 0
    for club in ("Manchester City", "Manchester United"):
        tab.get_by_role("checkbox", name=club).check()
    assert draw_all(tab) == 9
    assert {"Manchester City", "Manchester United"} <= set(labels(tab))

    assert not tab.locator(f"{ON_SHOW} .form").first.is_visible()
    tab.get_by_role("button", name="All columns").first.click()
    assert tab.locator(f"{ON_SHOW} .form").first.is_visible()


def test_names_stay_text_and_the_market_is_a_baseline(visit, invented, tmp_path, draw_all):
    write_report(invented(), tmp_path / "page.html", "elo", runs=RUNS)
    tab = visit(tmp_path / "page.html")
    assert draw_all(tab) == 8
    assert tab.title() == tab.locator("h1").inner_text() == "League <i> forecasts"
    assert "openfootball" not in tab.locator("footer").inner_text()
    assert {MARKUP, "Brighton & Hove"} <= set(teams(tab)) & set(labels(tab))
    assert tab.locator("i, th b, label b").count() == 0

    plot = tab.locator(f"{ON_SHOW} .history .plot")
    line = "plot.data.findIndex((it) => it.name.includes('script'))"
    plot.evaluate(f"plot => Plotly.Fx.hover(plot, [{{curveNumber: {line}, pointNumber: 9}}])")
    assert MARKUP in plot.locator(".hoverlayer").text_content()

    summary = fb.backtest(invented(), "elo").summary().filter(baseline="bookmaker")
    cells = tab.locator("#record tr", has_text="Bookmaker").locator("td").all_inner_texts()
    assert cells[1:3] == [f"{rps:.4f}" for rps in summary["rps"][::-1]]
    assert tab.locator(".details").first.inner_text().startswith("Market")


def test_a_page_says_what_the_data_cannot_give(visit, invented, tmp_path, draw_all):
    lopsided = invented(seasons=3, scoring=20).drop("^odds.*$").drop_nulls()
    lopsided = lopsided.filter(pl.col("home") < pl.col("away")).with_columns(
        date=pl.date(2010, 8, 1) + pl.duration(days=3 * pl.int_range(pl.len()))
    )
    write_report(lopsided, tmp_path / "page.html")
    tab = visit(tmp_path / "page.html")
    text = tab.locator("main").inner_text()
    for words in ["no coming match", "no season odds", "too few results"]:
        assert words in text
    assert len(teams(tab)) == 8
    assert draw_all(tab) == 2


def test_a_saved_model_is_scored_only_on_what_it_has_not_seen(cli, invented, tmp_path):
    data, saved, out = tmp_path / "results.csv", tmp_path / "model.json", tmp_path / "page.html"
    invented().write_csv(data)
    fb.fit(data, "elo", as_of="2015-07-01").save(saved)
    assert cli("report", data, "--model", saved, "--out", out, "--runs", 100).code == 0
    text = out.read_text("utf-8")
    assert "156 matches from 10 August 2015" in text
    assert str(tmp_path) not in text

    fb.fit(data, "elo").save(saved)
    assert cli("report", data, "--model", saved, "--out", out, "--runs", 100).code == 0
    assert "too few results" in out.read_text("utf-8")


def test_the_command_takes_deductions_and_repeats_itself(cli, invented, tmp_path):
    invented(seasons=2).write_csv(tmp_path / "results.csv")
    for name in ("a.html", "b.html"):
        run = cli(
            "report", tmp_path / "results.csv", "--deduct", "Town C=9", "--out", tmp_path / name
        )
        assert (run.code, run.out) == (0, "")
    assert "−9 pts" in (tmp_path / "a.html").read_text("utf-8")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_bad_input_is_an_error_and_loses_nothing(cli, invented, tmp_path):
    data, out = tmp_path / "results.csv", tmp_path / "page.html"
    invented(seasons=2).write_csv(data)
    before = data.read_bytes()
    run = cli("report", data, "--out", data)
    assert (run.code, "is an input" in run.err, data.read_bytes()) == (2, True, before)
    run = cli("report", data, "--out", out, "--deduct", "Nowhere=3")
    assert (run.code, "Nowhere" in run.err, out.exists()) == (2, True, False)


@pytest.mark.parametrize(
    "name",
    ["football-data/current", "other-sports/nfl-nflverse.csv", "other-sports/internationals.csv"],
)
def test_real_data_makes_a_page(visit, real_data, tmp_path, draw_all, name):
    write_report(real_data / name, tmp_path / "page.html", runs=RUNS)
    tab = visit(tmp_path / "page.html", width=390)
    assert draw_all(tab) >= 7
    assert len(teams(tab)) >= 18
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
