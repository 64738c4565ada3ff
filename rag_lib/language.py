"""Whether a course is in a language that its embedder can read."""

from rag_lib.course import Course
from rag_lib.embeddings import DEFAULT_MODEL
from rag_lib.text.stopwords import ENGLISH_STOPWORDS
from rag_lib.text.words import tokens

SAMPLED_FILES = 12
ENOUGH_LETTERS = 200  # A file with fewer says nothing of its language.
ENGLISH_SHARE = 0.025  # Of its letters, in words such as "the" and "with". Prose has about 0.2.


def language_notice(course: Course) -> str | None:
    """What to tell the instructor if a third or more of the files are not in English."""
    if not course.embedder.name.startswith(DEFAULT_MODEL):
        return None
    documents = course.documents()
    foreign = []
    for document in documents[:: max(1, len(documents) // SAMPLED_FILES)]:
        prose = " ".join(block.text for block in course.blocks(document.path) if block.kind == "text")
        if (share := _english_share(prose[:20_000])) is not None:
            foreign.append(share < ENGLISH_SHARE)
    if not foreign or 3 * sum(foreign) < len(foreign):
        return None
    return (
        "Much of this course is not in English, the only language that the default embedding model reads, "
        "so search and refusals will be unreliable. Install the `multilingual` extra, "
        "set TUTOR_EMBEDDING_MODEL=multilingual, and ingest again."
    )


def _english_share(text: str) -> float | None:
    words = [word for word in tokens(text) if len(word) > 2 and word.isalpha()]
    letters = sum(map(len, words))
    english = sum(len(word) for word in words if word in ENGLISH_STOPWORDS)
    return english / letters if letters >= ENOUGH_LETTERS else None
