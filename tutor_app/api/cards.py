"""The caller's flashcards. They are gone through in the chat."""

from urllib.parse import quote

from fastapi import APIRouter, Response

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.flashcards.deck import CardCounts, Deck
from agents_lib.practice.problems.selection import Scope
from tutor_app.api.parameters import Member, OwnCourse, TheGate
from tutor_app.api.reading import PRIVATE, binary

router = APIRouter(tags=["flashcards"])


@router.get("/cards")
async def cards(course: OwnCourse, caller: Member, gate: TheGate) -> CardCounts:
    """How many flashcards are due, and how many are new."""

    def count() -> CardCounts:
        progress = gate.home.progress.of(caller, course)
        return Deck.of(catalogue_of(gate.home.library, course), progress, Scope()).counts

    return await gate.run(caller, count)


@router.get("/cards/anki", **binary("application/apkg"))
async def anki(course: OwnCourse, caller: Member, gate: TheGate) -> Response:
    """The flashcards of every open lecture, as a package that Anki imports."""

    def pack() -> bytes:
        from agents_lib.practice.problems.flashcards.anki import anki_package

        return anki_package(catalogue_of(gate.home.library, course), gate.home.clock())

    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(course, safe='')}.apkg"}
    return Response(await gate.run(caller, pack), media_type="application/apkg", headers=PRIVATE | saved_as)
