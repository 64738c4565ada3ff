"""Names in which "solutions" is the subject, as it is in "Buffer solutions"."""

import re
from dataclasses import replace

from rag_lib.documents import Block
from rag_lib.ingest.labels import Labels, read_labels
from rag_lib.withholding.questions import may_be_questions

_SOLUTION = r"sol(?:ution|uci[oó]n|u[cç][aãõ]o?|uzion)\w{0,2}"
_KIND_BEFORE = re.compile(rf"([^\W\d_]{{3,}}?)s?[\W_]+(?:and[\W_]+)?{_SOLUTION}(?![^\W\d_])")
_KIND_AFTER = re.compile(rf"{_SOLUTION}[\W_]+(?:and[\W_]+)?([^\W\d_]{{3,}}?)s?(?![^\W\d_])")
_PROBLEM = re.compile(r"\W*((problem|question|exercise|q) ?\d|[a1][.)] )", re.IGNORECASE)
_SOLVING = re.compile(r"\b(problem|question|exercise|answer|solution)s? ?(\d|:)|^\W*[a1][.)] ", re.MULTILINE)


def labels_given(name: str, blocks: list[Block]) -> Labels:
    """A name that may mean either is about a subject if the file's prose is on that subject, and solves nothing."""
    labels = read_labels(name)
    named = _KIND_BEFORE.search(name.lower()) or _KIND_AFTER.search(name.lower())
    if labels.is_solution or not labels.may_be_solution or not named:
        return labels
    return replace(labels, may_be_solution=False) if _is_about(named[1], blocks) else labels


def _is_about(kind: str, blocks: list[Block]) -> bool:
    body = [block.text.lower() for block in blocks if block.kind != "heading"]
    prose = "\n".join(text for text in body if len(text.split()) > 4)
    if not body or any(_PROBLEM.match(block.text) for block in blocks[:3]):
        return False
    in_a_sentence = rf"(?<!the )(?<!these )\b({kind}s? (and )?solutions|{_SOLUTION} {kind}s?) [\w ,]{{15}}"
    if re.search(rf"\b{kind} solution\b|{in_a_sentence}", prose):
        return True
    if may_be_questions(blocks) or _SOLVING.search("\n".join(block.text.lower() for block in blocks)):
        return False
    is_defined = re.search(rf"(^\W*|\. )(an? {kind}\b|{kind}s\b)", prose, re.MULTILINE)
    is_discussed = kind in prose and re.search(r"\b(an?|in|of|aqueous) solutions?\b", prose)
    pages = {block.page for block in blocks}
    is_slides = None not in pages and pages == {block.page for block in blocks if block.kind == "heading"}
    return bool(is_defined or is_discussed or (is_slides and len(pages) > 1))
