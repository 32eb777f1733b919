"""The draft board: whole-process times, and each method's record beside the order of the draft."""

import logging
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks import measure
from formbook import draft

PERIODS = [(2011, 2016), (2017, 2022), (2011, 2022)]
COPIES = 30


def run(data: Path) -> None:
    logging.getLogger("formbook").setLevel(logging.ERROR)
    tables = draft.read_tables(data / "draft")
    measure.show(["Whole process", "Seconds", "CPU seconds", "MB"], _times(data / "draft", tables))
    header = ["Classes", "Method", "AUC", "Against draft order", "Top 5 hit", "Brier"]
    measure.show([*header, "Mean chance", "Hit rate"], _records(tables))


def _times(folder: Path, tables: draft.Tables) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as large:
        for name, frame in tables.frames().items():
            copies = [frame.with_columns(pl.col("player_id") + f"-{n}") for n in range(COPIES)]
            pl.concat(copies).write_csv(Path(large, f"{name}.csv"))
        api = f"from formbook import draft; draft.board(draft.read_tables({str(folder)!r}))"
        commands = {
            "`draft board`, simulated": measure.formbook("draft", "board"),
            "`draft board`, four positions": measure.formbook("draft", "board", folder),
            "`draft.board` in Python": [sys.executable, "-c", api],
            f"`draft board`, {COPIES * len(tables.prospects):,} prospects": measure.formbook(
                "draft", "board", large
            ),
            "`draft player`": measure.formbook("draft", "player", "Derrick Henry", folder),
            "`draft backtest`, 12 classes": measure.formbook("draft", "backtest", folder),
            "`draft board --method evolve`": measure.formbook(
                "draft", "board", folder, "--method", "evolve"
            ),
        }
        for title, command in commands.items():
            cost = measure.process(command, repeats=2)
            yield [title, f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"]


def _records(tables: draft.Tables) -> Iterator[list[str]]:
    records = {
        method: draft.backtest(tables, 2011, 2022, method=method)
        for method in ("ridge", "logistic", "forest", "evolve")
    }
    records["ridge, after the draft"] = draft.backtest(tables, 2011, 2022, after_draft=True)
    for start, end in PERIODS:
        for method, record in records.items():
            summary = record.between(start, end).summary().filter(position="QB/RB/WR")
            ours, base, order = summary.rows(named=True)
            yield [f"{start}-{end}", method, *_cells(ours, _ranged(order, "auc_gain", "+.3f"))]
        yield [f"{start}-{end}", "draft order", *_cells(order)]
        yield [f"{start}-{end}", "base rate", *_cells(base)]


def _cells(row: dict, lead: str = "") -> list[str]:
    return [
        _ranged(row, "auc", ".3f"),
        lead,
        f"{row['top_hits']:.0%}",
        f"{row['brier']:.3f}",
        f"{row['mean_probability']:.1%}",
        f"{row['hits'] / row['players']:.1%}",
    ]


def _ranged(row: dict, name: str, spec: str) -> str:
    value, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
    return f"{value:{spec}}" + (f" [{low:{spec}}, {high:{spec}}]" if low < high else "")
