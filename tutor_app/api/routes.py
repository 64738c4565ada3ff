from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from tutor_app.api import (
    cards,
    chat,
    class_lists,
    courses,
    items,
    material,
    reading,
    records,
    session,
    sign_in_page,
    slots,
    staff,
)
from tutor_app.api.parameters import TheHome
from tutor_app.api.problems import Problem

PROBLEMS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body is over the limit.", "content": {"text/plain": {}}},
    "4XX": {"model": Problem, "description": "The caller's mistake, with its remedy."},
    503: {"model": Problem, "description": "Too busy, or the database is away. Nothing was done."},
}

router = APIRouter()


class Health(BaseModel):
    status: str = "ok"


@router.get("/health", tags=["session"], responses={503: PROBLEMS[503]})
def health(home: TheHome) -> Health:
    """Whether this worker is up and can reach the database."""
    with home.engine.connect() as connection:
        connection.exec_driver_sql("SELECT 1")
    return Health()


router.include_router(sign_in_page.router)
for _part in (session, chat, reading, material, courses, records, cards, class_lists, slots, staff, items):
    router.include_router(_part.router, prefix="/api", responses=PROBLEMS)
