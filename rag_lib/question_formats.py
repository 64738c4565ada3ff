"""Tells a learning platform's file of questions by its content. It is kept for practice, and never searched."""

import re
from typing import Literal

from rag_lib.readers import suffix

QuestionFormat = Literal["gift", "questestinterop", "assessmentItem", "quiz", "question_categories"]

MAX_MB = 50
SUFFIXES = (".xml", ".qti", ".gift", ".txt")
_SNIFFED = 200_000
_ROOT = re.compile(r"<(?:\w+:)?(\w+)")
# Each root with something that its questions have. A backup's quiz.xml has the root, and no questions.
_ROOTS: dict[QuestionFormat, str] = {
    "questestinterop": r"<(?:\w+:)?item\b",
    "assessmentItem": "",
    "quiz": r"<question\s+type",
    "question_categories": "",
}
_GIFT_KEY = re.compile(r"(?<![\\^_])\{\s*(?:[=~]|#\s*[-=\d.]|(?:T|F|TRUE|FALSE)\s*[#}]|\})", re.IGNORECASE)


def question_format(path: str, data: bytes) -> QuestionFormat | None:
    """The XML formats go by their root element."""
    if suffix(path) not in SUFFIXES:
        return None
    start = data[:_SNIFFED].replace(b"\0", b"").decode("ascii", "ignore")  # The signs that tell are ASCII.
    root = (
        _ROOT.search(re.sub(r"(?s)<!--.*?(?:-->|$)", "", start)) if start.lstrip().startswith("<") else None
    )
    for name, sign in _ROOTS.items():
        if root and root[1] == name and re.search(sign, start):
            return name
    return "gift" if suffix(path) == ".gift" or (suffix(path) == ".txt" and _is_gift(start)) else None


def _is_gift(text: str) -> bool:
    """Whether most of its paragraphs have a key. Notes that hold a question or two are still notes."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith(("//", "$CATEGORY:"))]
    blocks = [block for block in re.split(r"\n\s*\n", "\n".join(lines)) if block.strip()]
    keys = [found[0] for block in blocks if (found := _GIFT_KEY.search(block))]
    return 2 * len(keys) >= len(blocks) and any(key[-1] != "}" or key[1:-1].strip().isupper() for key in keys)
