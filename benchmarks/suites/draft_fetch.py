"""`draft fetch` through a loopback mirror: its cost, and how near it is to the reference."""

import tempfile
from pathlib import Path

import polars as pl

from benchmarks.measure import formbook, process, show
from tests.draft.sources.invented import encode
from tests.draft.sources.real import compare, real_files
from tests.mirror import Mirror


def run(data: Path) -> None:
    with Mirror() as mirror, tempfile.TemporaryDirectory() as scratch:

        def costs(name: str) -> list[list[object]]:
            command = formbook(
                "draft", "fetch", "--mirror", mirror.url, "--out", f"{scratch}/{name}"
            )
            env = {"FORMBOOK_CACHE": f"{scratch}/cache {name}", "no_proxy": "127.0.0.1"}
            runs = {cache: process(command, 1, env) for cache in ("empty", "full")}
            return [
                [
                    name,
                    len(mirror.files),
                    cache,
                    f"{c.wall:.1f}",
                    f"{c.cpu:.1f}",
                    f"{c.megabytes:.0f}",
                ]
                for cache, c in runs.items()
            ]

        mirror.files = real_files(data)
        rows = costs("sample")
        mirror.files |= _every_season(data)
        rows += costs("every season")
        show(["Mirror", "Files", "Cache", "Wall s", "CPU s", "Peak MB"], rows)
        show(
            ["Table", "Fetched", "Reference", "In both", "Cells that differ"],
            [
                [name, *found[:3], ", ".join(f"{k} {n}" for k, n in found.differing.items())]
                for name, found in compare(Path(scratch, "sample"), data / "draft").items()
            ],
        )


def _every_season(data: Path) -> dict[str, bytes]:
    """The files of 2025 under every earlier year, to reach the size of a real fetch."""
    folder = data / "nflverse"
    seasons = {
        "player_box_{}.parquet": (2004, pl.read_parquet(folder / "player_box_2025.parquet")),
        "team_box_{}.parquet": (2004, pl.read_parquet(folder / "team_box_2025.parquet")),
        "snap_counts_{}.parquet": (
            2012,
            pl.read_parquet(next(folder.glob("snap*"))).filter(season=2025),
        ),
        "stats_player_reg_{}.csv": (
            2000,
            pl.read_csv(folder / "stats_player_reg_2025.csv", infer_schema=False),
        ),
    }
    return {
        name.format(year): encode(name, frame.with_columns(season=year))
        for name, (first, frame) in seasons.items()
        for year in range(first, 2025)
    }
