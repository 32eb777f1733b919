"""Where downloads, finished study cells and remembered fits are kept."""

import os
from pathlib import Path


def cache_folder(*parts: str) -> Path:
    """A folder under `FORMBOOK_CACHE` or the user's cache folder. It may not exist yet."""
    from platformdirs import user_cache_dir

    return Path(os.environ.get("FORMBOOK_CACHE") or user_cache_dir("formbook"), *parts)
