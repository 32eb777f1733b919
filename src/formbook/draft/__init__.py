"""Ranked boards of NFL prospects. Names are imported on first use, to keep `--help` quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from formbook.draft.explanation import Cards, cards, player
    from formbook.draft.features import feature_table
    from formbook.draft.labels import Label, label_table
    from formbook.draft.methods import Evolve
    from formbook.draft.ranking import board, feature_use
    from formbook.draft.replication import study
    from formbook.draft.sources.export import export
    from formbook.draft.sources.fetch import fetch
    from formbook.draft.tables import Tables, read_tables
    from formbook.draft.track_record import Backtest, backtest

__all__ = [
    "Backtest",
    "Cards",
    "Evolve",
    "Label",
    "Tables",
    "backtest",
    "board",
    "cards",
    "export",
    "feature_table",
    "feature_use",
    "fetch",
    "label_table",
    "player",
    "read_tables",
    "study",
]

_HOMES = {
    "explanation": ("Cards", "cards", "player"),
    "features": ("feature_table",),
    "labels": ("Label", "label_table"),
    "methods": ("Evolve",),
    "ranking": ("board", "feature_use"),
    "replication": ("study",),
    "sources.export": ("export",),
    "sources.fetch": ("fetch",),
    "tables": ("Tables", "read_tables"),
    "track_record": ("Backtest", "backtest"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
