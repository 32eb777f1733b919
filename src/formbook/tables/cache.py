"""Where downloads, finished study cells and remembered fits are kept."""

import hashlib
import os
from functools import cache
from pathlib import Path


def cache_folder(*parts: str) -> Path:
    """A folder under `FORMBOOK_CACHE` or the user's cache folder. It may not exist yet."""
    from platformdirs import user_cache_dir

    return Path(os.environ.get("FORMBOOK_CACHE") or user_cache_dir("formbook"), *parts)


@cache
def code_stamp() -> str:
    """Changes with any of formbook's own files, so that no cached result outlives its code."""
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.*")):
        if file.parent.name != "__pycache__":
            digest.update(file.read_bytes())
    return digest.hexdigest()
