"""The intents of study: explanations, problems, mock exams and plans."""

import re
from datetime import date

from agents_lib.understanding import intents as i
from agents_lib.understanding.amounts import count_in, in_digits, length_in, minutes_in, place_in
from agents_lib.understanding.clause import Clause, clipped, subject_of
from agents_lib.understanding.dates import days_in
from agents_lib.understanding.given import answers_in
from agents_lib.understanding.references import lectures_in, problem_in, without_problem
from agents_lib.understanding.situation import Situation

LONGEST_FRAMED = 14
FIRM = 0.75
POINTS_BACK = r"it|its|it's|that|this|they|them|their|those|these|both|either|the 2|the same"
SUPPOSES = (
    r"maybe|perhaps|might|if|unless|whether|would|almost|nearly|said|says|told|thinks|wonder\w*|tempted|yet|"
    r"should i|going to|was gonna|once|before|until|when|kidding|jk|imagine|suppose"
)
HEDGES = (
    rf"{SUPPOSES}|not|no|nowhere|nope|never|hardly|barely|far from|"
    r"\w+n'?t|could|was|were|later|keep|leave|stay\w*|stick\w*|but"
)
STEPS = {"goto": "show", "repeat": "show"}
OWN_SCORES = {"self_right": 1.0, "self_partly": 0.5, "self_wrong": 0.0}
CHANGES = ("add", "drop", "only", "first", "last", "more", "less")
_BREAK = re.compile(
    r"\d+[ -]?min\w* (?:\w+ )?(?:breaks?|breather|rest)|breaks? (?:(?:of|to|for|be|should|last) ){1,2}\d+ ?min\w*"
)
# The tagger finds what is meant, and may miss a direction that stands a few words before it.
_MORE_OR_LESS = re.compile(r"(?:^|[,;.] |\b(?:and|but) )(more|less) \w+ (?:on|for) (?:the )?$", re.IGNORECASE)
_EXAM = r"exams?|mid-?terms?|finals?|test|quiz|resit"
_FLAG = re.compile(
    r"(?:please |pls |can (?:you|i) |i(?: want|'d like) to )?flag(?: (?:this|that|the|it))?"
    r"(?: (?:one|question|q|problem|card))?(?: ?(?P<number>[1-9]\d?))?(?: please)?"
    r"(?:[.!?]*|(?:[:,.] ?| [-–—] | because | as )(?P<reason>.+))",
    re.IGNORECASE,
)


def only_supposes(clause: Clause) -> bool:
    return clause.has(SUPPOSES) or bool(re.search(r"[\"“]|(?:^|\s)'", clause.text))


def is_firm(clause: Clause) -> bool:
    """Plain enough to act on where that cannot be undone."""
    muses = "?" in clause.text and not clause.has("(?:can|could) (?:i|you|u|we)")
    return clause.confidence >= FIRM and not (muses or clause.has(HEDGES) or only_supposes(clause))


def explain(clause: Clause) -> i.Intent:
    label, subject = clause.label, clause.subject
    if len(clause.text.split()) > LONGEST_FRAMED and label in ("define", "example", "simpler", "more"):
        label = "explain" if not subject or "__" in clause.text else label
    leans = not subject and (
        label not in ("explain", "define") or clause.has(POINTS_BACK) or len(clause.text.split()) < 4
    )
    if label == "followup" and clause.has(POINTS_BACK):  # What else it names is not the new topic.
        subject = i.Subject(within=subject.within)
    half_named = label == "compare" and clause.has(POINTS_BACK) and len(clause.tagged.all("topic")) < 2
    return i.Explain.model_validate(
        {
            "question": clause.text,
            "purpose": "explain" if label == "followup" else label,
            "subject": subject,
            "follow_up": label == "followup" or leans or half_named,
        }
    )


def practise(clause: Clause) -> i.Intent:
    named = problem_in(clause.text)
    if named.sheet and named.number:
        return named
    return i.Practise(
        subject=i.Subject(topic=clause.subject.topic) if named.sheet else clause.subject,
        count=count_in(clause.text),
        level=1 if clause.label == "harder" else -1 if clause.label == "easier" else 0,
        quick=clause.has(r"quiz\w*|multiple.choice|mcqs?|definitions|quick"),
        fresh=clause.has("generate|make up|invent|brand.new|original|similar|like (?:this|that)"),
        sheet=named.sheet,
    )


