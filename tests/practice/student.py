"""A student who talks to the three specialists directly, keeping their notes as the supervisor would."""

from datetime import UTC, datetime

from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.exams.graph import build_examiner
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.graph import build_exerciser
from agents_lib.practice.problems.marker import build_marker
from agents_lib.practice.problems.sitting import Sitting
from agents_lib.practice.progress import ProgressStore
from agents_lib.state import Relevance, Request, Task
from core_lib.database import open_database
from core_lib.identity import GUEST

BUILDERS = {"exercise": build_exerciser, "mark": build_marker, "mock_exam": build_examiner}


class Student:
    def __init__(self, library, folder, model=None):
        self.library, self.memory, self.now = library, {}, datetime(2027, 5, 1, 20, tzinfo=UTC)
        store = ProgressStore(open_database(f"sqlite:///{folder}/progress.db"), lambda: self.now)
        self.progress = store.of(GUEST, library.course().name)
        self.graphs = {route: build(library, model, store) for route, build in BUILDERS.items()}

    def task(self, route="mark", text="", topic="", lectures=()):
        relevance = Relevance(
            purpose="practise", topic=topic, question=topic, in_scope=True, named_lectures=lectures
        )
        return Task(
            request=Request(route=route, text=text),
            thread_id="thread",
            memory=self.memory,
            relevance=relevance if topic or lectures else None,
        )

    def send(self, route, text, *, cut_off=False, **about):
        """A turn that is `cut_off` does its work, but its notes are never saved."""
        report = self.graphs[route].invoke(self.task(route, text, **about))
        if not cut_off:
            self.memory = {key: note for key, note in (self.memory | report.get("notes", {})).items() if note}
        return report["finding"]

    def asks(self, text, **options):
        return self.send("exercise", text, **options)

    def answers(self, text, **options):
        return self.send("mark", text, **options)

    def sits(self, text, **options):
        return self.send("mock_exam", text, **options)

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
