"""The `formbook draft` group of commands."""

import typer

app = typer.Typer(
    help="Rank NFL prospects from their college and combine numbers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