def open_problem(clause: Clause) -> i.Intent:
    named = problem_in(clause.text)
    if clause.label == "own_problem" and not named.sheet:
        return i.OpenProblem(pasted=clause.whole, subject=i.Subject(topic=clause.text), wants="hint")
    if not named.number:
        return step(clause) if named.part and not named.sheet else practise(clause)
    if (
        clause.situation.exam_in_view
        and not (named.sheet or clause.situation.open)
        and named.number.isdigit()
    ):
        return i.ReviewExam(question=int(named.number))
    return named.model_copy(update={"wants": "problem" if clause.label == "sheet" else "hint"})


def step(clause: Clause) -> i.Intent:
    named, label, situation = problem_in(clause.text), clause.label, clause.situation
    if named.number and (named.sheet or "." in named.number):
        return named.model_copy(update={"wants": label if label in ("hint", "solution") else "problem"})
    to = "hint" if label == "sheet_help" else "show" if label == "sheet" else STEPS.get(label, label)
    question = int(named.number) if named.number.isdigit() else None
    if label in ("goto", "back") and not (question or named.part):
        question = place_in(clause.text)
        question = None if label == "back" and question in (-1, 1) and not clause.has("1st") else question
    if to in ("next", "back") and (question or named.part) and clause.has(r"to (?:the )?(?:q|part|n|\d)\w*"):
        to = "show"
    if situation.exam_in_view and not situation.open and to in ("show", "solution", "hint"):
        return i.ReviewExam(question=question)
    return i.Step.model_validate({"to": to, "question": question, "part": named.part})


def answer(clause: Clause) -> i.Intent:
    if clause.label == "check":
        return i.Answer()
    named = problem_in(clause.text)
    to = named if named.number and (named.sheet or "." in named.number) else None
    answers = answers_in(
        without_problem(clause.whole) if to else clause.whole,
        1 if to else clause.situation.questions,
        lambda text: clause.tagger.tag(text, "answer"),
    )
    return i.Answer(answers=answers, to=to, tentative=not is_firm(clause))


def own_verdict(clause: Clause) -> i.Intent:
    if share := re.search(r"\b(\d{1,3}) ?(?:/|out of|of) ?([1-9]\d{0,2})\b", in_digits(clause.text)):
        return i.OwnVerdict(score=min(1.0, int(share[1]) / int(share[2])))
    return i.OwnVerdict(score=OWN_SCORES[clause.label])


def flag(text: str, situation: Situation) -> i.Intent | None:
    """The command `flag 2: why`. It writes to staff unasked, so it is never guessed from other words."""
    if not (situation.problems and (said := _FLAG.fullmatch(text))):
        return None
    place = int(said["number"]) - 1 if said["number"] and len(situation.problems) > 1 else situation.current
    return i.Flag(
        problem="".join(situation.problems[place : place + 1]), reason=(said["reason"] or "")[:8000]
    )


def start_exam(clause: Clause) -> i.Intent:
    subject = clause.subject
    return i.StartExam(
        subject=i.Subject(topic=subject.topic) if re.search(_EXAM, subject.within) else subject,
        on_this=clause.has(f"(?:on|about) (?:{POINTS_BACK})"),
        minutes=minutes_in(clause.text),
        count=count_in(clause.text),
    )


def review_exam(clause: Clause) -> i.Intent:
    named = problem_in(clause.text)
    if named.number and named.sheet and named.sheet[0] != "exam":
        return named
    by_place = (
        place_in(clause.text)
        if clause.label == "exam_review" and not clause.has("last (?:mock|exam)")
        else None
    )
    return i.ReviewExam(question=int(named.number) if named.number.isdigit() else by_place)


def plan(clause: Clause) -> i.Intent:
    if clause.label == "plan_show":
        return i.ShowPlan()
    today, changes = clause.situation.now.date(), _of_the_whole(clause) or _changes(clause)
    length, days = _length(clause, changes), days_in(clause.text, today)
    exam_days = days if clause.label == "exam_date" or clause.has(_EXAM) else []
    if clause.label in ("progress", "exam_date") and not length.minutes:
        unclear = len(exam_days) > 1 or date.min in exam_days
        return i.ShowProgress(
            exam_day=exam_days[0] if exam_days and not unclear else None, unclear_day=unclear
        )
    if days and length.per == "day" and not length.days:
        length.days = max(1, (days[0] - today).days)
    if clause.label == "plan_edit" and (
        clause.situation.has_plan or clause.has("plan") or not length.minutes
    ):
        is_unplaced = clause.subject.within and not any(each.subject for each in changes)
        named = [i.Change(how="only", subject=clause.subject)] if is_unplaced else []
        return i.EditPlan(changes=[*named, *changes][:20], length=length)
    of_subjects = [each for each in changes if each.what == "subject"]
    subject = subject_of(
        clause.tagged.one("topic"),
        lectures_in(clause.tagged.without(*CHANGES)) or clause.tagged.one("within"),
    )
    if not subject and (only := next((each for each in of_subjects if each.how in ("only", "add")), None)):
        subject = only.subject
    return i.MakePlan(
        subject=i.Subject(topic=subject.topic) if re.search(_EXAM, subject.within) else subject,
        covers=_covers(clause),
        length=length,
        exam_day=exam_days[0]
        if len(exam_days) == 1 and clause.has(rf"(?:{_EXAM})(?:'?s| is| in| on| tom\w+)")
        else None,
        changes=changes,
    )


