import shutil

import pytest

from core_lib.identity import OPERATOR
from tests.serving import serving
from tutor_app.server.sample import load_sample


@pytest.fixture(scope="session")
def campus_path(sample_home_path, tmp_path_factory, open_home):
    """The sample course and campus: students s1 to s30, the instructor okafor, and a student of no course."""
    home = open_home(shutil.copytree(sample_home_path, tmp_path_factory.mktemp("campus") / "home"))
    assert load_sample(home)
    home.campus.registry.add_student(OPERATOR, "outsider", name="Olu Outsider")
    home.engine.dispose()
    return home.path


@pytest.fixture(scope="session")
def new_home(campus_path, tmp_path_factory, open_home):
    def copy(**settings):
        home = open_home(shutil.copytree(campus_path, tmp_path_factory.mktemp("served") / "home"))
        home.settings = home.settings.model_copy(update=settings)
        return home

    return copy


@pytest.fixture(scope="module")
def served(new_home):
    """Shared by a module's tests, each of which takes a student of its own."""
    with serving(new_home()) as server:
        yield server


@pytest.fixture(scope="module")
def staff(served):
    return served.client("okafor", "staff")
