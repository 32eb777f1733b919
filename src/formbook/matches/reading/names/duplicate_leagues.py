"""One league from two sources, which must never be counted twice."""

import polars as pl

from formbook.matches.leagues.naming import decode, heading
from formbook.matches.names import facts, stem
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.results import PLAYED, SIDES, teams_in
from formbook.messages import InputError, some

_Part = tuple[int, str]
_PART = ["sheet", "league"]
_SCORE = ["date", "home_score", "away_score"]
_DAYS_COMPARED = 30


def join_duplicate_leagues(
    rows: pl.DataFrame, decisions: Decisions
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Find sheets with the same scores on the same days. Gives the leagues renamed, too.

    With the same teams they are one league, whatever they call it. With other names, refuse.
    """
    duplicates = _duplicate_parts(rows)
    if not duplicates:
        return rows, {}
    sheets = list({sheet for pair in duplicates for sheet, _ in pair})
    parts = (
        rows.select(*_PART, "row", "home", "away", *_SCORE)
        .filter(PLAYED, pl.col("sheet").is_in(sheets))
        .with_columns(home_stem=_loosely(rows, "home"), away_stem=_loosely(rows, "away"))
        .partition_by(_PART, as_dict=True)
    )
    teams = {part: set(own["home_stem"].unique()) for part, own in parts.items()}
    names: dict[str, str] = {}
    for one, other in duplicates:
        headers = {decisions.origins[sheet].header.cells for sheet, _ in (one, other)}
        if len(headers) == 1 and one[1] != other[1] and teams[one].isdisjoint(teams[other]):
            continue  # one source's different leagues, as in generated data
        _refuse_other_names(parts[one], parts[other], decisions)
        if _are_two_leagues(one[1], other[1]):
            rows = _refiled(rows, one, other, decisions)
            continue
        kept, dropped = sorted(names.get(league, league) for _, league in (one, other))
        if kept != dropped:
            names = {old: kept if new == dropped else new for old, new in names.items()}
            names[dropped] = kept
            decisions.tell(
                f"{dropped} has the same matches as {heading(kept)}, so they are one league."
            )
    return renamed(rows, names, "league"), names


def _are_two_leagues(one: str, other: str) -> bool:
    """Whether their codes stand for different tiers or countries."""
    return len({decode(one), decode(other)} - {None}) == 2


def _refiled(rows: pl.DataFrame, one: _Part, other: _Part, decisions: Decisions) -> pl.DataFrame:
    """One of the two is in the wrong league: that in whose other seasons its teams play less."""
    copies = pl.col("sheet").is_in([one[0], other[0]])
    teams = teams_in(rows.filter(sheet=one[0], league=one[1]))

    def strangeness(part: _Part) -> tuple[int, str]:
        return len(teams - teams_in(rows.filter(~copies, league=part[1]))), part[1]

    (_, kept), (sheet, wrong) = sorted([one, other], key=strangeness)
    decisions.tell(
        f"{decisions.origins[sheet].name} holds the matches of {heading(kept)}, "
        f"and is taken as that and not as {heading(wrong)}."
    )
    misfiled = pl.when(sheet=sheet, league=wrong)
    return rows.with_columns(league=misfiled.then(pl.lit(kept)).otherwise("league"))


def _refuse_other_names(one: pl.DataFrame, other: pl.DataFrame, decisions: Decisions) -> None:
    common = {*one["home_stem"], *one["away_stem"]} & {*other["home_stem"], *other["away_stem"]}
    # Where each has just one match with a score on a day, the two are the same match.
    one, other = (part.filter(pl.len().over(_SCORE) == 1) for part in (one, other))
    pairs = one.join(other, _SCORE, suffix="_other").sort("date", "row")
    pairs = pairs.filter(pl.col("home_stem") != pl.col("away_stem_other"))  # a draw, sides swapped
    sides = pl.concat(
        pairs.with_columns(
            name=side,
            other=f"{side}_other",
            differs=(pl.col(f"{side}_stem") != pl.col(f"{side}_stem_other"))
            & ~pl.all_horizontal(pl.col(f"{side}_stem", f"{side}_stem_other").is_in(list(common))),
        )
        for side in SIDES
    )
    # A name that differs only once is in a match that one source dates otherwise.
    sides = sides.filter("differs", 2 * pl.len().over("name", "other") > pl.len().over("name"))
    if len(sides):
        first = sides.row(0, named=True)
        copy = {"sheet": first["sheet_other"], "row": first["row_other"]}
        names = sorted({f"{name} = {other}" for name, other in sides["name", "other"].rows()})
        raise InputError(
            f"{decisions.place(first)} and {decisions.place(copy)} are one league under two sets "
            "of names, and would count twice. Leave one source out, or pair the names in a file "
            f"given to --aliases: {some(names, 30)}."
        )


def _duplicate_parts(rows: pl.DataFrame) -> list[tuple[_Part, ...]]:
    """Pairs of a sheet's leagues whose days mostly have the same scores."""
    if rows["sheet"].min() == rows["sheet"].max():
        return []
    score = (pl.col("home_score") * 1000 + pl.col("away_score")).hash() // 2**20
    days = (
        rows.lazy()
        .filter(PLAYED)
        .group_by(*_PART, "date")
        .agg(scores=score.sum(), matches=pl.len())
        .collect()
    )
    # Any overlap begins with the first days of one of the two.
    early = days.filter(pl.col("date").rank("ordinal").over(_PART) <= _DAYS_COMPARED)
    alike = (
        early.join(days, ["date", "scores"], suffix="_other")
        .filter(pl.col("sheet") != pl.col("sheet_other"))
        .group_by(*_PART, "sheet_other", "league_other")
        .agg(pl.col("matches").sum())
        .filter(pl.col("matches") >= 6)
    )
    if alike.is_empty():
        return []
    ends = days.group_by(sheet_other="sheet", league_other="league").agg(end=pl.col("date").max())
    compared = (
        alike.join(ends, ["sheet_other", "league_other"])
        .join(early.select(*_PART, "date", all="matches"), _PART)
        .filter(pl.col("date") <= pl.col("end"))
        .group_by(*_PART, "sheet_other", "league_other")
        .agg(share=pl.col("matches").first() / pl.col("all").sum())
    )
    pairs = compared.filter(pl.col("share") >= 0.5).rows()
    return sorted({tuple(sorted([row[:2], row[2:4]])) for row in pairs})


def _loosely(rows: pl.DataFrame, side: str) -> pl.Expr:
    """A team's name, without the differences that the reader can settle by itself."""
    groups = facts("teams")["renames"] + facts("teams")["moves"]
    usual = {stem(name): stem(group[0]) for group in groups for name in group}
    return pl.col(side).replace({it: usual.get(stem(it), stem(it)) for it in rows[side].unique()})
