"""`report` and `draft report`."""

from pathlib import Path
from typing import Annotated

import typer

from formbook.cli import draft_options
from formbook.cli.data import (
    AliasesOption,
    AsOfOption,
    DataArgument,
    DateOrderOption,
    FixturesOption,
    load_results,
)
from formbook.cli.draft_options import Goal, Search, grouped
from formbook.cli.matches import ModelOption, SignalsOption
from formbook.cli.options import ColumnOption, JobsOption, SeedOption
from formbook.cli.simulate import (
    DeductOption,
    MeetingsOption,
    RulesOption,
    RunsOption,
    parse_deductions,
    parse_meetings,
)
from formbook.messages import notice, progress_bar

PageOption = Annotated[Path, typer.Option("--out", metavar="FILE", help="Where to write the page.")]


def report(
    data: DataArgument = None,
    out: PageOption = Path("report.html"),
    fixtures: FixturesOption = None,
    as_of: AsOfOption = None,
    runs: RunsOption = 100_000,
    meetings: MeetingsOption = None,
    rules: RulesOption = None,
    deduct: DeductOption = None,
    model: ModelOption = None,
    signals: SignalsOption = None,
    seed: SeedOption = 1,
    jobs: JobsOption = None,
    column: ColumnOption = None,
    aliases: AliasesOption = None,
    date_order: DateOrderOption = None,
) -> None:
    """Write forecasts, season odds, ratings and the track record as one web page."""
    from formbook.report import write_report

    stated, deductions = parse_meetings(meetings), parse_deductions(deduct)
    results = load_results(data, column, aliases, date_order, as_of, fixtures)
    with progress_bar("Making the report") as progress:
        write_report(
            results,
            out,
            model,
            signals=signals,
            runs=runs,
            rules=[rules, stated],
            deductions=deductions,
            seed=seed,
            jobs=jobs,
            remember=True,
            progress=progress,
        )
    notice(f"Wrote {out}. Open it in a browser.")


@grouped
def draft_report(
    data: draft_options.DataArgument = None,
    *,
    out: PageOption = Path("board.html"),
    year: draft_options.YearOption = None,
    position: draft_options.PositionOption = None,
    after_draft: draft_options.AfterDraftOption = False,
    goal: Goal,
    column: ColumnOption = None,
    learner: draft_options.LearnerOption = None,
    search: Search,
    seed: SeedOption = 1,
    jobs: JobsOption = None,
) -> None:
    """Write a class's board, player cards and the track record as one web page."""
    from formbook.report import write_draft_report

    tables = draft_options.load(data, column)
    with search.evolve(learner) as chosen, progress_bar("Searching") as progress:
        write_draft_report(
            tables,
            out,
            year,
            position,
            label=goal.as_label(),
            after_draft=after_draft,
            train_from=goal.train_from,
            search=chosen,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    notice(f"Wrote {out}. Open it in a browser.")
