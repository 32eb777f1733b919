"""Exchanging the home and the away side of a row."""

import polars as pl


def turned(rows: pl.DataFrame, where: pl.Series) -> pl.DataFrame:
    """With the sides of some rows exchanged, and all that belongs to each side."""
    if not where.any():
        return rows
    mirror = {name: -pl.col(name) for name in ("spread", "early_spread", "at") if name in rows}
    for name, dtype in rows.schema.items():
        if name.startswith("home_") or name.endswith("_home") or name == "home":
            other = name.replace("home", "away", 1)
            rows = rows if other in rows else rows.with_columns(pl.lit(None, dtype).alias(other))
            mirror |= {name: pl.col(other), other: pl.col(name)}
    return rows.with_columns(
        pl.when(where).then(value).otherwise(name).alias(name) for name, value in mirror.items()
    )


def is_backward(rows: pl.DataFrame) -> pl.Series:
    """Where every match is neutral, the rows to turn so that the order of names says nothing."""
    if rows["neutral"].all():
        return rows["home"] > rows["away"]
    return pl.repeat(False, len(rows), eager=True)
