import pytest

from tests.practice.student import Student

MARKER_WORD = "zeppelin"

BIRDS = {
    "Lecture 1 - Flight.md": """# Flight

Definition (lift). Lift is the upward force that moving air exerts on a wing in flight.

Definition (drag). Drag is the force with which the air resists the motion of a body.

Definition (wing loading). Wing loading is the weight of a bird divided by the area of its wings.

Example. A gull that weighs 4 newtons, with wings of 0.1 square metres, has a wing loading of 40 pascals.
""",
    "Lecture 2 - Migration.md": """# Migration

Definition (flyway). A flyway is a route that many birds follow between their summer and winter homes.
""",
    "Homework 1.md": """# Homework 1

Problem 1. A heron weighs 18 newtons, and its wings cover half a square metre. Find its wing loading.

Problem 2. Explain why a swift in flight meets less drag than an owl does. ![wings](wings.png)
""",
    "wings.png": b"\x89PNG",
    "Homework 1 Solutions.md": f"""# Homework 1 Solutions

Problem 1. Divide the weight by the area, as for a {MARKER_WORD}. Answer: 36 Pa

Problem 2. Its narrow wings part the air as cleanly as a {MARKER_WORD} does.
""",
}


@pytest.fixture
def student(sample_library, tmp_path):
    return Student(sample_library, tmp_path)


@pytest.fixture
def birder(make_library, tmp_path):
    """A student of a course of two pages, one sheet and its locked solutions."""
    return Student(make_library(BIRDS), tmp_path)
