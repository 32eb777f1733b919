"""Names that look like one club's. These are only ever suggested: Murcia is not UCAM Murcia."""

from collections.abc import Iterator

import polars as pl

from formbook.matches.names import stem

ALIKE = 80
_SHORT = {"utd": "united", "saint": "st"}
_COMMON = {"real", "united", "city", "town", "athletic", "atletico", "sporting", "deportivo"}


def likeness(one: str, other: str) -> float:
    """From 0 to 100. High for a slip of the hand, a short form, or a word more or less."""
    from rapidfuzz import fuzz

    few, many = sorted(
        ([_SHORT.get(word, word) for word in stem(name).split()] for name in (one, other)),
        key=lambda words: (len(words), len("".join(words))),
    )
    if [word for word in few if word.isdigit()] != [word for word in many if word.isdigit()]:
        return 0
    if all(any(full.startswith(word) for full in many) for word in few):
        return 90 if len("".join(few)) >= 4 and not set(few) <= _COMMON else 0
    # The words that they share say nothing: Manchester City is not like Manchester United.
    own, theirs = ("".join(w for w in a if w not in b) for a, b in ((few, many), (many, few)))
    close = fuzz.ratio(own, theirs)
    return (
        close if min(len(own), len(theirs)) > 5 else close + 10 * (min(len(own), len(theirs)) > 3)
    )


def lookalikes(matches: pl.DataFrame) -> Iterator[tuple[str, str]]:
    """Pairs of names in one league that are alike, and never both on the same day or pitch."""
    from rapidfuzz import fuzz, process

    games = pl.concat(matches.select("league", "date", team=side) for side in ("home", "away"))
    games = (
        games.group_by("league", "team").agg(pl.col("date").cast(pl.Int32)).sort("league", "team")
    )
    found = set()
    for league in games.partition_by("league"):
        teams = league["team"].to_list()[:2000]
        stems = list(map(stem, teams))
        rough = process.cdist(stems, stems, scorer=fuzz.partial_token_sort_ratio, score_cutoff=70)
        for one, other in zip(*rough.nonzero(), strict=True):
            if one < other and likeness(teams[one], teams[other]) >= ALIKE:
                found.add((teams[one], teams[other]))
    named = games.filter(pl.col("team").is_in([team for pair in found for team in pair]))
    days = {
        team: set(own) for team, own in named.group_by("team").agg(pl.col("date").explode()).rows()
    }
    yield from (pair for pair in sorted(found) if days[pair[0]].isdisjoint(days[pair[1]]))
