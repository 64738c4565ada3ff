"""An exam's result, by topic. What nobody could mark is left out of the total, and said to be."""

from collections import defaultdict

from pydantic import BaseModel

from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.progress.mastery import SECURE_MASTERY
from core_lib.markup import escape


class TopicResult(BaseModel):
    topic: str
    earned: float
    out_of: float
    unmarked: float


class Result(BaseModel):
    topics: list[TopicResult]
    earned: float
    out_of: float
    unmarked: float
    minutes_over: int

    @property
    def score(self) -> str:
        if not self.out_of:
            return "Not marked"
        return f"{_marks(self.earned)} of {_marks(self.out_of)} marks ({self.earned / self.out_of:.0%})"

    def markdown(self) -> str:
        marked = [topic for topic in self.topics if topic.out_of]
        if not marked:
            return "**Nothing on this paper could be marked.**"
        rows = [
            f"| {escape(each.topic)} | {_marks(each.earned)} / {_marks(each.out_of)} |" for each in marked
        ]
        weakest = min(marked, key=lambda topic: topic.earned / topic.out_of)
        lines = [
            f"**Result: {self.score}.**",
            "\n".join(["| Topic | Marks |", "|---|--:|", *rows]),
        ]
        if self.unmarked:
            lines.append(f"Another {_marks(self.unmarked)} marks are not marked, and not counted.")
        if self.minutes_over:
            lines.append(f"You ran {self.minutes_over} minutes over the time.")
        if weakest.earned < SECURE_MASTERY * weakest.out_of:
            lines.append(f"Revise **{escape(weakest.topic)}** first.")
        return "\n\n".join(lines)


def result_of(exam: Exam) -> Result:
    by_topic = defaultdict(list)
    for question in exam.questions:
        by_topic[question.topic].append(question)
    topics = [
        TopicResult(
            topic=topic,
            earned=sum(each.marks_earned for each in questions),
            out_of=sum(each.marks_decided for each in questions),
            unmarked=sum(each.marks - each.marks_decided for each in questions),
        )
        for topic, questions in by_topic.items()
    ]
    return Result(
        topics=topics,
        earned=sum(each.earned for each in topics),
        out_of=sum(each.out_of for each in topics),
        unmarked=sum(each.unmarked for each in topics),
        minutes_over=max(0, -exam.minutes_left(exam.started)),
    )


def _marks(marks: float) -> str:
    return f"{round(marks, 1):g}"
