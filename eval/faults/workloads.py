"""What the tutor is doing when it is killed. Each is a series of steps, and knows the state after each."""

import shutil
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from email import message_from_bytes
from typing import Any, ClassVar
from zipfile import ZipFile

import icalendar

from campus_lib.booking.models import Action
from core_lib.identity import OPERATOR, Caller
from eval.faults.school import COURSE, enrol, free_slots, open_school
from eval.homes import ROOT
from rag_lib.storing.catalogue import Catalogue
from tutor_app.home import Home
from tutor_app.settings import Settings

State = dict[str, Any]

FIRST_RELEASE = ROOT / "tests" / "ops" / "stored_homes" / "0.1.0.zip"


@dataclass
class Workload(ABC):
    """One round's work, under a name of its own, so that every round's can be checked again at the end."""

    name: str
    steps: ClassVar[int]

    @abstractmethod
    def prepare(self, home: Home) -> None: ...

    @abstractmethod
    def take(self, home: Home, step: int) -> None:
        """Steps count from 0. One that has returned is confirmed."""

    @abstractmethod
    def expected(self, taken: int) -> State:
        """What `found` gives after so many steps."""

    @abstractmethod
    def found(self, home: Home) -> State: ...

    def may_be_left(self, found: State, confirmed: int) -> bool:
        """The step that was cut off has happened, or it has not."""
        return found in (self.expected(confirmed), self.expected(min(confirmed + 1, self.steps)))

    def retry(self, home: Home, step: int) -> None:
        """What the user does who got no answer."""
        self.take(home, step)


