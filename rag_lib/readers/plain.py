import re

from rag_lib.documents import Block, Content
from rag_lib.readers.markdown import LABELLED_LINE, decode
from rag_lib.text import BULLET, ENUMERATOR, SENTENCE_END, SOFT_HYPHEN, clean

WRAPPED_LINE_CHARACTERS = 55
TITLE_WORDS = 12


def read_plain(data: bytes) -> Content:
    """Paragraphs, with wrapped lines rejoined. A short line keeps to itself, as in a list or a schedule."""
    paragraphs: list[str] = []
    wraps = False
    for line in map(str.strip, clean(decode(data)).splitlines()):
        labelled = any(label.match(line) for label in (BULLET, ENUMERATOR, LABELLED_LINE))
        continues = (wraps or line[:1].islower()) and not labelled
        if line and continues and paragraphs and paragraphs[-1]:
            broken_word = line[0].islower() and re.search(rf"\w[-{SOFT_HYPHEN}]$", paragraphs[-1])
            paragraphs[-1] = paragraphs[-1][:-1] + line if broken_word else f"{paragraphs[-1]} {line}"
        else:
            paragraphs.append(line)
        wraps = len(line) >= WRAPPED_LINE_CHARACTERS
    blocks = [Block(" ".join(text.replace(SOFT_HYPHEN, "").split())) for text in paragraphs if text]
    if (
        len(blocks) > 1
        and len(blocks[0].text.split()) <= TITLE_WORDS
        and not SENTENCE_END.search(blocks[0].text)
    ):
        return Content(blocks[0].text, [Block(blocks[0].text, "heading", level=1), *blocks[1:]])
    return Content("", blocks)
