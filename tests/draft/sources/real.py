"""The publishers' real files for a mirror, and how a fetch of them compares with the reference."""

from typing import NamedTuple

import polars as pl

from formbook.draft.sources.names import school
from tests.draft.sources.invented import encode


class Agreement(NamedTuple):
    fetched: int
    reference: int
    both: int
    differing: dict[str, int]
    """By column: the rows in which both have a value, and not the same one."""


def real_files(data):
    files = {path.name: path.read_bytes() for path in (data / "nflverse").iterdir()}
    snaps = pl.read_parquet(files.pop("snap_counts_2021_2025.parquet"))
    return files | {
        f"snap_counts_{season}.parquet": encode(".parquet", rows)
        for (season,), rows in snaps.group_by("season")
    }


def compare(fetched, reference):
    """An `Agreement` for each table, over the classes and seasons that were fetched."""
    result = {}
    for name in ["prospects", "college_seasons", "pro_seasons"]:
        ours, theirs = (
            pl.read_csv(folder / f"{name}.csv", infer_schema_length=None)
            for folder in (fetched, reference)
        )
        year = "draft_year" if name == "prospects" else "season"
        theirs = theirs.filter(pl.col(year) >= ours[year].min()).with_columns(
            school(pl.col("^school$"))
        )
        both = ours.join(theirs, on=["player_id", year])
        differing = {
            column: count
            for column in ours.drop("player_id", year).columns
            if ours[column].count() and (count := (both[column] != both[f"{column}_right"]).sum())
        }
        result[name] = Agreement(len(ours), len(theirs), len(both), differing)
    return result
