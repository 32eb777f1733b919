import polars as pl
import pytest

from formbook import draft


@pytest.fixture(scope="session")
def simulated():
    return draft.read_tables()


@pytest.fixture(scope="session")
def real(real_data):
    return draft.read_tables(real_data / "draft")


@pytest.fixture(scope="session")
def edited():
    """Reads tables again with some frames replaced, less the seasons of anyone who is gone."""

    def read(tables, **frames):
        frames = tables.frames() | frames
        listed = pl.col("player_id").is_in(frames["prospects"]["player_id"].implode())
        return draft.read_tables({name: frame.filter(listed) for name, frame in frames.items()})

    return read
