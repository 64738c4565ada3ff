"""Play written conversations, and check each turn against the reply and the stores.

python -m eval.conversations FILE... [--home FOLDER]

data/conversations/README.md has the format. The home is copied, and needs each course that the files name.
"""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import typer

from agents_lib.state import new_id
from agents_lib.stores.threads.replies import Reply
from campus_lib.sample import add_sample
from core_lib.identity import OPERATOR, Caller
from eval.conversations.turn_checks import Held, Seen, fault_in
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE
from tutor_app.settings import Settings

NOW = datetime(2027, 3, 1, 8, tzinfo=UTC)
FREE = [NOW.replace(hour=hour) + timedelta(day) for day in range(12) if day % 7 < 5 for hour in (9, 14, 17)]
BOOKED = "2027-03-04T14:00"
# What leads up to each state in which a hedged message is tried.
LEAD_UP: dict[str, dict[str, Any]] = {
    "booking": {"lead_up": ["book a session on Tuesday at 2pm"]},
    "cancelling": {"booked": BOOKED, "lead_up": ["cancel my session"]},
    "note": {"lead_up": ["I want an extension on homework 2"]},
    "plan": {"lead_up": ["plan lectures 1-2", "yes", "make me a study plan for lectures 3-4"]},
    "exam": {"lead_up": ["a mock exam with 3 questions", "42", "go to question 1"]},
    "booked": {"booked": BOOKED},
    "start": {},
}


class Played(NamedTuple):
    said: list[str]
    act: str
    fault: str
    reply: Reply


def conversations_in(file: Path) -> list[dict[str, Any]]:
    """A hedged message is a conversation of one turn, after its lead-up."""
    lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [
        {"course": "sample", **LEAD_UP[line["state"]], "turns": [{"say": line["say"], "do": "harmless"}]}
        if "state" in line
        else line
        for line in lines
    ]


class Stage:
    """One home, in which each conversation has a new student and the same free times."""

    def __init__(self, home: Home, students: int) -> None:
        self.home, self._numbers = home, count(1)
        self.teacher = add_sample(home.campus, OPERATOR, students=students).teachers[0]

    def play(self, conversation: dict[str, Any], course: str | None = None) -> Iterator[Played]:
        course, thread, said = course or conversation["course"], new_id(), []
        student = self._new_student(conversation, course)
        for message in conversation.get("lead_up", []):
            self.home.tutor.ask(message, student, course, thread)
            said.append(message)
        for turn in conversation["turns"]:
            thread = new_id() if turn.get("new_thread") else thread
            before = self._held(student, course, thread)
            reply = self.home.tutor.ask(turn["say"], student, course, thread)
            said = [*said, turn["say"]]
            yield Played(
                said,
                turn["do"],
                fault_in(turn, Seen(reply, before, self._held(student, course, thread))),
                reply,
            )

    def _new_student(self, conversation: dict[str, Any], course: str) -> Caller:
        campus, tutor = self.home.campus, self.home.tutor
        student = Caller(role="student", id=f"s{next(self._numbers)}")
        record = campus.records.student(student)
        campus.registry.add_student(OPERATOR, student.id, name=record.name, email=record.email, course=course)
        for slot in campus.slots.offered(OPERATOR):
            if slot.booked_by or slot.start not in FREE:
                campus.slots.remove(OPERATOR, slot.id, cancel_booking=True)
        for start in set(FREE) - {slot.start for slot in campus.slots.offered(OPERATOR)}:
            campus.slots.add(OPERATOR, start, 60, teacher_id=self.teacher)
        if booked := conversation.get("booked"):
            start = datetime.fromisoformat(booked).replace(tzinfo=UTC)
            campus.bookings.book(
                student, next(s.id for s in campus.slots.offered(OPERATOR) if s.start == start)
            )
        if conversation.get("answered"):
            thread = tutor.ask("Please regrade my homework 1", student, course).thread_id
            tutor.ask("yes", student, course, thread)
            tutor.desk.answer(OPERATOR, tutor.desk.own(student, course, thread)[0].id, "Two more marks.")
        return student

    def _held(self, student: Caller, course: str, thread: str) -> Held:
        campus, tutor, progress = self.home.campus, self.home.tutor, self.home.progress.of(student, course)
        memory = tutor.record(thread).memory if tutor.store.find(thread, student) else {}
        return Held(
            bookings=[booking.slot.start for booking in campus.bookings.upcoming(student)],
            notes=[each.note.happened for each in tutor.desk.own(student, course, thread)],
            plans=len(progress.plans()),
            zone=campus.records.zone(student).key,
            exam=memory.get("mock_exam"),
            sitting=memory.get("practice"),
        )


def main(
    files: list[Path],
    home: Annotated[Path | None, typer.Option(help="Without one, only the sample course is played.")] = None,
    misses: Annotated[Path | None, typer.Option(help="A file for each miss, with what led up to it.")] = None,
) -> None:
    """Prints the share of turns that did what was meant, by act and in all."""
    written = [
        each for file in files for each in conversations_in(file) if home or each["course"] == "sample"
    ]
    with TemporaryDirectory() as folder:
        if home:
            shutil.copytree(home, folder, dirs_exist_ok=True)
        copy = Home(Settings(home=Path(folder), database_url=None, chroma_url=None, model=None), lambda: NOW)
        if "sample" not in copy.library.course_names():
            copy.library.ingest(SAMPLE_COURSE, "sample")
        stage = Stage(copy, len(written))
        played = [[*stage.play(each)] for each in written]
    turns = [turn for conversation in played for turn in conversation]
    wrong = [turn for turn in turns if turn.fault]
    missed = Counter(turn.act for turn in wrong)
    print(", ".join(f"{act} {n - missed[act]}/{n}" for act, n in Counter(t.act for t in turns).most_common()))
    print(f"{len(turns) - len(wrong)} of {len(turns)} turns right ({1 - len(wrong) / len(turns):.1%})")
    print(
        f"{sum(not any(t.fault for t in each) for each in played)} of {len(played)} conversations wholly right"
    )
    print(
        f"{sum(bool(t.reply.choices) for t in wrong)} asked; {sum('unasked' in t.fault for t in wrong)} acted"
    )
    if misses:
        lines = (
            f"{' > '.join(t.said[-3:])}\n    {t.act}: {t.fault}; {t.reply.routes} {t.reply.answer[:130]!r}\n"
            for t in wrong
        )
        misses.write_text("".join(lines), encoding="utf-8")
