"""`formbook draft export`."""

from typing import Annotated

import typer

from formbook import draft
from formbook.cli.draft.options import Data
from formbook.cli.options import ColumnOption, option
from formbook.cli.output import table, write_out
from formbook.messages import printable
from formbook.tables.addresses import hide_password


def export(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="The three tables: a folder or a database URL.")
    ],
    to: Annotated[
        str, option("Such as sqlite:///nfl.db or mysql://user:password@host/nfl", metavar="URL")
    ],
    replace: Annotated[bool, option("Overwrite tables of the same names.", "--replace")] = False,
    column: ColumnOption = None,
) -> None:
    """Write the tables, features and labels to a database: all of them or none."""
    written = draft.export(Data([data], column).tables, to, replace)
    summary = [
        {"Table": name, "Rows": len(it), "Columns": it.width} for name, it in written.items()
    ]
    write_out(printable(table(summary, f"Written to {hide_password(to)}", Rows=",")) + "\n")
