"""Every command as a whole process and every public call, on the samples and on real data."""

import logging
import tempfile
from pathlib import Path

import formbook as fb
from benchmarks.measure import call, formbook, process, show
from formbook import draft, report, selection
from formbook.tables.write import write_file


def commands(results, nfl, scratch):
    """Each command's arguments for the sample, and for real data."""
    page, model = ["--out", scratch / "page.html"], ["--out", scratch / "model.json"]
    day = ["--as-of", "2025-03-01"]
    for name, options, real in [
        ("forecast", [], [*results, *day]),
        ("ratings", [], results),
        ("fit", model, results),
        ("backtest", [], results),
        ("simulate", [], [*results, *day]),
        ("inspect", [], results),
        ("report", page, [*results, *day]),
        ("draft board", [], [nfl]),
        ("draft backtest", [], [nfl]),
        ("draft report", page, [nfl]),
    ]:
        yield name, [*name.split(), *options], [*name.split(), *real, *options]
    export = ["draft", "export", "--to", f"sqlite:///{scratch}/nfl.db", "--replace"]
    for name, frame in draft.read_tables().frames().items():
        write_file(scratch / "simulated" / f"{name}.csv", frame.write_csv())
    yield "draft export", [*export, scratch / "simulated"], [*export, nfl]
    player = draft.board(draft.read_tables())["name"][0]
    yield "draft player", ["draft", "player", player], ["draft", "player", "Derrick Henry", nfl]
    study = ["draft", "study", "--learner", "naive-bayes"]
    yield "draft study --learner naive-bayes", study, [*study, nfl]


def processes(results, nfl, scratch):
    yield "`--help`", "", f"{process(formbook('--help')).wall:.2f}", "", "", "", ""
    for i, (name, small, large) in enumerate(commands(results, nfl, scratch)):
        uncompiled = {"NUMBA_CACHE_DIR": str(scratch / f"compiled-{i}")}
        cells = [f"{process(formbook(*small), 1, uncompiled, fresh_cache=True).wall:.1f}"]
        process(formbook(*small), 1, fresh_cache=True)  # compiles what the usual cache lacks
        for arguments in (small, large):
            kept = {"FORMBOOK_CACHE": str(scratch / f"cache-{i}-{len(cells)}")}
            new, again = (process(formbook(*arguments), 1, kept) for _ in range(2))
            cells += [f"{new.wall:.2f}", f"{again.wall:.2f}"]
        yield f"`{name}`", *cells, f"{new.megabytes:,.0f}"


def calls(sources, nfl, day, scratch):
    results, tables = fb.read_results(*sources, as_of=day), draft.read_tables(*nfl)
    model, record = fb.fit(results), fb.backtest(results)
    home, away = model.ratings()["team"][:2]
    features = draft.feature_table(tables).select("height", "weight", "forty", "vertical", "cone")
    heavy = (features["weight"].fill_null(0) > 230).to_numpy()

    def fresh():
        return fb.Model(model.parameters, results)

    return {
        "read_results": lambda: fb.read_results(*sources),
        "fit, elo": lambda: fb.fit(results, "elo"),
        "fit, goals": lambda: fb.fit(results),
        "Model.forecasts": lambda: fresh().forecasts(),
        "Model.forecast, once replayed": lambda: model.forecast(home, away).handicap(-0.25),
        "Model.ratings": lambda: fresh().ratings(),
        "Model.history": lambda: fresh().history(),
        "Model.save, load_model": lambda: (
            model.save(scratch / "m.json"),
            fb.load_model(scratch / "m.json", results),
        ),
        "backtest": lambda: fb.backtest(results),
        "Backtest.summary": lambda: record.summary("season"),
        "simulate": lambda: fb.simulate(model),
        "report.write_report": lambda: report.write_report(results, scratch / "page.html"),
        "draft.read_tables": lambda: draft.read_tables(*nfl),
        "draft.board": lambda: draft.board(tables),
        "draft.cards": lambda: draft.cards(tables),
        "draft.backtest": lambda: draft.backtest(tables),
        "report.write_draft_report": lambda: report.write_draft_report(tables, scratch / "d.html"),
        "GeneticSelector.fit": lambda: selection.GeneticSelector().fit(features, heavy),
    }


def run(data: Path) -> None:
    logging.getLogger("formbook").setLevel(logging.ERROR)
    results = [data / "football-data" / tier for tier in ("top-flights", "second-tiers")]
    with tempfile.TemporaryDirectory() as folder:
        scratch, nfl = Path(folder), data / "draft"
        header = ["Command", "First ever, s", "Sample, s", "again", "Real data, s", "again"]
        show([*header, "Peak, MB"], processes(results, nfl, scratch))
        small = calls([], [], None, scratch)
        large = calls(results, [nfl], "2025-03-01", scratch)
        show(
            ["Call", "Sample, ms", "Real data, ms"],
            (
                (f"`{name}`", *(f"{1000 * call(own[name], 2).wall:,.0f}" for own in (small, large)))
                for name in small
            ),
        )
