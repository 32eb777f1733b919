"""Telling addresses from paths, and showing them without their passwords."""

import re

# Both take too much rather than too little, since people type passwords without escaping them.
LOGIN_PASSWORD = re.compile(r"://?[^:/]*:(.*)@", re.DOTALL)
_QUERY_PASSWORD = re.compile(r"[?&;]\w*(?:pass|pwd|secret|token|odbc)\w*=(.*)", re.DOTALL | re.I)


def is_url(source: object) -> bool:
    """Whether `source` is an address such as `sqlite:///nfl.db`, and not a path.

    A login short of a slash counts too, or its password would be shown as a missing file's name.
    """
    return isinstance(source, str) and ("://" in source or bool(LOGIN_PASSWORD.search(source)))


def hide_password(url: str) -> str:
    """The address as it may be shown, even if it is malformed."""
    login, query = LOGIN_PASSWORD.search(url), _QUERY_PASSWORD.search(url)
    if login and query and query.start(1) < login.end():
        return url[: min(login.start(1), query.start(1))] + "***"
    for found in filter(None, [query, login]):
        url = f"{url[: found.start(1)]}***{url[found.end(1) :]}"
    return url
