"""What counts as success: the labels, and each player's outcome."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from formbook.draft.fantasy import FINISHES, season_points
from formbook.draft.reading.recognise import column_name
from formbook.draft.reading.tables import Tables
from formbook.draft.value import finished_seasons, season_values
from formbook.messages import InputError, did_you_mean


class Kind(NamedTuple):
    """All that differs between labels. The expressions read the columns of `outcomes`."""

    meaning: str
    """Of a hit. It may hold the label's `name`, `share` and `seasons`."""
    measure: pl.Expr
    """The number behind the label, which teaches more than a yes or a no."""
    hit: Callable[[float, pl.Expr], pl.Expr]
    """From the share, and who the training players are."""
    share: float = 0
    is_top_share: bool = False
    """Then hits are as common at every position."""
    projected: str | None = None
    """The board's column for the projected `amount`, if there is one."""
    finishes: tuple[int, ...] = ()
    """The fantasy ranks whose chances a board gives. The last is the hit."""


def _in_top(number: pl.Expr, least: pl.Expr | int, share: float, training: pl.Expr) -> pl.Expr:
    bar = number.filter(training).quantile(1 - share, "linear").over("position")
    return (number >= bar) & (number > least)


_VALUE, _AMOUNT, _GAMES = pl.col("value"), pl.col("amount"), pl.col("games_share")
_STARTER = Kind(
    "a value in the top {share:.0%} at his position over {seasons}",
    _VALUE.clip(lower_bound=0).sqrt(),
    lambda share, training: _in_top(_VALUE, 0, share, training),
    share=0.15,
    is_top_share=True,
)
KINDS = {
    "durable": Kind(
        "playing {share:.0%} of the games in {seasons}",
        _GAMES,
        lambda share, _: share <= _GAMES,
        share=0.75,
    ),
    "starter": _STARTER,
    "elite": _STARTER._replace(share=0.05),
    "fantasy": Kind(
        f"a top-{FINISHES[-1]} season at his position in {{seasons}}",
        _AMOUNT.sqrt(),
        lambda *_: pl.col(f"top_{FINISHES[-1]}"),
        projected="points",
        finishes=FINISHES,
    ),
}
_OWN_FLAG = Kind("a 1 in your column {name}", _AMOUNT, lambda *_: _AMOUNT == 1)
_OWN_NUMBER = _STARTER._replace(
    meaning="the top {share:.0%} at his position in your column {name}",
    measure=_AMOUNT,
    hit=lambda share, training: _in_top(_AMOUNT, _AMOUNT.filter(training).min(), share, training),
    projected="projection",
)
THESIS_LABELS = tuple(name for name, kind in KINDS.items() if kind.share)
_SCORING = {1: "PPR", 0.5: "half-PPR", 0: "non-PPR"}


@dataclass(frozen=True)
class Label:
    name: str = "starter"
    """`starter`, `elite`, `durable`, `fantasy`, or a column of the prospects table."""
    window: int = 4
    """The seasons that count, from the draft year on."""
    threshold: float | None = None
    """The top share by value or, for `durable`, the least share of games played."""
    ppr: float = 1.0
    """The fantasy points for a catch."""
    numeric: bool = field(default=False, repr=False)
    """Whether the user's column holds more than 0 and 1. `as_label` finds that out."""

    def __post_init__(self) -> None:
        if not 1 <= self.window <= 30:
            raise InputError(f"The window is from 1 to 30 seasons, not {self.window}.")
        if not 0 <= self.ppr <= 2:
            raise InputError(f"A catch is worth from 0 to 2 points, such as 0.5, not {self.ppr:g}.")
        if self.threshold is not None and self.name not in THESIS_LABELS:
            names = ", ".join(THESIS_LABELS)
            raise InputError(f"A threshold applies to {names}, not {self.name!r}.")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise InputError(f"The threshold is a share, such as 0.15, not {self.threshold:g}.")

    @property
    def kind(self) -> Kind:
        return KINDS.get(self.name, _OWN_NUMBER if self.numeric else _OWN_FLAG)

    @property
    def is_own(self) -> bool:
        return self.name not in KINDS

    @property
    def projected(self) -> str | None:
        return self.kind.projected

    @property
    def scoring(self) -> str:
        return f"{_SCORING.get(self.ppr, f'{self.ppr:g}-PPR')} points"

    @property
    def share(self) -> float:
        return self.threshold or self.kind.share

    @property
    def seasons(self) -> str:
        return f"his first {self.window} seasons" if self.window > 1 else "his first season"

    @property
    def meaning(self) -> str:
        return self.kind.meaning.format(name=self.name, share=self.share, seasons=self.seasons)

    def shown(self, amount: float) -> str:
        """A projected amount, as people read it. One of the user's own may be of any size."""
        return f"{amount:z.3g}" if self.is_own and abs(amount) < 100 else f"{amount:z,.0f}"

    def hit(self, training: pl.Expr) -> pl.Expr:
        """Who succeeded, by a bar that the training players set; null where it is not known yet."""
        return self.kind.hit(self.share, training)


