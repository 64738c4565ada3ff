from agents_lib.state import NO_COURSE
from rag_lib.course import Course
from rag_lib.library import Library


def course_of(library: Library, name: str | None) -> Course | None:
    """For the parts that also serve a member who is in no course."""
    return None if name == NO_COURSE else library.course(name)
