from datetime import datetime
from typing import Literal, Self
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, computed_field, model_validator

from campus_lib.delivery.models import State
from core_lib.versions import version_of

TITLE = "Tutoring Session"

Kind = Literal["book", "move", "cancel"]


class Slot(BaseModel):
    """A time that a tutor offers. With no `teacher_id` it belongs to the staff as a whole."""

    model_config = ConfigDict(frozen=True)

    id: int
    start: datetime
    end: datetime
    booked_by: str | None = None
    teacher_id: str | None = None
    teacher: str | None = None
    course: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def version(self) -> str:
        """It changes with the slot's time, and with who has booked it."""
        return version_of(self.start.timestamp(), self.end.timestamp(), self.booked_by)


class FreeSlots(BaseModel):
    """Times are in `time_zone`. If a tutor's calendar could not be read, `calendars_checked` is False."""

    slots: list[Slot]
    time_zone: str
    calendars_checked: bool = True


class Booking(BaseModel):
    """A student cancels a booking; a tutor withdraws it, by removing its slot."""

    id: str
    title: str = TITLE
    status: Literal["booked", "cancelled", "withdrawn"]
    slot: Slot
    student_id: str
    student: str
    email: str | None
    topic: str
    plan: str
    meeting_link: str | None
    wants_mail: bool
    revision: int
    changed_at: datetime


class Action(BaseModel):
    """One change, spelled out for approval. It is carried out once at most, and only as it reads."""

    model_config = ConfigDict(frozen=True)

    id: str = Field(default_factory=lambda: uuid4().hex)
    kind: Kind
    student_id: str
    take: Slot | None = None
    give_up: Slot | None = None
    booking_id: str | None = None
    topic: str = ""
    plan: str = ""
    note: str = ""
    mail: bool = False

    @model_validator(mode="after")
    def _does_what_its_kind_says(self) -> Self:
        if (bool(self.take), bool(self.give_up)) != (self.kind != "cancel", self.kind != "book"):
            raise ValueError("To book takes a slot, to cancel gives one up, and to move does both.")
        return self


class Receipt(BaseModel):
    """What an action did. `text` says it in plain words, and claims nothing that has not happened."""

    kind: Kind
    booking: Booking
    repeated: bool
    slot_removed: bool
    calendar: State | None
    mail: State | None
    tutor_mail: State | None
    text: str = ""


class Change(BaseModel):
    """What happened to a booking. `late` means that the old slot was removed."""

    old: Slot | None = None
    new: Slot | None = None
    by_staff: bool = False
    late: bool = False
    topic: str = ""
    note: str = ""

    @property
    def kind(self) -> Kind:
        return "cancel" if not self.new else "move" if self.old else "book"


class Notice(BaseModel):
    """A change that someone else made. `text` is plain, with its times on the reader's clock."""

    id: int
    at: datetime
    kind: Kind
    text: str
    topic: str
    note: str = Field(description="The student's words for the tutor.")
    seen: bool
