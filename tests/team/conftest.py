from datetime import UTC, datetime

import pytest

from campus_lib.sample import add_sample
from core_lib.identity import OPERATOR
from tutor_app.sample import SAMPLE_NAME


class Clock:
    def __init__(self):
        self.now = datetime(2027, 2, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def restart(home, open_home, clock):
    """Each call opens the same home afresh, as a new process would."""
    return lambda: open_home(home.path, clock=clock)


@pytest.fixture
def tutor(restart):
    return restart().tutor


@pytest.fixture
def school(restart):
    """A home with students s1 and s2, their teacher, and free slots."""
    home = restart()
    add_sample(home.campus, OPERATOR, SAMPLE_NAME, students=2)
    return home
