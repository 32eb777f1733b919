"""A file may be named for its league, as `eng.1.csv` is, and its folder for its season."""

import re
from pathlib import Path

import polars as pl

from formbook.matches.leagues.naming import country, decode, title
from formbook.tables.table import Origin, Table

_CODE = re.compile(r"(?<![a-z])[a-z]{2,4}\.(\d\w?|[a-z]+)(?![a-z\d])")
_SEASON = re.compile(r"\b\d{4}(-\d\d)?$")


def league_of_file(origin: Origin) -> str | None:
    """This comes before a JSON file's own title, which drifts between openfootball's seasons."""
    name = Path(origin.name).name.lower().removesuffix(".gz")
    stem = name.rpartition(".")[0]
    if not name.endswith(".json"):
        # `part.1` has the form of a code, but no country.
        return stem if decode(stem) and (country(stem) or title(stem) != stem) else None
    return next((it[0] for it in _CODE.finditer(stem) if decode(it[0])), None)


def seasons_of_folders(table: Table, date: pl.Series) -> pl.Series:
    """openfootball's folders are sure, where dates alone would take Brazil's 2020 for 2020-21."""
    folders = pl.Series(map(_season_of_folder, table.origins), dtype=pl.String)
    seasons = folders.gather(table.frame["_sheet"])
    if not folders.count():
        return seasons
    rows = pl.DataFrame({"sheet": table.frame["_sheet"], "date": date, "season": seasons})
    named = pl.col("season").str.head(4).cast(pl.Int32)
    fits = (pl.col("date").dt.year().min().over("sheet") - named).is_between(0, 1)
    return rows.select(pl.when(fits).then("season")).to_series()


def _season_of_folder(origin: Origin) -> str | None:
    if ".json" in origin.name and league_of_file(origin):
        found = _SEASON.search(Path(origin.name).parent.name)
        return found[0] if found else None
    return None
