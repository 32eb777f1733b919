import numpy as np
import pytest


def _planted(rows=300, features=30, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features))
    y = x[:, 3] + x[:, 7] - x[:, 11] + rng.normal(size=rows) > 1.7
    x[rng.random(x.shape) < 0.05] = np.nan
    return x, y


@pytest.fixture(scope="session")
def planted():
    """Makes a table with blanks whose labels, one in five true, come from columns 3, 7 and 11."""
    return _planted
