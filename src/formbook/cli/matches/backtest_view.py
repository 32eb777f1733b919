"""A backtest as people read it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import formbook as fb
from formbook.cli.output import table
from formbook.messages import counted

_METRICS = {"rps": "RPS", "log_loss": "Log-loss", "brier": "Brier", "accuracy": "Accuracy"}
_PASSED = {"totals": "Over", "handicaps": "Home covers"}
_TWO_WAY = "With two outcomes, RPS is the usual Brier score of a win; Brier counts both sides."
_STAKES = "One unit staked wherever the odds beat the model's fair odds:"
_MOVES = "From the bookmaker's odds to the closing odds:"


def view(record: "fb.Backtest", refit: bool) -> Iterator[str]:
    fitted = "before each season" if refit else "once"
    yield "\n".join(
        [
            f"{counted(len(record.matches), 'match')} from {record.start} to "
            f"{record.matches['date'][-1]}, with parameters fitted {fitted}.",
            *(model.describe() for model in record.models.values()),
            "Lower is better, except for accuracy. Brackets hold paired 95% intervals.",
            *([] if record.has_draws else [_TWO_WAY]),
        ]
    )
    yield from _overall(record)
    yield from _lines(record)
    for by in ("league", "season"):
        if record.matches[by].n_unique() > 1:
            yield _breakdown(record, by)
    yield _calibration(record)
    if verdicts := record.verdicts():
        yield "\n  ".join([_STAKES, *verdicts])
    if moves := record.price_moves().to_dicts():
        yield "\n  ".join([_MOVES, *(sentence for move in moves for sentence in _move(move))])


def _overall(record: "fb.Backtest") -> Iterator[str]:
    sources = record.market_columns()
    for (baseline,), own in record.summary().group_by("baseline", maintain_order=True):
        title = f"Against {baseline}: {counted(own['matches'][0], 'match')}"
        if columns := sources.get(str(baseline)):
            used = ", ".join(f"{name} ({count:,})" for name, count in columns.items())
            title += f", margin removed from {used}"
        yield table(_scores(own.to_dicts(), str(baseline)), title)


def _lines(record: "fb.Backtest") -> Iterator[str]:
    scored = record.lines().to_dicts()
    for market, passed in _PASSED.items():
        if own := [row for row in scored if row["market"] == market]:
            title = f"{market.capitalize()}: {counted(own[0]['matches'], 'match')} off the line"
            if bare := own[0]["matches"] - own[0]["priced"]:
                title += f", {bare:,} with no odds taken as even"
            shown = table(_scores(own, "market"), title)
            if (observed := own[0]["observed"]) is not None:
                given = ", ".join("{model} {forecast:.1%}".format(**row) for row in own)
                shown += f"\n{passed}: {observed:.1%} came true. The mean chance given: {given}."
            yield shown


def _scores(rows: Sequence[Mapping[str, Any]], baseline: str) -> list[dict[str, Any]]:
    """A line for each forecaster, then two for each one's difference from the baseline."""
    metrics = {metric: label for metric, label in _METRICS.items() if metric in rows[0]}
    lines = [
        {" ": row["model"]} | {it: f"{row[m]:.4f}" for m, it in metrics.items()} for row in rows
    ]
    for row in (row for row in rows if row["model"] != baseline):
        differences = {it: f"{row[f'{m}_diff']:+.4f}" for m, it in metrics.items()}
        lines.append({" ": f"{row['model']} − {baseline}"} | differences)
        lines.append({" ": ""} | {it: _interval(row, m) for m, it in metrics.items()})
    return lines


def _interval(row: Mapping[str, float], figure: str, spec: str = "+.4f") -> str:
    return f"[{row[f'{figure}_low']:{spec}}, {row[f'{figure}_high']:{spec}}]"


def _move(row: Mapping[str, Any]) -> Iterator[str]:
    verdict = "They predict the move." if row["predicts"] else "No sign that they predict it."
    yield (
        f"{row['model']}: the price moved by {row['slope']:+.1%} {_interval(row, 'slope', '+.1%')} "
        f"of its edges, over {counted(row['matches'], 'match')}. {verdict}"
    )
    if row["bets"]:
        yield (
            f"  At the closing chances, its {counted(row['bets'], 'bet')} would yield "
            f"{row['value']:+.1%} {_interval(row, 'value', '+.1%')}."
        )


def _breakdown(record: "fb.Backtest", by: Literal["league", "season"]) -> str:
    """Each model's scores, and its RPS less that of base rates, the compared and one market."""
    from formbook.matches.backtesting.baselines import BASE_RATES, MARKETS
    from formbook.matches.leagues.naming import heading

    markets = [market for market in MARKETS if market in record.chances]
    several = len(record.models) > 1
    lines: dict[tuple[str, str], dict[str, object]] = {}
    for row in record.summary(by, [BASE_RATES, *record.compared, *markets[:1]]).to_dicts():
        if row["model"] != row["baseline"]:
            scores = {label: f"{row[metric]:.4f}" for metric, label in _METRICS.items()}
            group = heading(row[by]) if by == "league" else row[by]
            labels = {by.capitalize(): group} | ({"Model": row["model"]} if several else {})
            line = lines.setdefault(
                (row[by], row["model"]), labels | {"Matches": row["matches"]} | scores
            )
            line[f"RPS − {row['baseline']}"] = f"{row['rps_diff']:+.4f} {_interval(row, 'rps')}"
    return table(list(lines.values()), f"By {by}", Matches=",")


def _calibration(record: "fb.Backtest") -> str:
    bands: dict[float, dict[str, str]] = {}
    for row in record.calibration().sort("band", maintain_order=True).to_dicts():
        line = bands.setdefault(
            row["band"], {"Given": f"{row['band']:.0%} to {row['band'] + 0.1:.0%}"}
        )
        line[row["model"]] = "{forecast:5.1%} → {observed:6.1%} of {count:,}".format(**row)
    return table([*bands.values()], "Calibration: the mean chance given → the share that came true")
