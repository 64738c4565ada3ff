"""Names in which "solutions" is the subject, as it is in "Buffer solutions"."""

import re
from dataclasses import replace

from rag_lib.documents import Block
from rag_lib.ingest.labels import Labels, read_labels
from rag_lib.withholding.questions import may_be_questions

_KIND_OF_SOLUTION = re.compile(
    r"([^\W\d_]{3,}?)s?[\W_]+(?:and[\W_]+)?solutions?(?![^\W\d_])|solutions?[\W_]+(?:and[\W_]+)?([^\W\d_]{3,}?)s?\b"
)
_PROBLEM = re.compile(r"\W*(problem|question|exercise|q) ?\d", re.IGNORECASE)
_SOLVING = re.compile(
    r"\b(problem|question|exercise|answer)s? ?(\d|:)|\bsolution ?(\d|:)|^\W*\(?[a1][.)] ", re.MULTILINE
)


def labels_given(name: str, blocks: list[Block]) -> Labels:
    """A name that may mean either is about a subject if the file solves nothing, and its prose is on that subject."""
    labels = read_labels(name)
    named = _KIND_OF_SOLUTION.search(name.lower())
    if labels.is_solution or not labels.may_be_solution or not named or may_be_questions(blocks):
        return labels
    if any(_PROBLEM.match(block.text) for block in blocks[:4]):
        return labels
    prose = "\n".join(
        block.text for block in blocks if block.kind == "text" and len(block.text.split()) > 4
    ).lower()
    kind = named[1] or named[2]
    is_term = re.search(
        rf"\b{kind} solution\b|(?<!the )(?<!these )\b{kind}s? (and )?solutions [a-z ,]{{15}}", prose
    )
    is_defined = re.search(rf"(^\W*|\. )(an? {kind}\b|{kind}s\b)", prose, re.MULTILINE)
    is_discussed = kind in prose and re.search(r"\b(an?|in|of|aqueous) solutions?\b", prose)
    is_subject = is_term or ((is_defined or is_discussed) and not _SOLVING.search(prose))
    return replace(labels, may_be_solution=False) if is_subject else labels
