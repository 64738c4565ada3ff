import shutil

import pytest

from tests.protocols.campus import as_student, enrol_sample
from tests.serving import serving


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="package")
def served(sample_home_path, tmp_path_factory, open_home):
    """One server on the sample course and campus. A test that changes anything takes a `student`."""
    home = open_home(shutil.copytree(sample_home_path, tmp_path_factory.mktemp("protocols") / "home"))
    enrol_sample(home, students=60)
    with serving(home) as server:
        yield server


@pytest.fixture(scope="package")
def unused_students():
    return (f"s{number}" for number in range(3, 61))


@pytest.fixture
def student(served, unused_students):
    """An id that no other test uses. Its bookings are cancelled afterwards, so that slots never run out."""
    yield (name := next(unused_students))
    caller = as_student(name)
    for booking in served.home.campus.bookings.upcoming(caller):
        served.home.campus.bookings.cancel(caller, booking.slot.id)


@pytest.fixture
def second_worker(served, open_home):
    """Starts another server on the same database, which shares no object with the first."""

    def start(port=0, clock=served.home.clock, **settings):
        home = open_home(served.home.path, clock=clock)
        home.settings = home.settings.model_copy(update=settings)
        return serving(home, port)

    return start
