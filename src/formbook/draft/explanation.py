"""A card for every player of a class, from one fit of the default method."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import polars as pl

from formbook.draft.features.catalogue import ESTIMATED, FEATURES, OWN, SCOUTS, yes_or_no
from formbook.draft.features.leaks import DRAFT_ORDER, HINDSIGHT, LEAKS
from formbook.draft.labels import Label
from formbook.draft.methods.dispatch import ridge_predictions
from formbook.draft.methods.logistic import expit
from formbook.draft.methods.ridge import Ridge, fit_ridge
from formbook.draft.ranking import as_board, class_pool
from formbook.draft.reading.people import called
from formbook.draft.reading.schema import MEASUREMENTS
from formbook.draft.reading.sheets import with_sheets
from formbook.draft.reading.tables import Tables
from formbook.draft.training import Floats, PlayerPool
from formbook.messages import InputError, each_notice_once

COMPARABLES = 5
_NOTEWORTHY = 0.05  # in log-odds: about a twentieth of his odds
_AT_THE_COMBINE = set(MEASUREMENTS) - {"age", "wonderlic"}
_MEASURE_COLUMNS = {
    **dict.fromkeys(["player_id", "feature", "title", "theme"], pl.String),
    "value": pl.Float64,
    "text": pl.String,
    "percentile": pl.Float64,
}


@dataclass(frozen=True)
class Cards:
    """Frames that share `player_id`."""

    board: pl.DataFrame
    measures: pl.DataFrame
    """`feature, title, theme, value, text`, and the `percentile`: the share of past prospects at
    his position whom he betters, 0 to 1. Null for a yes or no."""
    reasons: pl.DataFrame
    """`theme`, its `effect` on his probability against being average in it, and `text`."""
    missing: pl.DataFrame
    """`what` is not known of him, and so counts as average."""
    comparables: pl.DataFrame
    """The nearest first: `comparable_id, name, school, draft_year, pick, games, value, hit`."""

    def of(self, player_id: str) -> "Cards":
        return Cards(*(getattr(self, f.name).filter(player_id=player_id) for f in fields(self)))


def cards(
    tables: Tables | Any,
    year: int | None = None,
    position: str | None = None,
    *,
    label: str | Label = "starter",
    after_draft: bool = False,
    train_from: int | None = None,
    scouting: Any = None,
    class_: Any = None,
    overall: bool = False,
) -> Cards:
    """The default board of a class, and the why of every player on it."""
    tables = with_sheets(tables, scouting, class_, year)
    pool, positions = class_pool(tables, year, position, label, after_draft, train_from)
    fit = fit_ridge(pool, after_draft)
    measures = pl.concat(_measures(pool, fit, position) for position in positions)
    return Cards(
        as_board(pool, ridge_predictions(pool, fit, positions, overall), "ridge", after_draft),
        measures,
        pl.concat(_reasons(pool, fit, position, measures) for position in positions),
        pl.concat(_missing(pool, position) for position in positions),
        pl.concat(_comparables(pool, fit, position) for position in positions),
    )


def player(
    tables: Tables | Any,
    name: str,
    year: int | None = None,
    position: str | None = None,
    **options: Any,
) -> Cards:
    """The card of the prospect with this name or id. The keywords are those of `cards`."""
    return compare(tables, name, year=year, position=position, **options)


def compare(
    tables: Tables | Any,
    *names: str,
    year: int | None = None,
    position: str | None = None,
    scouting: Any = None,
    class_: Any = None,
    **options: Any,
) -> Cards:
    """The cards of these prospects, in this order. Each is as he stood before his own draft."""
    tables = with_sheets(tables, scouting, class_, year)
    listed = tables.prospects.filter(tables.wanted())
    found = [called(listed, name, year, position) for name in names]
    if len(set(found)) < len(found) or not found:
        raise InputError("Name two different players to compare.")
    with each_notice_once():
        boards = {
            key: cards(tables, *key, **options) for key in dict.fromkeys(it[1:] for it in found)
        }
    each = [boards[it[1:]].of(it[0]) for it in found]
    return Cards(
        *(pl.concat([getattr(it, f.name) for it in each], how="diagonal") for f in fields(Cards))
    )


def _measures(pool: PlayerPool, fit: Ridge, position: str) -> pl.DataFrame:
    ranked, past = pool.mask("ranked", position), pool.mask("past", position)
    ids = pool.players["player_id"].filter(ranked).to_list()
    unseen = pool.values["career_production"].filter(ranked).is_null()
    estimated = pool.values[ESTIMATED].filter(ranked)
    rows = []
    for feature in fit.inputs.features[position].values():
        if feature is SCOUTS:
            continue
        x = pool.values[feature.name].to_numpy()
        peers, own = np.sort(x[past & ~np.isnan(x)]), x[ranked]
        below = (peers.searchsorted(own, "left") + peers.searchsorted(own, "right")) / 2
        shares = 0.5 + (feature.better or 1) * (below / len(peers) - 0.5)
        for k in np.flatnonzero(~np.isnan(own)).tolist():
            text, share = feature.text(own[k].item()), shares[k]
            if feature.text is yes_or_no:
                share = None
            elif feature.name == "school_pedigree" and unseen[k]:
                text, share = "no credit without statistics", None
            elif feature.theme in ("production", "efficiency") and estimated[k]:
                text = f"about {text}"
            rows.append((ids[k], feature.name, feature.title, feature.theme, own[k], text, share))
    return pl.DataFrame(rows, _MEASURE_COLUMNS, orient="row")


def _reasons(pool: PlayerPool, fit: Ridge, position: str, measures: pl.DataFrame) -> pl.DataFrame:
    features = fit.inputs.features[position]
    themes: dict[str, list[int]] = {}
    for column, feature in features.items():
        theme = feature.title if feature.theme == OWN else feature.theme
        themes.setdefault(theme, []).append(column)
    texts = {row[:2]: row[2] for row in measures.select("player_id", "feature", "text").rows()}
    effects, log_odds, rows = fit.effects, fit.log_odds, []

    for row in np.flatnonzero(pool.mask("ranked", position)).tolist():
        who, pick = pool.players["player_id"][row], pool.players["pick"][row]
        parts = {"draft": (fit.pick_effect[row], f"pick {pick}" if pick else "undrafted")}
        if fit.list_effect[row]:
            parts["short list"] = fit.list_effect[row], _places_on_lists(pool, row)
        for theme, columns in themes.items():
            total = effects[row, columns].sum()
            leading = sorted(columns, key=lambda column: -effects[row, column] * total)[:2]
            named = [features[column] for column in leading if effects[row, column] * total > 0]
            if theme == SCOUTS.theme:
                text = _scouts_view(pool, position, row)
            else:
                text = "; ".join(f"{it.title}: {texts[who, it.name]}" for it in named)
            parts[theme] = total, text
        for theme, (total, text) in sorted(parts.items(), key=lambda part: -part[1][0]):
            if abs(total) >= _NOTEWORTHY:
                effect = expit(log_odds[row]) - expit(log_odds[row] - total)
                rows.append((who, theme, effect, text))
    return pl.DataFrame(
        rows, {"player_id": str, "theme": str, "effect": float, "text": str}, orient="row"
    )


def _scouts_view(pool: PlayerPool, position: str, row: int) -> str:
    score = pool.values[SCOUTS.name].to_numpy()
    ahead = (score[pool.mask("ranked", position)] > score[row]).sum()
    return f"ranked {position}{ahead + 1}" if pool.players["scouted"][row] else "not ranked"


def _places_on_lists(pool: PlayerPool, row: int) -> str:
    place = pl.format("{}{} of the {} listed", "position", pl.col("order").rank("min"), pl.len())
    places = pool.short_lists.with_columns(place=place.over("sheet", "position"))
    return "; ".join(places.filter(row=row)["place"])


def _missing(pool: PlayerPool, position: str) -> pl.DataFrame:
    leaks = [name for name, why in pool.left_out.items() if why in (LEAKS, HINDSIGHT, DRAFT_ORDER)]
    titles = {
        "career_production": "college statistics from the top division",
        ESTIMATED: "his last college season (estimated from the one before)",
    } | {
        feature.name: feature.title
        for feature in (*FEATURES, *pool.features)
        if (feature.name in _AT_THE_COMBINE or feature.theme == OWN)
        and position in feature.positions
        and feature.name not in leaks
    }
    ranked = pool.mask("ranked", position)
    values = pool.values.with_columns(pl.col(ESTIMATED).replace(1, None))
    who, what = np.nonzero(np.isnan(values.select(*titles).to_numpy()[ranked]))
    ids = pool.players.select("player_id").filter(ranked)
    return ids[who].with_columns(what=pl.Series(titles.values()).gather(what))


def _comparables(pool: PlayerPool, fit: Ridge, position: str) -> pl.DataFrame:
    ranked = np.flatnonzero(pool.mask("ranked", position)).tolist()
    past = np.flatnonzero(pool.mask("training", position))
    nearest = [
        past[np.argsort(_distances(fit, row, past), kind="stable")[:COMPARABLES]] for row in ranked
    ]
    theirs = pool.players[np.concatenate(nearest)].select(
        pl.col("player_id").alias("comparable_id"),
        *["name", "school", "draft_year", "pick", "games", "value", "hit"],
    )
    return pool.players[np.repeat(ranked, COMPARABLES)].select("player_id").hstack(theirs)


def _distances(fit: Ridge, row: int, others: np.ndarray) -> Floats:
    """Over what is known of him, by how much each number matters. Another's blank is no match."""
    z, known = fit.inputs.z, fit.inputs.known
    matters = np.abs(fit.weights[row]) + np.abs(fit.weights[row]).mean() + 1e-9
    gaps = ((z[others] - z[row]) ** 2 + ~known[others]) @ (matters * known[row])
    return gaps / matters.sum() + (fit.pick_effect[others] - fit.pick_effect[row]) ** 2
