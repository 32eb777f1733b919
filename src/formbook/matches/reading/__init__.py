"""From the files that people have to one checked table. `read.py` lists the steps in order."""

from formbook.matches.reading.read import read_results, sample

__all__ = ["read_results", "sample"]
