"""When two spellings are one name, and finding the name that a user typed."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from formbook.messages import InputError, did_you_mean

_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"}  # noqa: RUF001
_PLAIN = str.maketrans(_LETTERS | {"&": " and "} | dict.fromkeys("-–_,", " "))
_MARKS = re.compile(r"[\u0300-\u036f.'’`]")
_FOUNDED = re.compile(r"0\d|9[3-8]|1[89]\d\d")


@cache
def facts(name: str) -> dict[str, Any]:
    """One of the files in `data`."""
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


@lru_cache(maxsize=2**18)
def fold(name: str) -> str:
    """The name without case, accents or punctuation."""
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_PLAIN)
    return " ".join(plain.split()) or name


@lru_cache(maxsize=2**18)
def stem(name: str) -> str:
    """The folded name without what many clubs put before or after theirs: FC, SV, 1., 1899."""
    affixes = facts("teams")["affixes"]
    words = fold(name).split()
    if words[:1] == ["1"] and words[1:2] and words[1] in affixes:
        words = words[1:]
    kept = [word for word in words if word not in affixes and not _FOUNDED.fullmatch(word)]
    return " ".join(kept or words)


def differ_by_affix(one: str, other: str) -> bool:
    """One adds an affix to the other, or moves it. FC Barcelona is not Barcelona SC."""
    fewer, more = sorted((set(fold(one).split()), set(fold(other).split())), key=len)
    return stem(one) == stem(other) and fewer <= more


def known_apart(one: str, other: str) -> bool:
    """Whether the two are listed as different clubs."""
    return frozenset([fold(one), fold(other)]) in _apart()


@cache
def _apart() -> set[frozenset[str]]:
    return {frozenset(map(fold, pair)) for pair in facts("teams")["apart"]}


def look_up(typed: str, names: Collection[str], spellings: Mapping[str, str], what: str) -> str:
    """The one of `names` that was meant. Anything looser than an affix is only suggested."""
    if typed in names:
        return typed
    known = [(name, name) for name in names]
    known += [(name.rpartition(" (")[0], name) for name in names if name.endswith(")")]
    known += [(spelling, name) for spelling, name in spellings.items() if name in names]
    for group in facts("teams")["renames"] + facts("teams")["nations"] if what == "team" else []:
        clubs = {name for spelling, name in known if spelling in group}
        known += [(spelling, name) for spelling in group for name in clubs if spelling not in names]
    for same in (lambda one, other: fold(one) == fold(other), differ_by_affix):
        found = sorted({name for spelling, name in known if same(spelling, typed)})
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{typed!r} could be {' or '.join(map(repr, found))}. Name one.")
    hint = did_you_mean(typed, names)
    if not hint and len(names) <= 30:
        hint = f" The data has: {', '.join(sorted(names))}."
    raise InputError(f"There is no {what} called {typed!r} in the data.{hint}")