@dataclass
class Ingest(Workload):
    """A new course, then a revision that changes two files, drops one and adds one."""

    steps = 2

    def prepare(self, home: Home) -> None:
        home.path.with_name(self.name).mkdir()

    def take(self, home: Home, step: int) -> None:
        folder = home.path.with_name(self.name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for path, text in self.expected(step + 1).items():
            (folder / path).write_text(text)
        home.library.ingest(folder, self.name)

    def expected(self, taken: int) -> State:
        facts = {
            "Dunes.md": f"A dune is a hill of sand that the wind has built, and this one is {taken} years old.",
            "Rivers.md": f"A river carries water and silt down to the sea, by way of {taken} wide mouths.",
            f"Week {taken}.md": f"The field trip in week {taken} goes to the cliffs, to look for fossils.",
        }
        return facts if taken else {}

    def found(self, home: Home) -> State:
        """Each file's text, as a search gives it, if that text also has its one vector."""
        if not (version := Catalogue(home.engine).current(self.name)):
            return {}
        if not home.library.is_indexed(self.name):  # Opening it would mend that, and hide it.
            return {"index": "missing"}
        editions = {entry.path: entry.edition for entry in version.manifest.indexed}
        nearest = home.vectors.open(version.vectors).nearest(home.embedder.encode(["sand"])[0], 50, None)
        vectors = Counter(edition for edition, _, _ in nearest)
        hits = home.library.course(self.name).search("dune river trip", k=50)
        found = {
            hit.document.path: hit.chunk.text for hit in hits if vectors[editions[hit.document.path]] == 1
        }
        return found if len(found) == len(hits) else {"index": "incomplete"}


@dataclass
class Upload(Ingest):
    """A course is founded in the browser, and then gets newer versions of two files, and a third."""

    def take(self, home: Home, step: int) -> None:
        files = {path: text.encode() for path, text in super().expected(step + 1).items()}
        home.library.upload(files, self.name, founds=self.name not in home.library.course_names())

    def expected(self, taken: int) -> State:
        return super().expected(max(0, taken - 1)) | super().expected(taken)


@dataclass
class Migration(Workload):
    """A home of the first release is opened. It has a folder of its own, and always uses SQLite."""

    steps = 1

    def prepare(self, home: Home) -> None:
        with ZipFile(FIRST_RELEASE) as stored:
            stored.extractall(home.path.with_name(self.name))

    def take(self, home: Home, step: int) -> None:
        self.found(home)

    def expected(self, taken: int) -> State:
        return {
            "open": ["hw1-solutions.md"],
            "threads": ["booking", "practice", "regrade"],
            "attempts": 1,
            "booked": 1,
        }

    def found(self, home: Home) -> State:
        """Looking finishes the migration."""
        ada = Caller(role="student", id="ada")
        with closing(open_school(Settings(home=home.path.with_name(self.name)))) as old:
            return {
                "open": [
                    each.path for each in old.library.course(COURSE).documents() if each.metadata.is_solution
                ],
                "threads": sorted(each.id for each in old.tutor.threads(ada)),
                "attempts": len(old.progress.of(ada, COURSE).attempts()),
                "booked": len(old.campus.bookings.upcoming(OPERATOR)),
            }


@dataclass
class Booking(Workload):
    """A student books with an invitation, moves the booking and cancels it, then books for good."""

    slots: list[int] = field(default_factory=list)
    steps = 4

    @property
    def student(self) -> Caller:
        return Caller(role="student", id=self.name)

    def prepare(self, home: Home) -> None:
        enrol(home, self.name)
        self.slots = free_slots(home, 2)[:2]

    def take(self, home: Home, step: int) -> None:
        """An approved action is kept by the front, and is what a retry sends again."""
        approved = home.path.with_name(f"{self.name}-{step}.json")
        if not approved.exists():
            draft = approved.with_suffix(".draft")
            draft.write_text(self._propose(home, step).model_dump_json())
            draft.replace(approved)
        home.campus.bookings.perform(self.student, Action.model_validate_json(approved.read_text()))

    def _propose(self, home: Home, step: int) -> Action:
        bookings, (first, second) = home.campus.bookings, self.slots
        if step == 1:
            return bookings.propose_move(self.student, first, second)
        if step == 2:
            return bookings.propose_cancel(self.student, second)
        return bookings.propose_booking(self.student, first, mail=True)

    def expected(self, taken: int) -> State:
        first, second = self.slots
        held = [[], [first], [second], [], [first]][taken]
        return {"slots": held, "events": len(held), "mails": taken}

    def found(self, home: Home) -> State:
        home.campus.outbox.deliver()  # As any server would, every few seconds.
        address, feed = f"{self.name}@example.edu", home.path / "calendar.ics"
        mails = [message_from_bytes(path.read_bytes()) for path in home.path.glob("mailbox/new/*")]
        events = icalendar.Calendar.from_ical(feed.read_bytes()).events if feed.exists() else []
        return {
            "slots": _held(home, self.student),
            "events": sum(address in str(event.get("attendee")) for event in events),
            "mails": sum(mail["To"] == address for mail in mails),
        }


@dataclass
class Chat(Workload):
    """A question, a problem answered wrongly and then rightly, and a booking that is approved."""

    slot: int = 0
    script: ClassVar[tuple[tuple[str, str], ...]] = (
        ("What is a tide?", "explain"),
        ("Give me an exercise on tides", "exercise"),
        ("9", "mark"),
        ("14", "mark"),
        ("Book a session with a tutor", "booking"),
        ("the first one", "booking"),
        ("yes", "booking"),
    )
    steps = len(script)

    @property
    def student(self) -> Caller:
        return Caller(role="student", id=self.name)

    def prepare(self, home: Home) -> None:
        enrol(home, self.name)
        self.slot = free_slots(home, 2)[0]

    def take(self, home: Home, step: int) -> None:
        home.tutor.ask(self.script[step][0], self.student, COURSE, self.name)

    def retry(self, home: Home, step: int) -> None:
        """The student opens the thread, and sends the message again unless it shows the answer."""
        if len(self.found(home)["turns"]) == step:
            self.take(home, step)

    def expected(self, taken: int) -> State:
        return {
            "turns": [(message, [route]) for message, route in self.script[:taken]],
            "attempts": sum(route == "mark" for _, route in self.script[:taken]),
            "slots": [self.slot] * (taken == self.steps),
        }

    def found(self, home: Home) -> State:
        started = home.tutor.threads(self.student)
        exchanges = home.tutor.thread(self.name, self.student).exchanges if started else []
        return {
            "turns": [(exchange.message, exchange.reply.routes) for exchange in exchanges],
            "attempts": len(home.progress.of(self.student, COURSE).attempts()),
            "slots": _held(home, self.student),
        }

    def may_be_left(self, found: State, confirmed: int) -> bool:
        """An attempt or a booking is stored before the reply that tells of it, so each part may be ahead."""
        before, after = self.expected(confirmed), self.expected(min(confirmed + 1, self.steps))
        return found == after or (
            found["turns"] == before["turns"]
            and all(found[part] in (before[part], after[part]) for part in found)
        )


@dataclass
class Exam(Chat):
    """A mock exam is started, answered and handed in."""

    script: ClassVar = tuple(
        (each, "mock_exam") for each in ("Give me a 2 minute mock exam on tides", "14", "hand in")
    )
    steps = len(script)

    def expected(self, taken: int) -> State:
        return {"turns": super().expected(taken)["turns"], "results": int(taken == self.steps)}

    def found(self, home: Home) -> State:
        return {
            "turns": super().found(home)["turns"],
            "results": len(home.progress.of(self.student, COURSE).exams()),
        }


def _held(home: Home, student: Caller) -> list[int]:
    return [each.slot.id for each in home.campus.bookings.upcoming(OPERATOR) if each.student_id == student.id]
