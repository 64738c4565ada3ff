from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from pydantic import BaseModel

from agents_lib.courses import course_of
from agents_lib.model import Model, ModelError
from agents_lib.routing import evidence, wording
from agents_lib.routing.classifier import Classifier, ranked
from agents_lib.routing.consent import read_consent
from agents_lib.routing.triage import Situation, Triage
from agents_lib.smalltalk.names import name_in
from agents_lib.state import Request, Route
from rag_lib.course import Course
from rag_lib.library import Library

SURE = 0.6  # Below this a model is asked, and a clause is no request of its own.
CERTAIN = 0.97  # Above this the course is not consulted.
TAUGHT_FROM = 0.4  # The cosine with course text past which a message looks like subject matter.
TAUGHT_WEIGHT = 14.0
AWAITED_BONUS = 2.0
MAX_CLAUSES = 8

PRACTICE = {"exercise", "mark", "mock_exam"}
CONTINUED: dict[Route | None, Route] = {"mark": "exercise"} | {
    route: route for route in ("explain", "exercise", "plan", "course_info", "records", "booking")
}


class RouteChoice(BaseModel):
    """The specialist that a student's message is for."""

    route: Route


class Reading(NamedTuple):
    text: str
    ranking: list[tuple[str, float]]

    @property
    def label(self) -> str:
        return self.ranking[0][0]

    @property
    def confidence(self) -> float:
        return self.ranking[0][1]

    @property
    def request(self) -> Request:
        if self.label == "distress":
            return Request(route="escalate", text=self.text, distress=True)
        return Request(route=cast(Route, self.label), text=self.text)


@dataclass(frozen=True)
class Router:
    library: Library
    model: Model | None = None

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier.load(self.library.embedder)

    def triage(self, message: str, situation: Situation) -> Triage:
        if wording.is_crisis(message):
            return Triage(requests=[Request(route="escalate", text=message, distress=True)])
        if not message:
            return _single("smalltalk", message)
        course = course_of(self.library, situation.course)
        text = wording.without_pleasantries(message)
        whole = self._read(text, course, situation)
        if whole.label == "distress":
            return Triage(requests=[whole.request], by="classifier", confidence=whole.confidence)
        if course and evidence.is_pasted_problem(course, text):
            return _single("exercise", text)
        if len(parts := self._requests(whole, course, situation)) > 1:
            confidence = min(part.confidence for part in parts)
            return Triage(requests=[part.request for part in parts], by="classifier", confidence=confidence)
        if in_context := _in_context(whole, situation):
            return in_context
        triage = Triage(requests=[whole.request], by="classifier", confidence=whole.confidence)
        if self.model and course and not situation.quoted and whole.confidence < SURE:
            return _second_opinion(self.model, whole, course, triage)
        return triage

    def _read(self, text: str, course: Course | None, situation: Situation) -> Reading:
        if wording.is_in_another_script(text):
            return Reading(text, [("explain", 1.0)])
        logits = self.classifier.logits(text)
        if not wording.is_personal(text):
            logits["distress"] -= AWAITED_BONUS
        if situation.awaited:
            logits[situation.awaited] += AWAITED_BONUS
        first = Reading(text, ranked(logits))
        if course and first.confidence < (SURE if first.label == "explain" else CERTAIN):
            logits["explain"] += TAUGHT_WEIGHT * max(0.0, evidence.taught(course, text) - TAUGHT_FROM)
        return Reading(text, ranked(logits))

    def _requests(self, whole: Reading, course: Course | None, situation: Situation) -> list[Reading]:
        """One reading for each route asked for. A clause that asks nothing joins its neighbour."""
        clauses = wording.clauses(whole.text)
        if not 1 < len(clauses) <= MAX_CLAUSES or (whole.label == "out_of_scope" and whole.confidence > SURE):
            return [whole]
        parts: dict[str, Reading] = {}
        lead_in, label = "", None
        for clause in clauses:
            reading = self._read(clause, course, situation)
            if _stands_alone(reading):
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


def _in_context(reading: Reading, situation: Situation) -> Triage | None:
    """Where a message goes that means little without the turn before it."""
    text, awaited = reading.text, situation.awaited
    consent = read_consent(text)
    is_yes_or_no = consent.verdict and not consent.rest and "thank" not in text.lower()
    if awaited == "mock_exam" and (reading.label in PRACTICE or wording.is_continuation(text)):
        return _single(awaited, text, is_answer=True)
    if wording.is_continuation(text) and (route := CONTINUED.get(situation.last_route)):
        if (
            route == reading.label
            or reading.confidence < CERTAIN
            or not wording.is_request(text.partition(" ")[2])
        ):
            return _single(route, text)
    if awaited and (is_yes_or_no or _is_answer(reading, awaited)):
        return _single(awaited, text, is_answer=True)
    if is_yes_or_no and situation.last_route:
        return _single("smalltalk", text)
    return None


def _is_answer(reading: Reading, awaited: Route) -> bool:
    if reading.label == awaited:
        return awaited != "plan"
    if wording.is_request(reading.text):
        return False
    if awaited in PRACTICE:  # Any term of any subject may be an answer, so only a plain request is not.
        return reading.label in ("explain", "out_of_scope") or reading.confidence < 0.8
    return reading.label in ("mark", "out_of_scope") or reading.confidence < SURE


def _single(route: Route, text: str, is_answer: bool = False) -> Triage:
    return Triage(requests=[Request(route=route, text=text)], by="context", is_answer=is_answer)


def _second_opinion(model: Model, reading: Reading, course: Course, triage: Triage) -> Triage:
    """A small model routes worse than the classifier, so it may only pick among the likeliest three."""
    candidates = [label for label, _ in reading.ranking if label != "distress"][:3]
    try:
        choice = model.decide(
            "route", RouteChoice, course=course.title, candidates=", ".join(candidates), message=reading.text
        )
    except ModelError:
        return triage.model_copy(update={"model_failed": True})
    if choice.route not in candidates:
        return triage
    request = Request(route=choice.route, text=reading.text)
    return Triage(requests=[request], by="model", confidence=dict(reading.ranking)[choice.route])
