"""Practice items: the instructor reviews them, and a student flags one."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from agents_lib.practice.reviewing.deciding import Decision, decide
from agents_lib.practice.reviewing.flagging import raise_flag
from agents_lib.practice.reviewing.listing import Detail, Listed, Listing, View
from agents_lib.understanding.intents import Flag
from tutor_app.api.parameters import COUNTED, Member, OwnCourse, TaughtCourse, Text, TheHome

router = APIRouter(tags=["practice"])


class Items(BaseModel):
    items: list[Listed]
    total: int = Field(description="How many match, on all pages.")


class Flagging(BaseModel):
    problem: Text = Field(description="Its `id`, as a reply's `detail` gave it.")
    reason: Text = ""


@router.get("/items")
def items(
    course: TaughtCourse,
    home: TheHome,
    view: View = "all",
    lecture: int | None = None,
    words: Text = "",
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Items:
    """Problems, questions and flashcards, with their keys, their flags and how students did."""
    found = Listing(home.library, course, home.progress).chosen(view, lecture, words)
    return Items(items=found[skip : skip + limit], total=len(found))


@router.get("/item")
def item(id: Text, course: TaughtCourse, home: TheHome) -> Detail:
    """With its solution, even if that is locked."""
    listing = Listing(home.library, course, home.progress)
    return listing.detail(listing.find(id))


@router.put("/item", status_code=204, dependencies=COUNTED)
def rule_on(id: Text, body: Decision, course: TaughtCourse, home: TheHome) -> None:
    """Approve, correct, drop or restore it. Its flags are cleared."""
    decide(Listing(home.library, course, home.progress), [id], body)


@router.post("/flags", status_code=204, dependencies=COUNTED)
def flag(body: Flagging, course: OwnCourse, caller: Member, home: TheHome) -> None:
    """Tell the instructor that a question is at fault. They see the reason, and not who gave it."""
    raise_flag(home.library, course, caller, Flag(**dict(body)))
