"""A platform's HTML, as the text of a problem."""

import re

from bs4 import BeautifulSoup

from agents_lib.practice.problems.imported.questions import LeftOutError
from rag_lib.readers.html import html_blocks, main_text

_MEDIA = "img:not(.equation_image), svg, video, audio, iframe, object, embed, a[href*='FILE']"


def wording(source: str, is_html: bool = True) -> str:
    """Paragraphs, with maths between dollars."""
    if not is_html:
        return "\n\n".join(line.strip() for line in source.splitlines() if line.strip())
    page = BeautifulSoup(f"<div>{source}</div>", "lxml")
    if page.select(_MEDIA):
        raise LeftOutError("it needs a picture or another file")
    blocks = html_blocks(main_text(page))
    if any(block.kind == "code" and re.search(r"\n[ \t]+\S", block.text) for block in blocks):
        raise LeftOutError("it has code whose indentation would be lost")
    lines = (block.text.splitlines() if block.kind != "formula" else [block.text] for block in blocks)
    return "\n\n".join(line for each in lines for line in each if line.strip())


def loose_wording(source: str) -> str:
    """For Moodle's own format, which is text that may have tags."""
    return wording(source, bool(re.search(r"</\w+>|<(?:br|img)\b|&\w+;", source)))
