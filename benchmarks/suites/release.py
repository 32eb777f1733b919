"""This code beside release 0.1.0, which is taken from the git history, in turns."""

import compileall
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import formbook, process, show

_RELEASE = "15e892e"
_ROOT = Path(__file__).parents[2]
_TURNS = 5
_MID_SEASON = ["--as-of", "2025-03-01"]


def _installed(scratch: Path) -> list[Path]:
    """The release and this code, each with its bytecode and no kernel, as pip leaves them."""
    archive = subprocess.check_output(["git", "archive", _RELEASE, "src"], cwd=_ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
    shutil.copytree(_ROOT / "src", scratch / "now", ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(scratch, quiet=1)
    return [scratch / "src", scratch / "now"]


def rows(results: list[Path], sources: list[Path], scratch: Path):
    page = scratch / "page.html"

    def seconds(command: list[object], source: Path, kernels: str) -> float:
        page.unlink(missing_ok=True)
        env = {"PYTHONPATH": str(source), "NUMBA_CACHE_DIR": str(scratch / kernels)}
        return process(command, 1, env, fresh_cache=True).wall

    for name, options in (("forecast", []), ("report", ["--out", page])):
        for what, when, kernels in (
            ("first after installing", [], [f"{name}{turn}" for turn in range(2)]),
            ("with an empty cache", [], [f"{name}0"] * _TURNS),
            ("the same in mid-season", _MID_SEASON, [f"{name}0"] * _TURNS),
        ):
            command = formbook(name, *results, *when, *options)
            costs = [seconds(command, source, it) for it in kernels for source in sources]
            then, now = min(costs[::2]), min(costs[1::2])
            yield f"`{name}`, {what}", f"{then:.2f}", f"{now:.2f}", f"{then / now:.2f}×"


def rps(results: list[Path], source: Path, scratch: Path) -> str:
    command = formbook("backtest", *results, "--from", "2015-07-01", "--format", "json")
    env = os.environ | {"PYTHONPATH": str(source), "FORMBOOK_CACHE": str(scratch / "cache")}
    rows = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    return f"{next(row['rps'] for row in rows if row['model'] == 'goals'):.5f}"


def run(data: Path) -> None:
    results = [data / "football-data" / tier for tier in ("top-flights", "second-tiers")]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sources = _installed(scratch)
        show(["Eight leagues", "0.1.0, s", "Now, s", "Faster by"], rows(results, sources, scratch))
        show(["0.1.0's RPS", "Now"], [[rps(results, source, scratch) for source in sources]])
