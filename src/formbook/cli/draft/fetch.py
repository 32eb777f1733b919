"""`formbook draft fetch`."""

import shlex
from pathlib import Path
from typing import Annotated

from formbook.cli.options import MirrorOption, option
from formbook.cli.output import table, write_out
from formbook.messages import printable, progress_bar


def fetch(
    out: Annotated[Path, option("Where to keep the tables.", metavar="FOLDER")] = Path("nfl"),
    mirror: MirrorOption = None,
) -> None:
    """Download real prospects with their college and NFL seasons, and the coming class.

    Run it again to bring them up to date. A table that you have edited is never overwritten.
    """
    import polars as pl

    from formbook.draft.sources import fetch as sources
    from formbook.draft.sources.publishers import CREDIT

    with progress_bar("Downloading") as progress:
        fetched = sources.fetch(out, mirror, progress)

    rows = []
    for name, frame in fetched.tables.items():
        years = frame["draft_year" if name == "prospects" else "season"]
        span = "-".join(dict.fromkeys(map(str, [years.min(), years.max()]))) if len(years) else ""
        rows.append({"Table": str(fetched.paths[f"{name}.csv"]), "Rows": len(frame), "Years": span})
    joins = fetched.joins.group_by(pl.col("sought").alias("Joined to"), maintain_order=True).agg(
        Sought=pl.len(), Found=pl.col("found").sum()
    )
    blocks = [
        table(rows, Rows=","),
        table(joins, Sought=",", Found=","),
        f"The rest are listed in {fetched.paths[sources.UNJOINED]}. Most are from small schools,\n"
        "or never signed: a prospect with no NFL record counts as never having played.",
        CREDIT.strip(),
        f"Next: formbook draft board {shlex.quote(str(out))}",
    ]
    write_out(printable("\n\n".join(blocks)) + "\n")
