"""What the tutor can do, said with the course's own topics."""

from langchain_core.runnables import Runnable, RunnableLambda

from agents_lib.state import Finding, Report, Task
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.library import Library


def first_topic(course: Course | None) -> str:
    """One from a little way in, since a first lecture is seldom more than "Introduction"."""
    if not course:
        return ""
    topics = [title for title in course.lectures.values() if title] or [e.topic for e in course.outline]
    return escape(min(topics[2:6] or topics, key=len, default=""))


def abilities(course: Course | None) -> str:
    topic = first_topic(course) or "a topic"
    return (
        "You can ask me for:\n\n"
        f"- an explanation, with the page it came from: “explain {topic}”\n"
        f"- practice, with hints and marking: “quiz me on {topic}”, “a 30-minute mock exam”\n"
        "- a plan: “I have two hours for lectures 1-3”, “what should I revise?”\n"
        "- the course's rules and dates: “when is the exam?”\n"
        "- your timetable and grades, a session with a tutor, or a member of staff"
    )


def build_refusal(library: Library) -> Runnable[Task, Report]:
    """For errands and chatter. A subject that the course does not teach is the relevancer's to refuse."""

    def refuse(task: Task) -> Report:
        course = library.course(task.course)
        text = f"That is outside what I can do: I only help with {escape(course.title)}. {abilities(course)}"
        return Report(finding=Finding(route="out_of_scope", text=text, answered=False))

    return RunnableLambda(refuse)
