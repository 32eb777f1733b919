"""Run the named suites, or all of them, and print their tables as Markdown."""

import argparse
import importlib
import os
import pkgutil
import platform
from pathlib import Path

from benchmarks import suites

known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suite", nargs="*", help=f"any of: {', '.join(known)}")
parser.add_argument(
    "--data",
    type=Path,
    default=os.environ.get("FORMBOOK_TEST_DATA"),
    help="the folder of real data (default: $FORMBOOK_TEST_DATA)",
)
args = parser.parse_args()
if unknown := set(args.suite) - set(known):
    parser.error(f"no such suite: {', '.join(sorted(unknown))}")
if not (args.data and args.data.is_dir()):
    parser.error("name the folder of real data with --data or FORMBOOK_TEST_DATA")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in args.suite or known:
    print(f"\n## {name}", flush=True)
    importlib.import_module(f"benchmarks.suites.{name}").run(args.data.resolve())
