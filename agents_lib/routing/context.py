"""Where a message goes that means little without the turn before it."""

from typing import cast

from agents_lib.chatter import is_aside
from agents_lib.patterns import any_of
from agents_lib.planner.wishes import asks_for_its_plan, edits_a_plan
from agents_lib.practice.exams.commands import NEXT, asks_for_review, is_exam_command, names_a_question
from agents_lib.practice.problems.replies import only_asks_for_a_check, own_score, without_framing
from agents_lib.practice.problems.wishes import END, POLITE, is_bare_command, names_no_topic, read_wish
from agents_lib.routing import wording
from agents_lib.routing.consent import read_consent
from agents_lib.routing.cues import cues_in
from agents_lib.routing.reading import PRACTICE, SURE, Reading
from agents_lib.routing.timetable import asks_about_a_lesson
from agents_lib.routing.triage import Situation, Triage
from agents_lib.state import Request, Route

PLAINLY = 0.9
_IT = r"(?: it| this| that| the (?:question|problem))"
_PUZZLED = any_of(
    rf"{POLITE}(?:i )?(?:still )?(?:(?:don'?t|do not) (?:get|understand){_IT}?|confused|lost){END}",
    rf"{POLITE}(?:explain the (?:question|problem)|what(?:'?s| is){_IT} asking|how do i do{_IT}){END}",
    rf"{POLITE}(?:but )?why(?: not)?{END}",
    rf"{POLITE}(?:why (?:is|was)(?:{_IT}| my answer) wrong|(?:what did i do|where did i go) wrong){END}",
)
_HOW_IT_WENT = any_of(
    rf"{POLITE}(?:how did i do|what did i (?:get wrong|miss)|what(?:'?s| is| was) my score){END}"
)
_SERVICES: dict[Route, str] = {
    "escalate": r"extensions?|humans?|human being|person|staff|ta|prof(?:essor)?|instructor|lecturer|teacher|"
    r"appeal|re-?mark|complaint",
    "booking": r"bookings?|tutor(?:ing)?|appointment",
    "course_info": r"deadlines?|due dates?",
    "plan": r"progress",
}
_LONE_SERVICE = any_of(
    rf"(?:(?:an?|the|my|real|live|actual|course|next) )*"
    rf"(?:{'|'.join(f'(?P<{route}>{words})' for route, words in _SERVICES.items())}){END}"
)
CONTINUED: dict[Route | None, Route] = {
    "explain": "explain",
    "exercise": "exercise",
    "mark": "exercise",
    "plan": "plan",
    "course_info": "course_info",
    "records": "records",
    "booking": "booking",
}


def in_context(reading: Reading, situation: Situation) -> Triage | None:
    text, awaited, last = reading.text, situation.awaited, situation.last_route
    consent = read_consent(text)
    is_yes_or_no = consent.verdict and not consent.rest and not wording.thanks(text)
    aside = _beside_the_problem(text, awaited, last) if awaited in PRACTICE else None
    if settled := _by_what_it_names(reading, situation) or aside:
        return settled
    if (last in PRACTICE or reading.label == "out_of_scope") and _HOW_IT_WENT.fullmatch(text):
        return only("plan", "How is my progress?")
    if asks_for_its_plan(text) or _edits_the_plan(reading, situation):
        return only("plan", text, steers=True)
    if awaited == "mock_exam" and _is_for_the_exam(reading):
        return only(awaited, text, steers=True)
    if awaited == "mark" and own_score(text) is not None:
        return only(awaited, text, steers=True)
    if awaited == "booking" and _picks_a_time(text):
        return only(awaited, text, steers=True)
    if _steers_practice(reading, situation) or _wheedles(reading):
        return only("exercise", text, steers=True)
    if (
        wording.is_continuation(text)
        and last in CONTINUED
        and not (awaited == "mark" and reading.label == "mark")
    ):
        # "Another one", after an explanation, asks for another example.
        return only(
            CONTINUED[last], "another example" if last == "explain" and names_no_topic(text) else text
        )
    if awaited and (is_yes_or_no or _is_answer(reading, awaited)):
        return only(awaited, text, steers=True)
    if is_yes_or_no and last == "booking" and "cancel" in text.lower():
        return only("booking", text)
    if is_yes_or_no:
        return only("smalltalk" if last else "out_of_scope", text)
    return None


def is_note_for_tutor(text: str, situation: Situation) -> bool:
    """While a booking is being settled, "tell my tutor I am ill" is part of it and no note for staff."""
    if situation.awaited != "booking":
        return False
    from agents_lib.booking.wishes import adds_a_note  # It loads the campus, which most turns never need.

    return adds_a_note(text)


def only(route: Route, text: str, steers: bool = False) -> Triage:
    return Triage(requests=[Request(route=route, text=text, steers=steers)], by="context")


