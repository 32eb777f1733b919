"""Every command as a whole process and every public call, on the samples and on real data."""

import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import formbook as fb
from benchmarks.measure import call, formbook, process, show
from formbook import draft, report, selection
from formbook.tables.write import write_file


def commands(data, scratch):
    """Each command's name, and its arguments for the sample and for real data. None: no sample."""
    results = [data / "football-data" / tier for tier in ("top-flights", "second-tiers")]
    nfl, nba = data / "draft", data / "nba" / "nba.csv"
    page, model = ["--out", scratch / "page.html"], ["--out", scratch / "model.json"]
    spring = [*results, "--as-of", "2025-03-01"]
    scouts = [word for file in (data / "scouting").glob("*.csv") for word in ("--scouting", file)]
    for name, options, real in [
        ("forecast", [], spring),
        ("forecast --knockout", [], spring),
        ("forecast --adjust Arsenal=0.4", [], spring),
        ("ratings", [], results),
        ("fit", model, results),
        ("backtest", [], results),
        ("backtest --refit", [], results),
        ("simulate", [], spring),
        ("simulate --history", [], spring),
        ("simulate --importance", [], spring),
        ("inspect", [], results),
        ("report", page, spring),
        ("draft board", [], [nfl]),
        ("draft board --label fantasy --overall", [], [nfl]),
        ("draft backtest", [], [nfl]),
        ("draft report", page, [nfl]),
    ]:
        yield f"`{name}`", [*name.split(), *options], [*name.split(), *real, *options]
    games = [data / "other-sports" / "nfl-nflverse.csv", "--as-of", "2024-11-01"]
    cup = [data / "other-sports" / "internationals.csv", data / "tournaments" / "2026"]
    cup += ["--league", "FIFA World Cup", "--as-of", "2026-06-11"]
    theirs = data / "fivethirtyeight" / "nba_games.csv"
    for name, arguments in {
        "`forecast`, all of openfootball": ["forecast", *data.glob("openfootball*")],
        "`forecast`, the NFL": ["forecast", *games],
        "`backtest --compare`, the NBA": ["backtest", nba, "--compare", theirs],
        "`simulate`, the NFL": ["simulate", *games],
        "`simulate`, the World Cup": ["simulate", *cup],
        "`draft board --scouting`": ["draft", "board", nfl, *scouts],
    }.items():
        yield name, None, arguments
    export = ["draft", "export", "--to", f"sqlite:///{scratch}/nfl.db", "--replace"]
    for name, frame in draft.read_tables().frames().items():
        write_file(scratch / "simulated" / f"{name}.csv", frame.write_csv())
    yield "`draft export`", [*export, scratch / "simulated"], [*export, nfl]
    one, other = draft.board(draft.read_tables())["name"][:2]
    yield "`draft player`", ["draft", "player", one], ["draft", "player", "Derrick Henry", nfl]
    backs = ["Derrick Henry", "Ezekiel Elliott"]
    yield "`draft compare`", ["draft", "compare", one, other], ["draft", "compare", *backs, nfl]
    study = ["draft", "study", "--learner", "naive-bayes"]
    yield "`draft study --learner naive-bayes`", study, [*study, nfl]


def processes(data, scratch):
    yield "`--help`", f"{process(formbook('--help')).wall:.2f}", "", "", ""
    for i, (name, small, large) in enumerate(commands(data, scratch)):
        if not small:
            process(formbook(*large), 1, fresh_cache=True)  # compiles what the usual cache lacks
        sample = small and process(formbook(*small), 2, fresh_cache=True)
        kept = {"FORMBOOK_CACHE": str(scratch / f"cache-{i}")}
        new, again = (process(formbook(*large), 1, kept) for _ in range(2))
        times = (f"{it.wall:.2f}" if it else "" for it in (sample, new, again))
        yield name, *times, f"{new.megabytes:,.0f}"


def calls(sources, nfl, day, scratch):
    results, tables = fb.read_results(*sources, as_of=day), draft.read_tables(*nfl)
    model, record = fb.fit(results), fb.backtest(results)
    home, away = model.ratings()["team"][:2]
    fixtures = model.forecasts().select("date", "home", "away")
    features = draft.feature_table(tables).select("height", "weight", "forty", "vertical", "cone")
    heavy = (features["weight"].fill_null(0) > 230).to_numpy()

    def unseen():
        """A copy, so that no call finds the arrays that an earlier one made."""
        return replace(results)

    def fresh():
        return fb.Model(model.parameters, unseen())

    return {
        "read_results": lambda: fb.read_results(*sources),
        "fit, elo": lambda: fb.fit(unseen(), "elo"),
        "fit, goals": lambda: fb.fit(unseen()),
        "Model.forecasts": lambda: fresh().forecasts(),
        "Model.forecast, once replayed": lambda: model.forecast(home, away).handicap(-0.25),
        "Model.forecasts(fixtures)": lambda: model.forecasts(fixtures),
        "Model.ratings": lambda: fresh().ratings(),
        "Model.history": lambda: fresh().history(),
        "Model.save, load_model": lambda: (
            model.save(scratch / "m.json"),
            fb.load_model(scratch / "m.json", results),
        ),
        "backtest": lambda: fb.backtest(unseen()),
        "Backtest.summary": lambda: record.summary("season"),
        "simulate": lambda: fb.simulate(model),
        "outlooks(history=True)": lambda: fb.outlooks(model, history=True),
        "report.write_report": lambda: report.write_report(unseen(), scratch / "page.html"),
        "draft.read_tables": lambda: draft.read_tables(*nfl),
        "draft.board": lambda: draft.board(tables),
        "draft.cards": lambda: draft.cards(tables),
        "draft.compare": lambda: draft.compare(tables, *draft.board(tables)["name"][:2]),
        "draft.backtest": lambda: draft.backtest(tables),
        "report.write_draft_report": lambda: report.write_draft_report(tables, scratch / "d.html"),
        "GeneticSelector.fit": lambda: selection.GeneticSelector().fit(features, heavy),
    }


def run(data: Path) -> None:
    logging.getLogger("formbook").setLevel(logging.ERROR)
    results = [data / "football-data" / tier for tier in ("top-flights", "second-tiers")]
    with tempfile.TemporaryDirectory() as folder:
        scratch, nfl = Path(folder), data / "draft"
        header = ["Command", "Sample, s", "Real data, s", "again"]
        show([*header, "Peak, MB"], processes(data, scratch))
        small = calls([], [], None, scratch)
        large = calls(results, [nfl], "2025-03-01", scratch)
        show(
            ["Call", "Sample, ms", "Real data, ms"],
            (
                (f"`{name}`", *(f"{1000 * call(own[name], 2).wall:,.0f}" for own in (small, large)))
                for name in small
            ),
        )
