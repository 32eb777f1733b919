"""What a prospect's school says of him, from nothing later than his last season."""

import numpy as np
import polars as pl

from formbook.draft.names import school_keys
from formbook.draft.reading.tables import Tables

UNDRAFTED = 300
"""The pick that stands for going undrafted: a round or so past the last."""

_FADE = 0.85  # what a draft counts for, against the one after it
_MAJOR = r"^(sec|southeastern|acc|atlanticcoast|b1g|big(ten|10|12|xii|8|east)|swc)(conference)?$"
_PACIFIC = r"^pac(ific)?(10|12)(conference)?$"  # major until it lost ten of its schools in 2024
_SMALL = (
    r"^(bigsky|bigsouth.*|caa|colonial.*|coastalathletic.*|ivy.*|meac|mideastern.*|mvfc"
    r"|missourivalley.*|nec|northeast|ovc.*|ohiovalley|patriot.*|pioneer.*|socon|southern|southland"
    r"|swac|uac|unitedathletic|asun|fcs.*)(conference)?$"
)
_SMALL_DIVISION = r"^(fcs|(d|div|division)?(ii|iii|2|3|iaa|1aa)|naia|juco|njcaa)$"
_ALL_SCHOOLS = 80  # with this many on record, a school that has no row at all is a small one


def with_levels(seasons: pl.DataFrame) -> pl.DataFrame:
    """College rows in order of season, with `key`, `major` and `small` (below the top division).

    A blank conference or division is the school's last known one, or else its next. Rows that are
    not `listed` only name a player's school. With no school, `key` is null and so may `major` be.
    """
    c = pl.col

    def last_known(column: str) -> pl.Expr:
        own = c(column).str.to_lowercase().str.replace_all(r"\W", "")
        return pl.coalesce(
            own,
            pl.when(c("key").is_not_null()).then(own.forward_fill().backward_fill().over("key")),
        )

    conference = c("conference")
    on_record = c("key").filter("listed", c("season") < c("season").max())
    unheard_of = ~c("listed").any().over("key") & (on_record.n_unique() >= _ALL_SCHOOLS)
    return (
        seasons.with_columns(key=school_keys(seasons["school"]))
        .with_columns(conference=last_known("conference"), division=last_known("division"))
        .with_columns(
            major=conference.str.contains(_MAJOR)
            | (conference.str.contains(_PACIFIC) & (c("season") < 2024))
            | (conference.is_not_null() & c("key").eq_missing("notredame")),
            small=pl.coalesce(
                c("division").str.contains(_SMALL_DIVISION),
                conference.str.contains(_SMALL),
                pl.when(c("key").is_not_null()).then(unheard_of),
            ),
        )
        # Players move up far more often than down, so a season before a small school was at one.
        .with_columns(c("small").backward_fill().over("player_id").fill_null(False))
    )


def school_pedigree(tables: Tables, schools: pl.Series) -> pl.Series:
    """For each prospect, given his school's key: its picks in earlier drafts."""
    players = tables.prospects
    years = np.array(tables.classes)
    year = np.searchsorted(years, players["draft_year"].to_numpy())
    school = schools.rank("dense").fill_null(0).to_numpy().astype(np.intp)
    picks = players["pick"].fill_null(UNDRAFTED).clip(upper_bound=UNDRAFTED).to_numpy()

    capital = np.zeros((len(years), school.max() + 1))
    np.add.at(capital, (year, school), np.log(UNDRAFTED / picks))
    ago = years[:, None] - years
    weights = np.where((ago > 0) & capital.any(axis=1), _FADE ** np.abs(ago), 0)
    with np.errstate(invalid="ignore"):  # the first class has no draft to look back on
        pedigree = np.sqrt(weights @ capital / weights.sum(axis=1, keepdims=True))

    own = np.where(schools.is_null().to_numpy(), np.nan, pedigree[year, school])
    return pl.Series("school_pedigree", own, nan_to_null=True)
