"""All that a student can ask for. A message is read into these, and a control sends one as it is.

The docstrings and descriptions are also what a model reads, when it is asked to choose.
"""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

Purpose = Literal[
    "define", "explain", "example", "compare", "locate", "overview", "formulas", "simpler", "more"
]
NoteKind = Literal["distress", "regrade", "extension", "disagreement", "question", "person"]
Covers = Literal["subject", "weak", "midterm", "course"]
Grade = Literal["again", "hard", "good", "easy"]
Text = Annotated[str, Field(max_length=8000)]
Count = Annotated[int, Field(ge=0, le=10**9)]


class Subject(BaseModel):
    """With neither field, it is whatever the conversation is about."""

    topic: Text = Field(default="", description="Subject matter alone, such as 'price elasticity'.")
    within: Text = Field(default="", description="A part of the course, such as 'lectures 2-3'.")

    def __bool__(self) -> bool:
        return bool(self.topic or self.within)


class Explain(BaseModel):
    """A question on the subject matter."""

    kind: Literal["explain"] = "explain"
    question: Text = Field(description="The student's own wording.")
    purpose: Purpose = "explain"
    subject: Subject = Subject()
    follow_up: bool = Field(default=False, description="It leans on what came before, as 'why?' does.")


class Practise(BaseModel):
    """Set new problems."""

    kind: Literal["practise"] = "practise"
    subject: Subject = Subject()
    count: Count | None = None
    level: Literal[-1, 0, 1] = Field(default=0, description="1 for harder than the last, -1 for easier.")
    quick: bool = Field(default=False, description="A quiz, which short questions suit.")
    fresh: bool = Field(default=False, description="A problem that is not in the course.")
    sheet: list[Text] = Field(default=[], description="As for `open_problem`.")


class OpenProblem(BaseModel):
    """Take up a problem that the student names or pastes."""

    kind: Literal["open_problem"] = "open_problem"
    sheet: list[Text] = Field(default=[], description="Such as ['assignment', '2'] or ['exam', 'midterm'].")
    number: Text = ""
    part: Text = ""
    pasted: Text = ""
    subject: Subject = Field(default=Subject(), description="Of a problem that is on none of the sheets.")
    wants: Literal["problem", "hint", "solution"] = "problem"


class Given(BaseModel):
    text: Text = Field(description="The answer alone, without words such as 'I think it is'.")
    question: Count | None = Field(default=None, description="Its number in a set or an exam, if named.")
    part: Text = ""


class Answer(BaseModel):
    """Answers to the open problem or exam question. With none, it only asks whether the work is right."""

    kind: Literal["answer"] = "answer"
    answers: list[Given] = Field(default=[], max_length=100)
    to: OpenProblem | None = Field(default=None, description="A sheet's problem, if it names one.")
    tentative: bool = Field(default=False, description="Hedged, so it replaces no answer without a yes.")


class CheckWorking(BaseModel):
    """The student's own calculation, to be checked step by step."""

    kind: Literal["check_working"] = "check_working"
    working: Text = Field(description="As the student wrote it, with its line breaks.")


class OwnVerdict(BaseModel):
    """The student's own mark, after comparing their answer with the solution."""

    kind: Literal["own_verdict"] = "own_verdict"
    score: float = Field(ge=0, le=1)


class Step(BaseModel):
    """Help with, or a move among, the open problems or the questions of a mock exam."""

    kind: Literal["step"] = "step"
    to: Literal["hint", "solution", "next", "next_part", "back", "show", "finish", "stop"] = Field(
        description="`show` repeats or goes to a question. `finish` hands in. `stop` abandons."
    )
    question: int | None = Field(default=None, description="From 1, and -1 is the last.")
    part: Text = ""


class Flashcards(BaseModel):
    """Go through flashcards, or only those that are due, or take them all to Anki."""

    kind: Literal["flashcards"] = "flashcards"
    subject: Subject = Subject()
    count: Count | None = None
    wants: Literal["study", "due", "export"] = "study"


