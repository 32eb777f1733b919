"""From a template to one HTML file that holds its own styles, scripts and figures."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from formbook.messages import chance, counted
from formbook.report.theme import Sketch, number, sentence
from formbook.tables.cache import code_stamp


def render(template: str, **content: Any) -> str:
    plotly_js = (files("plotly") / "package_data/plotly.min.js").read_text("utf-8")
    return _environment().get_template(template).render(content, plotly_js=plotly_js)


def without_folders(sentences: list[str], files: Iterable[Path]) -> list[str]:
    """A page is for publishing, and need not show where its maker keeps things."""
    folders = {f"{folder}{os.sep}" for file in files for folder in file.parents[:-1]}
    for folder in sorted(folders, key=len, reverse=True):
        sentences = [sentence.replace(folder, "") for sentence in sentences]
    return list(dict.fromkeys(sentences))


def slug(name: str) -> str:
    """A name as it stands in an address: `Süper Lig` is `super-lig`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall(r"[^\W_]+", bare)) or "_"


def slugs(names: Iterable[str]) -> list[str]:
    """A different slug for each name: the second `Serie A` is `serie-a_2`."""
    seen: Counter[str] = Counter()
    found = []
    for key in map(slug, names):
        seen[key] += 1
        found.append(key if seen[key] == 1 else f"{key}_{seen[key]}")
    return found


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than filling them in, so it is done once."""

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(source + code_stamp())

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):  # as with Python's own bytecode, the folder may be read-only
            super().dump_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        bytecode_cache=_CompiledTemplates(str(Path(__file__).with_name("__pycache__"))),
        optimized=False,  # it costs more than it saves
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "chance": chance,
        "counted": counted,
        "day": _day,
        "number": number,
        "sentence": sentence,
        "slug": slug,
        "slugs": slugs,
        "untitled": _untitled,
    }
    return environment


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _untitled(figure: Sketch) -> Sketch:
    """A figure as the page draws it, under the page's own heading."""
    layout = {name: value for name, value in figure["layout"].items() if name != "title"}
    return figure | {"layout": layout | {"margin": layout.get("margin", {}) | {"t": 12}}}
