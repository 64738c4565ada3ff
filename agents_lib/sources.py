"""How a reply quotes a passage, and names its place."""

from datetime import timedelta
from pathlib import PurePosixPath
from textwrap import shorten

from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.answers.excerpts import Excerpt
from rag_lib.text.sentences import PLACEHOLDER
from rag_lib.text.words import tokens

LONGEST_TITLE = 60


def reference(citation: Citation, last_page: int | None = None) -> str:
    """Markdown that names the file and the page, after its title if the file's name does not say as much."""
    name = PurePosixPath(citation.path).name
    place = ", ".join(filter(None, [name, _within_file(citation, last_page)]))
    words = {word for word in tokens(citation.title) if len(word) > 3}
    told = len(words & set(tokens(name))) >= 0.6 * len(words)
    return escape(place if told else f"{shorten(citation.title, LONGEST_TITLE, placeholder='…')} ({place})")


def citations_of(excerpt: Excerpt) -> list[Citation]:
    """One for each page that it runs over."""
    document = excerpt.document
    return [Citation(path=document.path, title=document.title, **spot._asdict()) for spot in excerpt.spots]


def quotation(excerpt: Excerpt, *, file_named: bool = False, number: int | None = None) -> str:
    """With a `number`, for marks to point at, its source stands above it."""
    first, *_, last = 2 * citations_of(excerpt)
    source = _within_file(first, last.page) if file_named else reference(first, last.page)
    source += " (see the page for the formula)" * (PLACEHOLDER in excerpt.markdown)
    lines = excerpt.markdown.split("\n") + (["", f"— {source}"] if source and not number else [])
    above = f"**[{number}]** {source}\n\n" if number else ""
    return above + "\n".join(f"> {line}".rstrip() for line in lines)


def _within_file(citation: Citation, last_page: int | None) -> str:
    if citation.seconds is not None:
        return f"at {str(timedelta(seconds=int(citation.seconds))).removeprefix('0:')}"
    unit = "slide" if citation.path.lower().endswith(".pptx") else "p."
    runs_on = f"–{last_page}" * (last_page not in (None, citation.page))
    return f"{unit} {citation.page}{runs_on}" if citation.page else ""