class CardMove(BaseModel):
    """Turn the open flashcard over, grade it, or leave it."""

    kind: Literal["card_move"] = "card_move"
    to: Literal["turn", "show", "skip", "stop"] | Grade
    recalled: Text = Field(default="", description="What the student says is on its back.")


class StartExam(BaseModel):
    """Begin a mock exam."""

    kind: Literal["start_exam"] = "start_exam"
    subject: Subject = Subject()
    on_this: bool = Field(default=False, description="On the conversation's topic, not the whole course.")
    minutes: Count | None = None
    count: Count | None = None


class ReviewExam(BaseModel):
    """The result of a mock exam that is over, or one of its questions."""

    kind: Literal["review_exam"] = "review_exam"
    question: int | None = Field(default=None, description="From 1, and -1 is the last.")
    exam_id: Text = Field(default="", description="Empty for the latest.")


class Length(BaseModel):
    minutes: Count | None = None
    per: Literal["plan", "day", "lecture"] = "plan"
    days: Count | None = None


class MakePlan(BaseModel):
    """Draw up a study plan."""

    kind: Literal["make_plan"] = "make_plan"
    subject: Subject = Subject()
    covers: Covers = "subject"
    length: Length = Length()
    exam_day: date | None = None
    changes: list["Change"] = Field(default=[], max_length=20)


class Change(BaseModel):
    how: Literal["add", "drop", "only", "first", "last", "more", "less", "reverse", "halve", "double"]
    what: Literal["subject", "time", "breaks", "practice"] = "subject"
    subject: Subject = Subject()
    minutes: Count | None = Field(default=None, description="Of the time or the break, if said.")


class EditPlan(BaseModel):
    """Change the latest plan. A swap is a drop and an add."""

    kind: Literal["edit_plan"] = "edit_plan"
    changes: list[Change] = Field(default=[], max_length=20)
    length: Length = Length()


class ShowPlan(BaseModel):
    """Show a plan again."""

    kind: Literal["show_plan"] = "show_plan"
    plan_id: Text = Field(default="", description="Empty for the latest.")


class ShowProgress(BaseModel):
    """How the student's practice stands and what to revise, or the day of their exam."""

    kind: Literal["show_progress"] = "show_progress"
    exam_day: date | None = None
    unclear_day: bool = Field(default=False, description="A date was given that could be either of two.")


class AskCourse(BaseModel):
    """A question on the course's rules, dates, staff or logistics, or on what an exam covers."""

    kind: Literal["ask_course"] = "ask_course"
    question: Text = Field(description="Made whole, if it leans on the one before.")
    wants: Literal["answer", "next_date", "outline", "exam_scope"] = "answer"
    offer: NoteKind | None = Field(default=None, description="If it asks how to get this from staff.")


class LookUp(BaseModel):
    """A question on the student's own records."""

    kind: Literal["look_up"] = "look_up"
    what: Literal["grades", "timetable", "teachers", "disciplines", "profile", "files", "students"]
    address: bool = Field(default=False, description="It asks for an email address.")
    question: Text = ""
    words: list[Text] = Field(default=[], description="Any that may name a person, discipline or work.")
    names: list[Text] = Field(default=[], description="Those of them that surely do.")
    subject: Subject = Subject()
    weekdays: list[Annotated[int, Field(ge=0, le=6)]] = Field(default=[], description="Monday is 0.")
    next_only: bool = False
    of_others: bool = Field(default=False, description="It is about some other student.")
    several_steps: bool = Field(default=False, description="It compares, counts or chains look-ups.")


class Days(BaseModel):
    first: date
    last: date


class Starts(BaseModel):
    """The earliest and latest start, in minutes after midnight."""

    first: int
    last: int


class When(BaseModel):
    """A set of moments. The entries of a list are alternatives, and each list that has any must be met."""

    dates: list[Days] = []
    weekdays: list[int] = Field(default=[], description="Monday is 0.")
    times: list[Starts] = []

    def __bool__(self) -> bool:
        return bool(self.dates or self.weekdays or self.times)

    def admits(self, moment: datetime) -> bool:
        minute = 60 * moment.hour + moment.minute
        return (
            (not self.dates or any(each.first <= moment.date() <= each.last for each in self.dates))
            and (not self.weekdays or moment.weekday() in self.weekdays)
            and (not self.times or any(each.first <= minute <= each.last for each in self.times))
        )


