from pydantic import BaseModel

from agents_lib.courses import course_of
from agents_lib.model import Model, ModelError
from agents_lib.practice.problems.wishes import names_no_topic
from agents_lib.routing import wording
from agents_lib.routing.context import in_context, is_note_for_tutor, only
from agents_lib.routing.cues import is_anguished
from agents_lib.routing.evidence import is_pasted_problem
from agents_lib.routing.reading import CERTAIN, PRACTICE, SURE, Reader, Reading
from agents_lib.routing.triage import Situation, Triage
from agents_lib.smalltalk.names import name_in
from agents_lib.state import Request, Route
from rag_lib.course import Course
from rag_lib.library import Library

MAX_CLAUSES = 8
CANDIDATES = 3


class RouteChoice(BaseModel):
    """The specialist that a student's message is for."""

    route: Route


class Router:
    def __init__(self, library: Library, model: Model | None = None) -> None:
        self.library, self.model, self.reader = library, model, Reader(library.embedder)

    def triage(self, message: str, situation: Situation) -> Triage:
        if wording.is_crisis(message):
            return Triage(requests=[Request(route="escalate", text=message, distress=True)])
        if not any(character.isalnum() for character in message) and not situation.awaited:
            return Triage(requests=[Request(route="smalltalk", text=message)])
        course = course_of(self.library, situation.course)
        whole = self.reader.read(wording.without_pleasantries(message), course, situation.expected)
        if whole.label == "distress":
            # With a problem open, "I give up" is about the problem.
            gives_up = (
                situation.awaited in PRACTICE and names_no_topic(whole.text) and not is_anguished(whole.text)
            )
            return (in_context(whole, situation) if gives_up else None) or _classified(whole)
        # An answer may well repeat its problem's words.
        answering = situation.awaited in ("mark", "mock_exam") and whole.label == "mark"
        for_staff = (
            whole.label == "escalate" and whole.confidence > CERTAIN
        )  # So may a request to regrade it.
        if course and not (answering or for_staff) and is_pasted_problem(course, whole.text):
            return only("exercise", whole.text, steers=True)
        if is_note_for_tutor(whole.text, situation):
            return only("booking", whole.text, steers=True)
        if len(parts := self._requests(whole, course, situation)) > 1:
            return _classified(*parts)
        if follow_up := in_context(whole, situation):
            return follow_up
        if self.model and course and not situation.quoted and whole.confidence < SURE:
            triage = _second_opinion(self.model, whole, course)
            for request in triage.requests:
                request.by_model = True
            return triage
        return _classified(whole)

    def _requests(self, whole: Reading, course: Course | None, situation: Situation) -> list[Reading]:
        """One reading for each route asked for. A clause that asks nothing joins its neighbour."""
        clauses = wording.clauses(whole.text)
        is_an_errand = whole.label == "out_of_scope" and whole.confidence > SURE
        if not 1 < len(clauses) <= MAX_CLAUSES or is_an_errand:
            return [whole]
        parts: dict[str, Reading] = {}
        lead_in, label = "", None
        for clause in clauses:
            reading = self.reader.read(clause, course, situation.expected)
            # After "regrade my homework", "my answer was right" is the reason, and nothing to mark.
            if _stands_alone(reading) and (label, reading.label) != ("escalate", "mark"):
                label = reading.label
            if label is None:
                lead_in += f"{clause}. "
            elif earlier := parts.get(label):
                parts[label] = earlier._replace(text=f"{earlier.text} and {clause}")
            else:
                parts[label], lead_in = reading._replace(text=lead_in + clause), ""
        return list(parts.values())


def _stands_alone(clause: Reading) -> bool:
    if clause.label == "smalltalk":
        return bool(name_in(clause.text))
    states_a_need = clause.label in ("mark", "escalate", "distress") and clause.confidence > CERTAIN
    asks = wording.is_request(clause.text) and clause.confidence > SURE and clause.label != "out_of_scope"
    return asks or states_a_need


def _classified(*readings: Reading) -> Triage:
    requests = [reading.request for reading in readings]
    for request in requests:
        request.steers = request.route == "exercise" and names_no_topic(request.text)
    return Triage(requests=requests, by="classifier", confidence=min(each.confidence for each in readings))


def _second_opinion(model: Model, reading: Reading, course: Course) -> Triage:
    """A small model routes worse than the classifier, so it may only pick among the likeliest few."""
    likeliest = dict([pair for pair in reading.ranking if pair[0] != "distress"][:CANDIDATES])
    try:
        choice = model.decide(
            "route", RouteChoice, course=course.title, candidates=", ".join(likeliest), message=reading.text
        )
    except ModelError:
        return _classified(reading).model_copy(update={"model_failed": True})
    if choice.route not in likeliest:
        return _classified(reading)
    chosen = Reading(reading.text, [(choice.route, likeliest[choice.route])])
    return _classified(chosen).model_copy(update={"by": "model"})
