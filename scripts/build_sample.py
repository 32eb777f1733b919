"""Rebuild the built-in sample from `football.json` in the npm package vega-datasets.

Run from the project's folder, with npm installed: python scripts/build_sample.py
"""

import gzip
import subprocess
import tarfile
import tempfile
from pathlib import Path

import polars as pl

PACKAGE = "vega-datasets@3.3.1"
SAMPLE = Path("src/formbook/matches/data/sample.csv.gz")

with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True)
    with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
        matches = pl.read_json(package.extractfile("package/data/football.json").read())

table = (
    matches.rename({"division": "league", "home_team": "home", "away_team": "away"})
    .drop_nulls("home_score")  # four matches that stand again on the dates when they were played
    .sort("date", "league", "home")
)
SAMPLE.write_bytes(gzip.compress(table.write_csv().encode(), mtime=0))
print(f"{SAMPLE}: {len(table):,} matches, {SAMPLE.stat().st_size:,} bytes")