def as_label(label: str | Label, tables: Tables | None = None) -> Label:
    """With `tables`, a label of the user's own is checked, and knows whether it is numeric."""
    label = label if isinstance(label, Label) else Label(label)
    if tables is None or not label.is_own:
        return label
    return replace(label, numeric=not _own_column(tables, label).is_in([0.0, 1.0]).all())


def outcomes(tables: Tables, label: Label, careers: bool = False) -> pl.DataFrame:
    """For each prospect, in order: `games`, `games_share`, `value`, and the label's `measure`.

    A label that is projected adds its `amount`, and `fantasy` also `surplus`, `top_12`, `top_24`.

    All are null unless the tables hold every season of his window. With `careers`, the window
    runs to the last season in the tables instead.
    """
    c, players = pl.col, _with_windows(tables, None if careers else label.window)
    totals = _totals(players, season_values(tables.pro_seasons, tables.prospects))
    result = totals.select(
        "games", games_share=c("games") / c("possible"), value=c("value") / c("seasons")
    )
    if label.is_own:
        result = result.with_columns(amount=_own_column(tables, label))
    elif label.kind.finishes:
        totals = _totals(players, season_points(tables.pro_seasons, tables.prospects, label.ppr))
        result = result.hstack(
            totals.select(
                *(c(f"top_{n}") > 0 for n in label.kind.finishes),
                amount=c("points").clip(lower_bound=0) / c("seasons"),
                surplus=c("surplus") / c("seasons"),
            )
        )
    return result.with_columns(measure=label.kind.measure)


def _with_windows(tables: Tables, window: int | None) -> pl.DataFrame:
    """The prospects, with the `seasons` and `possible` games of their window if it is over."""
    finished = finished_seasons(tables.pro_seasons)
    spans = []
    for year in tables.classes:
        seasons = range(year, year + window if window else max(finished, default=0) + 1)
        if seasons and finished.keys() >= set(seasons):
            spans.append((year, len(seasons), sum(finished[season] for season in seasons)))
    schema = dict.fromkeys(["draft_year", "seasons", "possible"], pl.Int32)
    return tables.prospects.select("player_id", "draft_year").join(
        pl.DataFrame(spans, schema, orient="row"), "draft_year", "left", maintain_order="left"
    )


def _totals(players: pl.DataFrame, by_season: pl.DataFrame) -> pl.DataFrame:
    """The players, with each number summed over their window. One who never played has 0."""
    c = pl.col
    numbers = c(by_season.drop("player_id", "season").columns)
    sums = (
        by_season.join(players, on="player_id")
        .filter(c("season") < c("draft_year") + c("seasons"))
        .sort("player_id", "season")
        .group_by("player_id")
        .agg(numbers.sum().round(9))
    )
    return players.join(sums, on="player_id", how="left", maintain_order="left").with_columns(
        pl.when(c("seasons").is_not_null()).then(numbers.fill_null(0))
    )


def label_table(tables: Tables, window: int = 4) -> pl.DataFrame:
    """Each prospect's value, share of games and three labels, with bars set by all invitees."""
    frame = tables.prospects.select("player_id", "position", "combine_invite")
    frame = frame.hstack(outcomes(tables, Label(window=window)))
    hits = {name: Label(name).hit(pl.col("combine_invite")) for name in THESIS_LABELS}
    return frame.select("player_id", "value", "games_share", **hits)


def _own_column(tables: Tables, label: Label) -> pl.Series:
    name = column_name(label.name)
    if name not in tables.own_columns:
        hint = did_you_mean(label.name, [*KINDS, *tables.own_columns])
        raise InputError(
            f"The label is {', '.join(KINDS)} or a column of numbers in the prospects table, "
            f"not {label.name!r}.{hint}"
        )
    return tables.prospects[name]
