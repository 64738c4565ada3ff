"""A course's flashcards as an Anki package, with a deck for each lecture."""

import sqlite3
from contextlib import closing
from datetime import datetime
from html import escape
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

import genanki
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.flashcards.deck import cards_in
from agents_lib.practice.problems.problem import WHOLE, Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.sources import reference
from core_lib.errors import NotFoundError

_MODEL = genanki.Model(
    crc32(b"course-tutor") // 2,
    "Course tutor",
    fields=[{"name": name} for name in ("Front", "Back", "Source")],
    templates=[
        {
            "name": "Card",
            "qfmt": "{{Front}}",
            "afmt": '{{FrontSide}}<hr id="answer">{{Back}}<small>{{Source}}</small>',
        }
    ],
    css=".card { font: 20px/1.4 sans-serif; } blockquote { margin: 0; }",
)
_markdown = MarkdownIt("commonmark", {"html": False}).disable(["image", "link", "autolink"])
_markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False)
# Anki's MathJax reads these delimiters, and no dollars.
_markdown.add_render_rule("math_inline", lambda _, tokens, at, *rest: rf"\({escape(tokens[at].content)}\)")


def anki_package(catalogue: Catalogue, now: datetime) -> bytes:
    """A card keeps its id, so importing a later package updates it and keeps Anki's record of it."""
    course, decks = catalogue.course, dict[str, genanki.Deck]()
    for card in cards_in(catalogue, Scope()):
        name = "::".join(part.replace("::", ":") for part in (course.title, _lecture(card)))
        deck = decks.setdefault(name, genanki.Deck(crc32(name.encode()) // 2, name))
        back = catalogue.scheme(Item(problem=card.id)).solutions[WHOLE]
        fields = [card.statement, back.text, reference(back.source) if back.source else ""]
        guid = genanki.guid_for(course.name, card.id)
        deck.add_note(genanki.Note(_MODEL, list(map(_html, fields)), guid=guid, due=len(deck.notes)))
    if not decks:
        raise NotFoundError(f"{course.name} has no flashcards. They are made from its open lectures.")
    # The library's own `write_to_file` would leave the course's text behind in a temporary file.
    with closing(sqlite3.connect(":memory:")) as database:
        ids = count(int(1000 * now.timestamp()))
        genanki.Package(list(decks.values())).write_to_db(database.cursor(), now.timestamp(), ids)
        database.commit()
        with ZipFile(package := BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", database.serialize())
            archive.writestr("media", "{}")
    return package.getvalue()


def _lecture(card: Problem) -> str:
    return card.topic if card.lecture is None else f"{card.lecture:02} {card.topic}"


def _html(markdown: str) -> str:
    """Anki would take `[sound:x]` for a file to play, and `[latex]` for a program to run."""
    html: str = _markdown.render(markdown)
    return html.replace("[sound:", "&#91;sound:").replace("[latex]", "&#91;latex]").replace("[$", "&#91;$")
