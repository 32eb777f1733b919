"""The `formbook` command. Each command imports what it needs only when it runs."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

from formbook.cli import draft
from formbook.cli.matches import backtest, fetch, fit, forecast, inspect, ratings, report, simulate
from formbook.cli.options import add_command, option
from formbook.cli.passwords import PasswordHidingGroup
from formbook.cli.rehearsal import rehearse_when_compiling
from formbook.messages import InputError, log, printable

app = typer.Typer(
    cls=PasswordHidingGroup,
    help="Sports prediction by evolutionary search: match forecasts and NFL draft boards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (forecast, ratings, fit, backtest, simulate, report, inspect, fetch):
    add_command(app, command)
app.add_typer(draft.app, name="draft")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("formbook", version("formbook"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, option("Show the version and exit.", "--version", callback=_show_version)
    ] = False,
) -> None: ...


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar stands in for it while it shows.
        print(printable(record.getMessage()), file=sys.stderr)


def main(args: list[str] | None = None) -> None:
    if args is None:  # the process is ours
        # Libraries make many lasting objects as they load. Searching them for garbage, then and
        # at exit, would take a quarter of a short command's time.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        # Our matrices are small, so OpenBLAS's threads would only spin on cores that kernels need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Windows would write redirected output in a code page that lacks many teams' letters.
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        rehearse_when_compiling("".join(sys.argv[1:2]))
    handler = _ToStandardError()
    log.addHandler(handler)
    try:
        app(args, prog_name="formbook")
    except InputError as error:
        log.error("Error: %s", error)
        sys.exit(2)
    finally:
        log.removeHandler(handler)