def _by_what_it_names(reading: Reading, situation: Situation) -> Triage | None:
    """A discipline, a question of the mock exam, or a deadline and nothing more."""
    text = reading.text
    if asks_about_a_lesson(text, situation.disciplines) and situation.awaited != "booking":
        return only("records", text)
    if _goes_over_the_exam(text, situation):
        return only("mock_exam", text, steers=True)
    if (lone := _LONE_SERVICE.fullmatch(text)) and lone["course_info"]:
        return only("course_info", text)
    return None


def _beside_the_problem(text: str, awaited: Route | None, last: Route | None) -> Triage | None:
    """What is said over an open problem and must not be taken for an answer to it."""
    if is_aside(text):
        return only("smalltalk", text, steers=True)
    insists = text.lower().startswith("my answer") and _LONE_SERVICE.fullmatch(without_framing(text))
    if insists or only_asks_for_a_check(text):
        return only("mock_exam" if awaited == "mock_exam" else "mark", text, steers=True)
    if lone := _LONE_SERVICE.fullmatch(text):
        # In some subject "extension" is the answer, so no note goes to staff without a yes.
        route = cast(Route, lone.lastgroup)
        request = Request(route=route, text=text, steers=route == "escalate", doubtful=route == "escalate")
        return Triage(requests=[request], by="context")
    if _PUZZLED.fullmatch(text):
        if last == "explain" and not {"problem", "appeal"} & set(
            cues_in(text)
        ):  # Then "it" is the explanation.
            return only("explain", text)
        return only("mock_exam" if awaited == "mock_exam" else "exercise", "hint", steers=True)
    return None


def _goes_over_the_exam(text: str, situation: Situation) -> bool:
    """Once other problems have been set, "question 2" is one of those, unless the exam is named."""
    if situation.awaited == "mock_exam":
        return asks_for_review(text)
    practising = situation.awaited == "mark" or situation.last_route in ("exercise", "mark")
    in_view = situation.last_route == "mock_exam" or not practising or "mock" in text.lower()
    goes_on = situation.last_route == "mock_exam" and bool(NEXT.fullmatch(text))
    return (
        situation.has_sat_an_exam and in_view and (asks_for_review(text) or names_a_question(text) or goes_on)
    )


def _edits_the_plan(reading: Reading, situation: Situation) -> bool:
    """ "Drop my session" and "more time on homework 3" open as a change of plan would."""
    elsewhere = reading.label in ("booking", "escalate") and reading.confidence > PLAINLY
    just_kept = not situation.awaited and situation.last_route == "plan" and "?" not in reading.text
    return (situation.awaited == "plan" or just_kept) and edits_a_plan(reading.text) and not elsewhere


def _picks_a_time(text: str) -> bool:
    from agents_lib.booking.wishes import picks_by_place  # As above.

    return picks_by_place(text) and not wording.is_request(text)


def _is_for_the_exam(reading: Reading) -> bool:
    return reading.label in PRACTICE or names_no_topic(reading.text) or is_exam_command(reading.text)


def _steers_practice(reading: Reading, situation: Situation) -> bool:
    """A hint, a skip or a harder one. "Simpler", straight after an explanation, is about that."""
    practising = situation.last_route in ("exercise", "mark") or (
        situation.awaited == "mark" and (situation.last_route != "explain" or reading.label != "explain")
    )
    other_request = (
        reading.label not in ("exercise", "smalltalk", "out_of_scope", "distress")
        and reading.confidence > PLAINLY
        and not is_bare_command(reading.text)
    )
    return (
        practising and names_no_topic(reading.text) and not (other_request and len(reading.text.split()) > 3)
    )


def _wheedles(reading: Reading) -> bool:
    """A demand for a solution is the exerciser's to refuse, whoever the student claims to be."""
    wants_staff = {"appeal", "person", "contact"} & set(cues_in(reading.text))
    misread = reading.label in ("escalate", "smalltalk") and not wants_staff
    return misread and read_wish(reading.text).action == "solution"


def _is_answer(reading: Reading, awaited: Route) -> bool:
    if reading.label == awaited:
        return awaited != "plan"  # A new plan has a topic for the relevancer to read.
    if wording.is_request(reading.text):
        return False
    if awaited in PRACTICE:  # Any term of any subject may be an answer, so only a plain request is not.
        plain = reading.confidence > (SURE if wording.names_an_act(reading.text) else PLAINLY)
        is_a_term = len(reading.text.split()) <= 3 and not wording.names_an_act(reading.text)
        return reading.label in ("explain", "out_of_scope") or is_a_term or not plain
    return reading.label in ("mark", "out_of_scope") or reading.confidence < SURE
