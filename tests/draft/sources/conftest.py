import pytest

from formbook.draft.sources.fetch import fetch
from tests.draft.sources.invented import Publishers


@pytest.fixture
def world():
    return Publishers()


@pytest.fixture
def fetched(world, mirror, tmp_path):
    """Fetches what `world` holds by then, and returns some columns of one table as rows."""

    def rows(table, *columns):
        mirror.files |= world.files()
        return fetch(tmp_path / "nfl", mirror.url).tables[table].select(columns).rows()

    return rows
