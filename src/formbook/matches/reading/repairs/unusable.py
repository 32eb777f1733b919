"""Rows that are no match to learn from or to forecast, as their own cells show."""

import polars as pl

from formbook.matches.reading.decisions import Decisions


def set_aside_called_off(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    if "hidden_shoot_out" in rows:
        hidden = rows["hidden_shoot_out"].fill_null(False)
        what = (
            "of a cup with a score such as 5-4, to which this publisher may have added a "
            "shoot-out: set aside, though lower scores may hide some too"
        )
        decisions.report(rows.filter(hidden), what)
        rows = rows.filter(~hidden).drop("hidden_shoot_out")
    status = pl.col("status")
    faults = {
        "with odds of 0, or others that no bookmaker gives: taken as unknown": pl.col("bad_odds"),
        "whose result letter contradicts the score: the score is used": pl.col("contradicted"),
        "postponed: left unplayed": status == "postponed",
        "abandoned: left unplayed": status == "abandoned",
        "with an awarded score": status == "awarded",
        "cancelled: set aside": status == "cancelled",
    }
    marked = rows.filter(
        pl.any_horizontal(*faults.values(), "half_scored", pl.col("date").is_null())
    )
    if len(marked):
        for what, faulty in faults.items():
            decisions.report(marked.filter(faulty), what, aloud=False)
        what = "with a full-time score but no goals for either team: left unplayed"
        decisions.report(marked.filter("half_scored"), what)
        undated = marked.filter(status.ne_missing("cancelled"), pl.col("date").is_null())
        decisions.report(undated, "with neither date nor score: set aside")
        rows = rows.filter(status.ne_missing("cancelled")).drop_nulls("date")
    return rows.drop("bad_odds", "contradicted", "half_scored")


def without_playing_itself(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    if not (itself := rows["home"] == rows["away"]).any():
        return rows
    row = rows.filter(itself).sort("sheet", "row").row(0, named=True)
    fault = f"{decisions.place(row)}: {row['home']} plays itself. Correct one name."
    decisions.refuse_rows(fault, int(itself.sum()))
    return rows.filter(~itself)
