"""The whole backtest process, fit included, beside penaltyblog's of the same matches."""

import sys
import tempfile
from pathlib import Path

import formbook as fb
from benchmarks.measure import formbook, process, show


def run(data: Path) -> None:
    folder, start = data / "football-data" / "top-flights", "2015-07-01"
    row = fb.backtest(folder, start=start).summary().row(0, named=True)
    ours = process(formbook("backtest", folder, "--from", start), fresh_cache=True)
    with tempfile.TemporaryDirectory() as scratch:
        score = Path(scratch, "rps")
        peer = process(
            [sys.executable, "-m", "benchmarks.peers.dixon_coles", folder, start, score], 1
        )
        rows = [
            ("penaltyblog, Dixon-Coles weekly", peer, score.read_text()),
            ("`formbook backtest`", ours, f"{row['rps']:.4f} on {row['matches']:,}"),
        ]
    show(
        ["Backtest", "Seconds", "CPU, s", "RPS", "Against penaltyblog"],
        (
            (name, f"{cost.wall:.2f}", f"{cost.cpu:.1f}", rps, f"{peer.wall / cost.wall:.0f}×")
            for name, cost, rps in rows
        ),
    )
