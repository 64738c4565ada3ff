"""What the course itself says about a message. It is how one classifier serves every subject."""

from itertools import pairwise

from rag_lib.course import Course
from rag_lib.filters import matching
from rag_lib.text import tokens

PASTED_WORDS = 10
PASTED_SHARE = 0.75


def taught(course: Course, text: str) -> float:
    """The cosine between the text and the nearest passage that teaches something."""
    hits = course.search(text, 4)
    teaching = [hit for hit in hits if hit.document.metadata.category in ("lecture", "other")]
    return max((hit.similarity for hit in teaching), default=0.0)


def is_pasted_problem(course: Course, text: str) -> bool:
    """Whether most of the text's wording stands in one of the course's assignments."""
    words = tokens(text)
    if len(words) < PASTED_WORDS or not course.documents("assignment"):
        return False
    hits = course.search(text, 3, matching(category="assignment"))
    set_pairs = {pair for hit in hits for pair in pairwise(tokens(hit.chunk.text))}
    return sum(pair in set_pairs for pair in pairwise(words)) >= PASTED_SHARE * (len(words) - 1)
