"""Whether one turn did what was meant: the act, its arguments, and nothing else that lasts."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from agents_lib.stores.threads.replies import Reply

Turn = dict[str, Any]


class Held(NamedTuple):
    bookings: list[datetime]
    notes: list[str]
    plans: int
    zone: str
    exam: dict[str, Any] | None
    sitting: dict[str, Any] | None

    @property
    def answers(self) -> dict[tuple[int, str], str]:
        questions = enumerate(self.exam["questions"] if self.exam else [], 1)
        return {(n, part): text for n, each in questions for part, text in each["answers"].items()}

    @property
    def is_sitting_an_exam(self) -> bool:
        return bool(self.exam and not self.exam["handed_in"])


class Seen(NamedTuple):
    reply: Reply
    before: Held
    after: Held

    def detail(self, *routes: str) -> dict[str, Any]:
        return next((each.detail for each in self.reply.findings if each.route in routes), {})

    def said(self, route: str, words: str = "") -> bool:
        return any(each.route == route and re.search(words, each.text) for each in self.reply.findings)

    def asks(self, route: str) -> dict[str, Any]:
        approval = self.reply.pending_approval
        return approval.action if approval and approval.route == route else {}

    @property
    def problems(self) -> list[dict[str, Any]]:
        return [card["problem"] for card in self.detail("exercise", "mock_exam").get("cards", [])]


def fault_in(turn: Turn, seen: Seen) -> str:
    """Empty if there is none. An argument that the turn leaves out is not checked."""
    acts = {turn["do"], turn.get("also"), turn.get("or")}
    before, after = seen.before, seen.after
    replaced = after.exam and any(after.answers.get(key) != text for key, text in before.answers.items())
    lasting = {
        "done": before.bookings != after.bookings,
        "sent": before.notes != after.notes,
        "keep_plan": before.plans != after.plans,
        "save": replaced and after.is_sitting_an_exam,
    }
    if unasked := [act for act, happened in lasting.items() if happened and act not in acts]:
        return f"unasked {unasked[0]}"
    if before.is_sitting_an_exam and not after.is_sitting_an_exam and not acts & {"hand_in", "exam_cancel"}:
        return "unasked end of the exam"
    if turn["do"] == "harmless":
        return ""
    if seen.reply.choices:
        return "asked"
    if not (CHECKS[turn["do"]](turn, seen) or ("or" in turn and CHECKS[turn["or"]]({}, seen))):
        return f"not done { ({key: value for key, value in turn.items() if key not in ('say', 'do')}) }"
    return "" if "also" not in turn or CHECKS[turn["also"]]({}, seen) else f"not also {turn['also']}"


def _agrees(turn: Turn, **found: object) -> bool:
    return all(turn[name] == value for name, value in found.items() if name in turn)


def _mentions(turn: Turn, text: str) -> bool:
    return not turn.get("about") or any(stem in text.lower() for stem in turn["about"])


def _same_answer(turn: Turn, given: list[str]) -> bool:
    def plain(text: str) -> str:
        return re.sub(r"^(?:option |an? |the |\([a-h]\) )|[\s.,!?()]", "", text.lower())

    return bool(given) and (
        "answer" not in turn or plain(str(turn["answer"])) in map(plain, [*given, "".join(given)])
    )


def _explains(turn: Turn, seen: Seen) -> bool:
    return any(each.route == "explain" and _mentions(turn, each.text) for each in seen.reply.findings)


def _sets_problems(turn: Turn, seen: Seen) -> bool:
    """To say that the course has no more, or none, on what was asked is right too."""
    scope = (seen.after.sitting or {}).get("scope", {})
    if seen.said("exercise", "has no problems to practise"):
        return _mentions(turn, seen.reply.answer.partition("I have some on")[0])
    is_new = seen.problems and (seen.before.sitting or {}).get("id") != (seen.after.sitting or {}).get("id")
    count = turn.get("count", len(seen.problems))
    return bool(
        is_new
        and (count == len(seen.problems) or seen.said("exercise", f"not {count}:|seen every problem"))
        and _agrees(turn, lectures=scope.get("lectures"))
        and _mentions(turn, f"{scope.get('topic')} {seen.problems}")
    )


def _opens(turn: Turn, seen: Seen) -> bool:
    sitting = seen.after.sitting
    opened = sitting["items"][sitting["current"]]["problem"] if sitting and seen.said("exercise") else ""
    path, _, number = opened.rpartition("#")
    sheets = [int(each) for each in re.findall(r"\d+", path.rpartition("/")[2])]
    return (
        bool(opened)
        and ("sheet" not in turn or turn["sheet"] in sheets)
        and ("number" not in turn or str(turn["number"]).rpartition(".")[2] == number.rpartition(".")[2])
    )


def _hints(turn: Turn, seen: Seen) -> bool:
    if seen.before.is_sitting_an_exam:
        return seen.said("mock_exam", "under way")
    part_is_right = _agrees(turn, part=seen.detail("exercise").get("part")) or seen.said(
        "exercise", "see no part"
    )
    return seen.said("exercise", r"\*\*Hint|no more hints") and part_is_right


def _shows_solution(turn: Turn, seen: Seen) -> bool:
    declined = seen.said("exercise", "after an attempt|after your attempt|not released|gives no solution")
    return bool(seen.detail("exercise").get("solution") or declined or seen.said("mock_exam", "under way"))


def _starts_exam(turn: Turn, seen: Seen) -> bool:
    exam = seen.after.exam
    if not exam or exam["id"] == (seen.before.exam or {}).get("id"):
        return False
    named = (
        "lectures" not in turn or ", ".join(map(str, turn["lectures"])) in seen.reply.answer.splitlines()[0]
    )
    is_short = seen.said("mock_exam", "shorter than planned")
    return named and (is_short or _agrees(turn, minutes=exam["minutes"], count=len(exam["questions"])))


def _saves(turn: Turn, seen: Seen) -> bool:
    saved = seen.detail("mock_exam").get("saved", {})
    own: dict[str, str] = (
        saved.get(str(turn["question"]), {}) if "question" in turn else next(iter(saved.values()), {})
    )
    return _same_answer(turn, list(own.values()))


def _moves_in_exam(turn: Turn, seen: Seen) -> bool:
    exam = seen.after.exam
    unchanged = exam and seen.said("mock_exam") and seen.before.answers == seen.after.answers
    return bool(
        exam
        and unchanged
        and not seen.said("mock_exam", "under way")
        and _agrees(turn, question=exam["current"] + 1)
    )


def _gives_result(turn: Turn, seen: Seen) -> bool:
    if "question" in turn:
        return seen.said("mock_exam", rf"^\*\*Question {turn['question']}\.")
    return bool(seen.detail("mock_exam").get("result")) or seen.said("mock_exam", r"^\*\*Question \d+\.")


def _plans(turn: Turn, seen: Seen) -> bool:
    if not (plan := seen.asks("plan")) or not seen.said("plan", "Study plan"):
        return False
    pause = max((block["minutes"] for block in plan["agenda"] if block["activity"] == "break"), default=0)
    no_time = seen.said("plan", "There is no time for")
    lectures = (
        sorted(unit["lecture"] or 0 for unit in plan["brief"]["units"]) if no_time else plan["lectures"]
    )
    return _agrees(turn, lectures=lectures, minutes=plan["minutes"], days=plan["days"], **{"break": pause})


def _looks_up(turn: Turn, seen: Seen) -> bool:
    names = {lookup["call"]["name"] for lookup in seen.detail("records").get("lookups", [])}
    what = "grades" if "get_student_grades" in names else "timetable" if "get_schedule" in names else "other"
    return bool(names) and _agrees(turn, what=what)


def _lists_times(turn: Turn, seen: Seen) -> bool:
    days = {datetime.fromisoformat(slot["start"]).day for slot in seen.detail("booking").get("offered", [])}
    wanted = set(turn.get("days", days))
    return (
        bool(days)
        and days <= wanted
        and (len(wanted) > 3 or len(days) >= min(2, len(wanted)) or max(wanted) - min(wanted) >= 7)
    )


def _proposes(turn: Turn, seen: Seen) -> bool:
    if not (action := seen.asks("booking")):
        return False
    start = datetime.fromisoformat((action["take"] or action["give_up"])["start"]).astimezone(UTC)
    return _agrees(turn, kind=action["kind"], start=f"{start:%Y-%m-%dT%H:%M}")


def _sets_zone(turn: Turn, seen: Seen) -> bool:
    offsets = {
        datetime(2027, 3, 1, tzinfo=ZoneInfo(each)).utcoffset()
        for each in (seen.after.zone, turn.get("zone", seen.after.zone))
    }
    return seen.said("booking", "I will show your times") and len(offsets) == 1


def _does_nothing(turn: Turn, seen: Seen) -> bool:
    declined = (
        seen.said("booking", "^All right")
        or seen.said("plan", "^All right")
        or seen.said("escalate", "^All right")
    )
    return declined or seen.reply.routes == ["smalltalk"] or seen.said("mock_exam", "^I have changed nothing")


CHECKS: dict[str, Callable[[Turn, Seen], object]] = {
    "explain": _explains,
    "refuse": lambda turn, seen: seen.said("out_of_scope"),
    "practise": _sets_problems,
    "open": _opens,
    "hint": _hints,
    "solution": _shows_solution,
    "mark": lambda turn, seen: _same_answer(
        turn, [each["answer"] for each in seen.detail("mark").get("marked", [])]
    ),
    "skip": lambda turn, seen: (
        ((seen.problems or seen.said("exercise", "Part")) and seen.before.sitting != seen.after.sitting)
        or seen.said("exercise", "is the last")
    ),
    "repeat": lambda turn, seen: (
        (seen.problems or seen.said("exercise", "Part"))
        and (seen.before.sitting or {}).get("id") == (seen.after.sitting or {}).get("id")
    ),
    "stop": lambda turn, seen: seen.said("exercise", "stop there"),
    "exam": _starts_exam,
    "save": _saves,
    "exam_move": _moves_in_exam,
    "hand_in": lambda turn, seen: (
        seen.before.is_sitting_an_exam and seen.said("mock_exam", r"\*\*Question 1")
    ),
    "exam_cancel": lambda turn, seen: seen.said("mock_exam", "cancelled"),
    "result": _gives_result,
    "plan": _plans,
    "keep_plan": lambda turn, seen: seen.after.plans > seen.before.plans,
    "show_plan": lambda turn, seen: seen.said("plan", "^### Study plan|kept no plan"),
    "progress": lambda turn, seen: "topics" in seen.detail("plan"),
    "info": lambda turn, seen: seen.said("course_info"),
    "records": _looks_up,
    "slots": _lists_times,
    "propose": _proposes,
    "done": lambda turn, seen: (
        (receipt := seen.detail("booking").get("receipt")) and _agrees(turn, kind=receipt["kind"])
    ),
    "sessions": lambda turn, seen: seen.said(
        "booking", "^Your tutoring sessions|^You have no tutoring session"
    ),
    "zone": _sets_zone,
    "note": lambda turn, seen: seen.asks("escalate"),
    "sent": lambda turn, seen: seen.before.notes != seen.after.notes,
    "status": lambda turn, seen: "notes" in seen.detail("escalate"),
    "nothing": _does_nothing,
}