class Pointer(BaseModel):
    """Picks out tutoring times: by when they are, by tutor, or by place in the list on show."""

    when: When = When()
    avoid: list[When] = []
    zone: Text = Field(default="", description="Such as Europe/Paris, if not the student's own.")
    tutor: Text = ""
    position: int | None = Field(default=None, description="From 1, and -1 is the last.")
    slot_id: Count | None = None
    days_later: int | None = Field(
        default=None, ge=-366, le=366, description="Than the time under discussion."
    )
    same_time: bool = Field(default=False, description="At the hour of the time under discussion.")

    def __bool__(self) -> bool:
        return bool(self.when or self.avoid or self.tutor or self.position or self.slot_id or self.days_later)


class Book(BaseModel):
    """Anything about sessions with a human tutor. It only proposes: the student is asked first."""

    kind: Literal["book"] = "book"
    action: Literal["book", "browse", "later", "choose", "move", "cancel", "list"] = Field(
        default="book", description="`choose` picks a time, or alters the booking under discussion."
    )
    target: Pointer = Pointer()
    source: Pointer = Field(default=Pointer(), description="The session that is to move.")
    every: bool = Field(default=False, description="All of the student's sessions.")
    topic: Text = ""
    note: Text = Field(default="", description="The student's words for the tutor.")
    mail: bool | None = None


class SetZone(BaseModel):
    """The student says where they are."""

    kind: Literal["set_zone"] = "set_zone"
    zone: Text = Field(description="Such as America/New_York. Empty if the place is not known.")


class TellStaff(BaseModel):
    """A note for the course's staff. It is shown and approved first, unless it is distress."""

    kind: Literal["tell_staff"] = "tell_staff"
    about: NoteKind = "person"
    words: Text


class Flag(BaseModel):
    """Tell the instructor that a practice question is at fault. Only a control or the word "flag" does."""

    kind: Literal["flag"] = "flag"
    problem: Text = Field(description="Its id.")
    reason: Text = ""


class AskAfterNote(BaseModel):
    """Whether, and what, staff have answered."""

    kind: Literal["ask_after_note"] = "ask_after_note"


class Remark(BaseModel):
    """Small talk. `aside` asks for nothing, as "hmm", "wait" and "let me think" do."""

    kind: Literal["remark"] = "remark"
    act: Literal["greeting", "farewell", "thanks", "help", "recall", "aside", "assent"]
    name: Annotated[str, Field(max_length=40)] = ""


class Prefer(BaseModel):
    """How the student wants all answers from now on."""

    kind: Literal["prefer"] = "prefer"
    choice: Literal["brief", "full", "quoted", "written", "nameless"]


class OffTopic(BaseModel):
    """An errand that has nothing to do with study."""

    kind: Literal["off_topic"] = "off_topic"


class Consent(BaseModel):
    """Yes or no to the approval that is waiting."""

    kind: Literal["consent"] = "consent"
    approve: bool


AnyIntent = (
    Explain
    | Practise
    | OpenProblem
    | Answer
    | CheckWorking
    | OwnVerdict
    | Step
    | Flashcards
    | CardMove
    | StartExam
    | ReviewExam
    | MakePlan
    | EditPlan
    | ShowPlan
    | ShowProgress
    | AskCourse
    | LookUp
    | Book
    | SetZone
    | TellStaff
    | Flag
    | AskAfterNote
    | Remark
    | Prefer
    | OffTopic
    | Consent
)
Intent = Annotated[AnyIntent, Field(discriminator="kind")]


class Shown(BaseModel):
    """A problem, an exam, a list of times or an approval, as it stood when it was put on the screen."""

    id: Text
    version: Text


NOTHING = Shown(id="", version="")  # For a screen on which nothing awaited an answer.


class Control(BaseModel):
    """A button. It is sent back whole, and does nothing once the thing `shown` has changed."""

    label: Annotated[str, Field(max_length=200)] = Field(description="Plain text, logged as the message.")
    intent: Intent
    shown: Shown | None = None
