"""Options that commands of both halves share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


SeedOption = Annotated[int, typer.Option("--seed", min=0, help="Fixes every random choice.")]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="Threads to use.", show_default="every core")
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format", help="How to write the result.", show_default="table, or as --out ends"
    ),
]
OutOption = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Write the result to this file.")
]
MirrorOption = Annotated[
    str | None,
    typer.Option("--mirror", metavar="URL", help="Download the same paths from this host instead."),
]
