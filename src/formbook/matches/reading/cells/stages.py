"""Where in its competition a match stands: its round, stage and group, and if it is a play-off."""

import re

import polars as pl

from formbook.tables.table import BLANKS, TRUTHS, Table

PLAYOFF = re.compile(
    r"play.?(off|in)|final|post.?season|knock.?out|round of|wild.?card|super.?bowl"
    r"|(third|3rd).place|last.(16|32)|conf.?champ"
    r"|^(post|wc|div|con|sb|r16|r32|qf|sf|division(al)?|conference)$",
    re.I,
)
_GROUP = re.compile(r"(?i:group|grupo|gruppe|pool)[ _][A-Z\d]\d?\b")


def read_stages(table: Table) -> list[pl.Series]:
    """`playoff` and the number of the `round`, null where unknown, and what else the table has."""
    playoff = table.convert("playoff", _flag, pl.Boolean)
    if "regular" in table:  # a play-in game is neither a play-off nor of the regular season
        playoff = (
            playoff.fill_null(False) | ~table.convert("regular", _truth, pl.Boolean)
        ).fill_null(playoff)
    for column in ("stage", "round"):
        playoff = playoff.fill_null(table.convert(column, _is_playoff, pl.Boolean))
    columns = [playoff, table.convert("round", _round_number, pl.Int16)]
    if "number" in table:
        columns.append(table.convert("number", _match_number, pl.Int32))
    if "stage" in table or "round" in table or "group" in table:
        stage, round_ = (table.convert(it, _words, pl.String) for it in ("stage", "round"))
        both = (stage + ", " + round_).set(stage.eq_missing(round_), None)
        group = table.convert("group", _known, pl.String)
        for column in ("stage", "round"):
            group = group.fill_null(table.convert(column, _group, pl.String))
        columns += [both.fill_null(stage).fill_null(round_), group]
    return columns


def _known(text: str) -> str | None:
    return None if text.casefold() in (*BLANKS, "not applicable") else text


def _words(text: str) -> str | None:
    return _known(text) if not re.fullmatch(r"[-+\d.,]+(E[-+]\d+)?", text) else None


def _group(text: str) -> str | None:
    return found[0] if (found := _GROUP.search(text)) else None


def _match_number(text: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"([0-9]{1,9})(\.0)?", text)) else None


def _round_number(text: str) -> int | None:
    number = re.fullmatch(r"\D*([0-9]{1,3})(\.0)?\D*", text)
    return int(number[1]) if number and not PLAYOFF.search(text) else None


def _is_playoff(text: str) -> bool | None:
    if PLAYOFF.search(text):
        return True
    return False if text.casefold().startswith("reg") else None


def _truth(text: str) -> bool | None:
    return TRUTHS.get(text.casefold())


def _flag(text: str) -> bool | None:
    # Some publishers give the play-off round in this column, and leave it blank otherwise.
    is_letter = len(text) == 1 and text.isalpha()
    return TRUTHS.get(text.casefold(), True if is_letter else _is_playoff(text))
