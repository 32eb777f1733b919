"""What a reader must be told about a board."""

from collections.abc import Mapping, Sequence

import numpy as np

from formbook.draft.fantasy import WHOLE_LEAGUE
from formbook.draft.features.catalogue import DRILLS, ESTIMATED, SCOUTS
from formbook.draft.labels import Label
from formbook.draft.methods import scouts
from formbook.draft.positions import BY_CODE
from formbook.draft.training import Mask, PlayerPool
from formbook.messages import notice, some

INVITATION = (
    "The chances assume an invitation to the combine. Not all of these players will get one, and "
    "some will stay in college."
)
EVIDENCE = (
    "Evidence is thin where the last college season is missing or was below the top division. "
    "With none, a player gets the chance of a weak invitee."
)
RATES = (
    "Rates, such as yards per catch, are shrunk toward past players' mean, the more so the fewer "
    "the plays, so they differ from the published ones. Production sums up yards, touchdowns and "
    "catches or passes, as an NFL season's value does."
)
_LINEUP = ", ".join(f"{it.starters // 12} {code}" for code, it in BY_CODE.items())


def explain_surplus(label: Label) -> str:
    return (
        f"Surplus is the {label.scoring} a season by which he is expected to beat the best "
        f"player who does not start, in a league whose 12 teams each start {_LINEUP}."
    )


def tell_left_out(reasons: Mapping[str, str]) -> None:
    for reason in dict.fromkeys(reasons.values()):
        columns = ", ".join(column for column, own in reasons.items() if own == reason)
        notice(f"Left out {columns}: {reason}.")


def tell_caveats(pool: PlayerPool, positions: Sequence[str]) -> None:
    shown = pool.players["ranked"] & pool.players["position"].is_in(positions)
    players, values = pool.players.filter(shown), pool.values.filter(shown)
    year = players["draft_year"][0]
    if pool.tables.awaits_combine(year):
        notice(INVITATION)
    drills = pool.tables.prospects.select(DRILLS)
    if drills.filter(shown).count().sum_horizontal()[0] == 0 < drills.count().sum_horizontal()[0]:
        notice(f"None of these players has a drill yet ({', '.join(DRILLS)}), so none is weighed.")
    if len(lacking := players.filter(values[ESTIMATED] == 1)["name"]):
        who = some(lacking) if len(lacking) <= len(players) / 2 else f"most of the class of {year}"
        notice(
            f"The college season of {year - 1} is missing for {who}. It is estimated from the "
            "season before, and their evidence is thin."
        )
    if pool.label.kind.finishes and year - pool.tables.classes[0] < WHOLE_LEAGUE:
        notice(
            f"With under {WHOLE_LEAGUE} past classes the tables lack the league's veterans, so "
            "top-12 and top-24 seasons look easier than they are."
        )
    if pool.tables.scouts is not None or pool.tables.short_lists is not None:
        _tell_scouts(pool, shown.to_numpy(), year)


def _tell_scouts(pool: PlayerPool, shown: Mask, year: int) -> None:
    scored = np.zeros_like(shown)
    if SCOUTS in pool.features:
        scored = pool.values[SCOUTS.name].is_not_null().to_numpy()
    if not (shown & (scored | pool.mask("short_listed"))).any():
        notice(f"No scouting sheet ranks these players of {year}, so the numbers stand alone.")
    elif (scored & pool.mask("training")).sum() < scouts.ENOUGH:
        notice(
            f"The scouts count for {scouts.WEIGHT:.0%}, and the numbers for the rest. "
            "With big boards of earlier classes, that weight would be learned."
        )
