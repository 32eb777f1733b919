"""The user's own names for teams and leagues."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from formbook.matches.names import fold
from formbook.messages import InputError
from formbook.tables.headers import Layout
from formbook.tables.read import read_table
from formbook.tables.sources import find_sources

_ALIASES = Layout(
    "file of aliases",
    {"alias": ["from", "old", "spelling"], "name": ["to", "new", "team", "canonical"]},
    required=("alias", "name"),
)


def read_aliases(aliases: Any) -> dict[str, str]:
    """Each alias with its final name. A name that is its own alias is never merged by rule."""
    if aliases is None or (isinstance(aliases, Mapping) and not aliases):
        return {}
    if isinstance(aliases, Mapping):
        aliases = pl.DataFrame({"alias": list(aliases), "name": list(aliases.values())})
    table = read_table(find_sources(aliases), _ALIASES)
    pairs = list(zip(table.text("alias", True), table.text("name", True), strict=True))
    names: dict[str, str] = {}
    for index, (alias, name) in enumerate(pairs):
        if names.setdefault(fold(alias), name) != name:
            table.fail(index, f"is already an alias of {names[fold(alias)]!r}. Keep one.", "alias")
    final = {}
    for index, (alias, name) in enumerate(pairs):
        seen = {fold(alias)}
        while fold(name) in names and fold(names[fold(name)]) != fold(name):
            if fold(name) in seen:
                raise InputError(f"{table.place(index)}: the aliases of {alias!r} go in a circle.")
            seen.add(fold(name))
            name = names[fold(name)]
        final[alias] = name
    return final


def apply_aliases(rows: pl.DataFrame, aliases: Mapping[str, str]) -> pl.DataFrame:
    if not aliases:
        return rows
    by_fold = {fold(alias): name for alias, name in aliases.items()}
    for column in ("league", "home", "away"):
        spellings = rows[column].unique().drop_nulls()
        rows = renamed(rows, {it: by_fold.get(fold(it), it) for it in spellings}, column)
    return rows


def renamed(rows: pl.DataFrame, names: Mapping[str, str], *columns: str) -> pl.DataFrame:
    changes = {old: new for old, new in names.items() if old != new}
    return rows.with_columns(pl.col(columns).replace(changes)) if changes else rows
