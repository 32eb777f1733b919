from . import draft, report, selection
from .matches.backtesting import Backtest, backtest
from .matches.fitting import fit, load_model
from .matches.markets import Bet, Forecast
from .matches.model import Model
from .matches.reading import read_results, sample
from .matches.results import Results
from .matches.season import simulate
from .messages import InputError

__all__ = [
    "Backtest",
    "Bet",
    "Forecast",
    "InputError",
    "Model",
    "Results",
    "backtest",
    "draft",
    "fit",
    "load_model",
    "read_results",
    "report",
    "sample",
    "selection",
    "simulate",
]
