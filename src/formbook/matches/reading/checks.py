"""Whether the finished table looks like sport. What does not is refused, and reaches no model."""

from datetime import date
from itertools import chain

import numpy as np
import polars as pl

from formbook.matches.reading.decisions import Decisions
from formbook.matches.results import CLOSING_ODDS, MARGIN, ODDS, PLAYED, SPREAD_ODDS
from formbook.messages import counted

_FEWEST = 20  # matches, for any of these to be judged
_SURE = 3.5  # standard errors


def check_sport(rows: pl.DataFrame, as_of: date | None, decisions: Decisions) -> pl.DataFrame:
    """The rows, with spreads put right, and without impossible scores if those may be skipped."""
    known = PLAYED & (pl.col("date") < (as_of or date.max))  # no model will see the later results
    rows = _without_impossible_scores(rows, known, decisions)
    odds = [it for it in (ODDS, CLOSING_ODDS) if it[0] in rows]
    played = (
        rows.lazy()
        .filter(known)
        .select("sheet", "row", "league", "season", *chain(*odds), margin=MARGIN)
        .collect()
    )
    _refuse_winner_first(played, decisions)
    if odds:
        season = played["sheet"].hash() ^ played["league"].hash(1) ^ played["season"].hash(2)
        seasons = np.searchsorted(season.unique().sort().to_numpy(), season.to_numpy())
        for prices in odds:
            _refuse_useless_odds(played, prices, seasons, decisions)
    return _with_true_spreads(rows, decisions) if "spread" in rows else rows


def _without_impossible_scores(
    rows: pl.DataFrame, known: pl.Expr, decisions: Decisions
) -> pl.DataFrame:
    """A score is judged by how far it passes the league's highest few, as those pass the usual."""
    top = pl.max_horizontal("home_score", "away_score")
    if not rows.select(top.max() > 12).item():
        return rows
    scores = rows.select(
        "league", "home", "away", top=pl.when(known, pl.col("status").is_null()).then(top)
    )
    # Cups and friendlies have few matches and wide gaps in class, so they are judged together.
    teams = pl.col("home").append(pl.col("away")).n_unique()
    is_league = (pl.len() >= pl.max_horizontal(_FEWEST, 2 * teams)).over("league")
    scores = scores.with_columns(pl.when(is_league).then("league"))
    top = pl.col("top")
    high = top.drop_nulls().top_k(3 + top.count() // 1000).min()
    beyond = (top - high) / (high - top.median()).clip(3)
    excess = scores.select(pl.when(top.count() >= 10).then(beyond).over("league")).to_series()
    decisions.report(
        rows.filter(excess.is_between(3, 8)), "with a score far above all others: check it"
    )
    return decisions.without(rows, excess > 8, "cannot be a score of this sport. Correct it.")


def _refuse_winner_first(played: pl.DataFrame, decisions: Decisions) -> None:
    sheets, margin = played["sheet"].to_numpy(), played["margin"].to_numpy()
    wins = (np.bincount(sheets, won).astype(int) for won in (margin > 0, margin < 0))
    for sheet, (first, second) in enumerate(zip(*wins, strict=True)):
        if first + second >= _FEWEST and min(first, second) <= (first + second) // 100:
            side, won = ("home", first) if first > second else ("away", second)
            header = decisions.origins[sheet].header
            decisions.refuse(
                f"{decisions.origins[sheet].name}: the side in {header.spelling(side)!r} wins "
                f"{won:,} of the {first + second:,} matches that have a winner, so the result "
                "decides who is named there. Say so with --column winner=HEADER --column "
                "loser=HEADER, and winner_score and loser_score, in place of home and away."
            )
            return


def _refuse_useless_odds(
    played: pl.DataFrame, prices: list[str], seasons: np.ndarray, decisions: Decisions
) -> None:
    """Real odds beat the shares of home wins, draws and away wins. Mixed-up columns do not."""
    chances = np.array([1 / played[column].to_numpy() for column in prices])
    outcome = 1 - np.sign(played["margin"].to_numpy())
    theirs = np.choose(outcome, chances) / np.maximum(np.nansum(chances, axis=0), 0.1)
    priced = np.flatnonzero(theirs > 0)
    if len(priced) < _FEWEST:
        return
    outcome = outcome[priced]
    loss = np.log(np.bincount(outcome)[outcome] / len(outcome) / theirs[priced])
    for group in (played["sheet"].to_numpy()[priced], seasons[priced]):
        count = np.maximum(np.bincount(group), 1)
        mean = np.bincount(group, loss) / count
        error = np.sqrt(np.bincount(group, (loss - mean[group]) ** 2)) / count
        for worse in np.flatnonzero((count >= _FEWEST) & (mean > 0.05 + _SURE * error)):
            own = played[priced[group == worse]]
            decisions.refuse(
                f"{decisions.origins[own['sheet'][0]].name}, rows {min(own['row'])} to "
                f"{max(own['row'])}: the odds of these {counted(len(own), 'match')} forecast worse "
                "than base rates, so their columns must be mixed up. Name the right ones with "
                f"--column {prices[0]}=HEADER --column {prices[-1]}=HEADER, or remove them."
            )
            return


def _with_true_spreads(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Publishers differ on a spread's sign, and some give only its size. The results show which."""
    headers = [origin.header for origin in decisions.origins]
    kinds = {it.cells: sheet for sheet, it in enumerate(headers) if "spread" in it.positions}
    for cells, sheet in kinds.items():
        own = rows["sheet"].is_in([at for at, it in enumerate(headers) if it.cells == cells])
        lines = rows.select("spread", margin=MARGIN).filter(own).drop_nulls()
        if len(lines) < _FEWEST:
            continue
        spread = pl.col("spread")
        agreement, one_sided = lines.select(
            (pl.corr("spread", "margin") * pl.len().sqrt()).fill_nan(0),
            one_sided=(spread >= 0).all() | (spread <= 0).all(),
        ).row(0)
        name = f"{decisions.origins[sheet].name}: {headers[sheet].spelling('spread')!r}"
        if one_sided:
            decisions.tell(f"{name} does not show which side is the favourite: left out.")
            columns = [it for it in ("spread", *SPREAD_ODDS) if it in rows]
            rows = rows.with_columns(pl.when(~own).then(it).alias(it) for it in columns)
        elif agreement < -2:
            decisions.tell(f"{name} is negative where the home side is favoured: taken so.")
            rows = rows.with_columns(spread=pl.when(own).then(0 - spread).otherwise(spread))
    return rows