def _length(clause: Clause, changes: list[i.Change]) -> i.Length:
    """Of the whole, which is neither a break's nor "30 more minutes"."""
    text = in_digits(
        clause.tagged.without(*CHANGES) if any(each.what == "time" for each in changes) else clause.text
    )
    length = length_in(_BREAK.sub(";", text))
    if clause.label != "plan_edit" or changes or length.minutes or length.days:
        return length
    if not (bare := re.search(r"\b(?:it|to|into|over) (\d{1,3})( (?:a|per) day)?\W*$", text)):
        return length
    count = int(bare[1])  # With no unit, few are days and many are minutes.
    if bare[2]:
        return i.Length(minutes=count if count >= 10 else 60 * count, per="day")
    return i.Length(minutes=count) if count >= 10 else i.Length(days=count)


def _covers(clause: Clause) -> i.Covers:
    if clause.has("mid-?term"):
        return "midterm"
    if clause.has(r"weak\w*|worst"):
        return "weak"
    if clause.has("exams?|finals?|everything|whole|entire|all"):
        return "course"
    return "weak" if clause.has("revision") and not clause.has(POINTS_BACK) else "subject"


def _of_the_whole(clause: Clause) -> list[i.Change]:
    if clause.label != "plan_edit" or clause.subject.within:
        return []
    if clause.has("revers\\w+|backwards|other way a?round|opposite order"):
        return [i.Change(how="reverse")]
    if clause.has("halve|in half|half (?:as long|the time|that|of that)"):
        return [i.Change(how="halve", what="time")]
    return [i.Change(how="double", what="time")] if clause.has("double|twice as") else []


def _changes(clause: Clause) -> list[i.Change]:
    changes, text, unit = [], clause.text, "lecture"
    for span in (span for span in clause.tagged.spans if span.tag in CHANGES):
        said = in_digits(text[span.start : span.end])
        onwards = re.split(r"[,;.] | and (?!a half)", text[span.start :])[0]
        change: dict[str, object] = {"how": span.tag}
        if span.tag in ("more", "less") and (ways := _MORE_OR_LESS.search(text[: span.start])):
            change["how"] = ways[1].lower()
        if re.search(r"\b(?:breaks?|rests?|pauses?|breather)\b", said):
            change |= {"what": "breaks", "minutes": minutes_in(said) or minutes_in(onwards)}
        elif re.search(r"\b(?:practi[cs]\w+|exercises|problems|questions|quiz\w*)\b", said):
            change |= {"what": "practice"}
        elif not lectures_in(said) and (
            (
                minutes := minutes_in(said)
                or (minutes_in(text) if re.search(r"^\d+$|hour|min", said) else None)
            )
            or re.fullmatch(r"(?:\w+ )?(?:short|long|quick|time)\w*", said)
        ):
            change |= {"what": "time", "minutes": minutes}
        else:
            unit = (lectures_in(said) or unit).split()[0]  # In "swap chapter 2 for 5", 5 is a chapter.
            numbered = f"{unit} {said}" if re.match(r"\d[\d\W]*(?:(?:and|to) \d+)?$", said) else ""
            change |= {"subject": subject_of(numbered or clipped(text[span.start : span.end]))}
        changes.append(i.Change.model_validate(change))
    if pause := _BREAK.search(in_digits(text)):
        minutes = minutes_in(pause[0])
        changes = [each for each in changes if each.subject.within or each.what == "practice"]
        changes.append(i.Change(how="add", what="breaks", minutes=minutes))
    elif clause.has("(?:no|without)(?: an?y?)? breaks?"):
        changes = [*(each for each in changes if each.what != "breaks"), i.Change(how="drop", what="breaks")]
    return changes[:20]
