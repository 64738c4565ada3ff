"""A student who talks to the three specialists directly, keeping their notes as the supervisor would."""

from datetime import UTC, datetime

from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.exams.graph import build_examiner
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.graph import build_exerciser
from agents_lib.practice.problems.marker import build_marker
from agents_lib.practice.problems.sitting import Sitting
from agents_lib.practice.progress import ProgressStore
from agents_lib.state import Relevance, Task
from agents_lib.supervisor.on_show import route_for, situation_of
from agents_lib.supervisor.record import Record, Turn
from agents_lib.understanding.intents import Answer, Subject
from agents_lib.understanding.reader import Reader
from core_lib.database import open_database
from core_lib.identity import GUEST

BUILDERS = {"exercise": build_exerciser, "mark": build_marker, "mock_exam": build_examiner}


class Student:
    def __init__(self, library, folder, model=None):
        self.last, self.findings, self.reader = None, [], Reader(library)
        self.library, self.memory, self.now = library, {}, datetime(2027, 5, 1, 20, tzinfo=UTC)
        store = ProgressStore(open_database(f"sqlite:///{folder}/progress.db"), lambda: self.now)
        self.progress = store.of(GUEST, library.course().name)
        self.graphs = {route: build(library, model, store) for route, build in BUILDERS.items()}

    def task(self, intent=None, topic="", lectures=()):
        relevance = Relevance(
            purpose="practise", topic=topic, question=topic, in_scope=True, named_lectures=lectures
        )
        if topic or lectures:
            intent.subject = Subject(topic=topic or "lectures")
        relevance = relevance if topic or lectures else None
        return Task(intent=intent or Answer(), thread_id="thread", memory=self.memory, relevance=relevance)

    def send(self, text, *, cut_off=False, **about):
        """A turn that is `cut_off` does its work, but its notes are never saved."""
        sitting = Sitting.recalled(self.task())
        taker = "mock_exam" if self.exam else "mark" if sitting and sitting.is_open else None
        taker = "exercise" if self.findings and self.findings[0].awaits == "exercise" else taker
        awaiting = {taker: taker} if taker else {}
        record = Record(turn=Turn(message=text), memory=self.memory, awaiting=awaiting, last_route=self.last)
        record.findings = self.findings
        [intent] = self.reader.read(text, situation_of(record, self.now, quoted=True)).intents
        return self.does(intent, route_for(intent, record), cut_off=cut_off, **about)

    def does(self, intent, route="exercise", *, cut_off=False, **about):
        report = self.graphs[route].invoke(self.task(intent, **about))
        if not cut_off:
            self.last, self.findings = route, [report["finding"]]
            self.memory = {key: note for key, note in (self.memory | report.get("notes", {})).items() if note}
        return report["finding"]

    asks = answers = sits = send

    @property
    def exam(self):
        return Exam.recalled(self.task())

    def key(self, item=None):
        """The right answer to the open problem, with each part labelled."""
        scheme = catalogue_of(self.library, None).scheme(item or Sitting.recalled(self.task()).item)
        return " ".join(f"({part}) {keys[0]}" if part else keys[0] for part, keys in scheme.keys.items())

    def scores(self):
        return [attempt.score for attempt in self.progress.attempts()]


def problems(finding):
    return [card["problem"] for card in finding.detail["cards"]]


def verdicts(finding):
    return [each["verdict"] for each in finding.detail["marked"]]
