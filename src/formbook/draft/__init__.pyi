from .explanation import Cards, cards, player
from .features import feature_table
from .labels import Label, label_table
from .methods import Evolve
from .ranking import board, feature_use
from .replication import study
from .sources.export import export
from .sources.fetch import fetch
from .tables import Tables, read_tables
from .track_record import Backtest, backtest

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
