"""From a template to one HTML file that holds its own styles, scripts and figures."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from plotly.graph_objects import Figure

from formbook.messages import chance, counted
from formbook.report.theme import Sketch, Trace, sentence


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


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {
        "separators": (",", ":"),
        "default": np.ndarray.tolist,
    }
    environment.filters |= {
        "chance": chance,
        "counted": counted,
        "sentence": sentence,
        "day": _day,
        "number": _number,
        "slug": slug,
        "slugs": slugs,
        "spec": _spec,
    }
    return environment


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _number(value: float | None, spec: str = ",") -> str:
    return "–" if value is None else format(value, spec).replace("-", "−")


def _spec(figure: Figure | Sketch, traces: list[Trace] | None) -> Sketch:
    """A figure as the page draws it: under the page's own heading, so without its title."""
    spec = figure if isinstance(figure, dict) else figure.to_dict()
    layout = {name: value for name, value in spec["layout"].items() if name != "title"}
    layout["margin"] = layout.get("margin", {}) | {"t": 12}
    return {"data": [*spec["data"], *(traces or [])], "layout": layout}
