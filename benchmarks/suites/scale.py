"""Replaying and fitting 40 leagues, from 300,000 matches to ten times that."""

import json
import tempfile
from pathlib import Path

from benchmarks.measure import formbook, process, show
from benchmarks.suites.reading import write_leagues


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        for size in (300_000, 3_000_000):
            folder = Path(scratch, str(size))
            folder.mkdir()
            count = f"{write_leagues(folder, size, files=40):,}"
            for name in ("elo", "goals"):
                saved = Path(scratch, f"{name}.json")
                if not saved.exists():
                    fit = formbook("fit", folder, "--model", name, "--out", saved)
                    cost = process(fit, 1, fresh_cache=True)
                    generations = len(json.loads(saved.read_text())["fit"]["loss_per_generation"])
                    task = f"fit `{name}`, {generations} generations"
                    yield count, task, f"{cost.wall:.1f}", f"{cost.megabytes:,.0f}"
                cost = process(formbook("ratings", folder, "--model", saved), 1)
                yield (
                    count,
                    f"read and replay `{name}`",
                    f"{cost.wall:.1f}",
                    f"{cost.megabytes:,.0f}",
                )


def run(data: Path) -> None:
    show(["Matches", "Whole process", "Seconds", "Peak, MB"], rows())
