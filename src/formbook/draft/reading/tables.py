"""The prospects, their college seasons and their NFL seasons: read once, checked and typed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from formbook.draft.reading.checks import checked_frames, typed
from formbook.draft.reading.recognise import LAYOUTS, sort_sheets
from formbook.draft.reading.schema import COLLEGE_PLAYERS, EVERYONE, PROSPECTS, TABLES
from formbook.messages import InputError, notice
from formbook.tables.addresses import hide_password, is_url
from formbook.tables.sources import Source, find_sources

SIMULATED = _NO_DATA, _SAVED_SIMULATED = (
    "No data was given, so these players are simulated: none of them is real.",
    "These tables hold simulated players, who are not real.",
)
_SQLITE_FILE = re.compile(r"^sqlite[^:]*:///([^?]+)")


@dataclass(frozen=True)
class Tables:
    """Every column of `schema` is there, blank if the source lacks it."""

    prospects: pl.DataFrame
    college_seasons: pl.DataFrame
    pro_seasons: pl.DataFrame
    files: tuple[Path, ...] = ()
    databases: tuple[str, ...] = field(default=(), repr=False)
    """The addresses that the tables were read from, passwords and all."""
    college_players: pl.DataFrame | None = None
    """The recent seasons of everyone in college, which `fetch` saves beside the three tables."""
    scouts: pl.DataFrame | None = None
    """From scouting sheets: `player_id`, his `score`, and whether a sheet has him (`scouted`)."""
    short_lists: pl.DataFrame | None = None
    """From sheets that are too short for a score: the `sheet`, `player_id` and his `order`."""
    watched: pl.DataFrame | None = None
    """From a watch list: the `player_id` and `draft_year` of those to rank."""

    @property
    def simulated(self) -> bool:
        """Known by their ids, which stay with them in any file or database."""
        return self.prospects["player_id"].str.contains(r"^simulated-\d{4}$").any()

    def wanted(self) -> pl.Expr:
        """Who is to be ranked: everyone, except in a class for which there is a watch list."""
        if self.watched is None:
            return pl.lit(True)
        ids, years = (self.watched[name].implode() for name in ("player_id", "draft_year"))
        return pl.col("player_id").is_in(ids) | ~pl.col("draft_year").is_in(years)

    def awaits_combine(self, year: int) -> bool:
        """Whether some of that class's players are neither invited nor past their draft."""
        players = self.prospects.filter(draft_year=year)
        uninvited = players.filter(self.wanted(), ~pl.col("combine_invite"))
        return not players["pick"].count() and not uninvited.is_empty()

    @property
    def newest(self) -> int:
        """The class to rank when none is named."""
        return max((self.prospects if self.watched is None else self.watched)["draft_year"])

    def without_scouts(self) -> "Tables":
        return replace(self, scouts=None, short_lists=None)

    def frames(self) -> dict[str, pl.DataFrame]:
        return {name: getattr(self, name) for name in TABLES}

    @property
    def classes(self) -> list[int]:
        return self.prospects["draft_year"].unique().sort().to_list()

    @property
    def own_columns(self) -> list[str]:
        """The numeric columns that the user added to the prospects."""
        return sorted(set(self.prospects.columns) - set(PROSPECTS))

    def until(self, last_class: int, last_season: int) -> "Tables":
        """Without later classes and later NFL seasons."""
        prospects = self.prospects.filter(pl.col("draft_year") <= last_class)
        theirs = pl.col("player_id").is_in(prospects["player_id"].implode())
        return replace(
            self,
            prospects=prospects,
            college_seasons=self.college_seasons.filter(theirs),
            pro_seasons=self.pro_seasons.filter(theirs, pl.col("season") <= last_season),
        )


def read_tables(*data: Any, columns: Mapping[str, str] | None = None) -> Tables:
    """Read the three tables; with no data, make the simulated ones.

    `data` is a folder, files, a workbook, a SQLAlchemy URL, Polars or pandas frames, or a dict of
    them by table name. `columns` maps a column to its header, as in `{"forty": "Dash"}`.
    """
    if all(item is None for item in data):
        from formbook.draft.reading.simulated import simulated_frames

        notice(_NO_DATA)
        return _read((simulated_frames(),), columns)
    tables = _read(data, columns)
    if tables.simulated:
        notice(_SAVED_SIMULATED)
    return tables


def _read(data: tuple[Any, ...], columns: Mapping[str, str] | None) -> Tables:
    sources = find_sources(_sources(data))
    cells = sort_sheets(sources, columns or {})
    if "prospects" not in cells:
        titles = (str(item) if isinstance(item, str | Path) else "the data" for item in data)
        where = ", ".join(hide_password(title) if is_url(title) else title for title in titles)
        needed = ", ".join(LAYOUTS["prospects"].required)
        raise InputError(f"Found no prospects table in {where}. It needs the columns {needed}.")
    if "college_seasons" not in cells:
        notice("Found no college_seasons table, so only the prospects' own columns are used.")
    files = [origin.source.path for table in cells.values() for origin in table.origins]
    databases = tuple(filter(is_url, data))
    files += [Path(file) for url in databases for file in _SQLITE_FILE.findall(url)]
    prospects, college, pro = checked_frames(cells).values()
    others = typed(cells[EVERYONE], COLLEGE_PLAYERS) if EVERYONE in cells else None
    paths = tuple(sorted(set(filter(None, files))))
    return Tables(prospects, college, pro, paths, databases, others)


def as_tables(data: Any) -> Tables:
    return data if isinstance(data, Tables) else read_tables(data)


def _sources(data: tuple[Any, ...]) -> Iterator[Any]:
    for item in data:
        if is_url(item):
            from formbook.tables.database import read_database  # needs the extra

            for name, frame in read_database(item, LAYOUTS).items():
                yield Source(f"{hide_password(item)}, table {name}", frame=frame)
        elif isinstance(item, Mapping):
            for name, part in item.items():
                if name not in LAYOUTS:
                    raise InputError(f"The tables are {', '.join(TABLES)}, not {name!r}.")
                for source in find_sources(part):
                    yield source if source.path else replace(source, name=name)
        else:
            yield item
