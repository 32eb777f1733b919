"""The arrays of a table of results, made once for all the fits and models that use that table."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from numpy.typing import NDArray

from formbook.matches.engine.spec import Spec
from formbook.matches.engine.timeline import Timeline, build_timeline
from formbook.matches.results import Results

_TIMELINES: WeakKeyDictionary[Results, Timeline] = WeakKeyDictionary()
_OBSERVATIONS: WeakKeyDictionary[Results, dict[object, NDArray[Any]]] = WeakKeyDictionary()


def timeline_of(results: Results, covariates: Sequence[str]) -> Timeline:
    known = _TIMELINES.get(results)
    if not known or not set(covariates) <= set(known.covariates):
        known = _TIMELINES[results] = build_timeline(results.matches, covariates)
    return known.with_only(covariates)


def observations_of(results: Results, spec: Spec, signals: frozenset[str]) -> NDArray[Any]:
    known, key = _OBSERVATIONS.setdefault(results, {}), (spec.observe, signals)
    if key not in known:
        known[key] = spec.observe(results.matches, signals)
    return known[key]
