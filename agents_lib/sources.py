"""How a reply names the place that it quotes."""

from pathlib import PurePosixPath

from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.text import tokens


def reference(citation: Citation) -> str:
    """Markdown that names the file and the page, after its title if the file's name does not say as much."""
    name = PurePosixPath(citation.path).name
    unit = "slide" if name.lower().endswith(".pptx") else "p."
    place = f"{name}, {unit} {citation.page}" if citation.page else name
    words = {word for word in tokens(citation.title) if len(word) > 3}
    told = len(words & set(tokens(name))) >= 0.6 * len(words)
    return escape(place if told else f"{citation.title} ({place})")
