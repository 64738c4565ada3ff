from collections.abc import Callable
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.courses import course_of
from agents_lib.smalltalk.offers import abilities, first_topic
from agents_lib.state import Finding, Report, Task
from agents_lib.understanding.intents import Prefer, Remark
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.library import Library

PREFERENCES: dict[str, tuple[dict[str, Any], str]] = {
    "nameless": ({"name": ""}, "I have forgotten the name you gave me."),
    "brief": ({"brief": True}, "I will keep my answers short."),
    "full": ({"brief": False}, "I will answer in full."),
    "quoted": ({"quoted": True}, "I will answer only in the course's own words."),
    "written": ({"quoted": False}, "I will write answers out whenever a language model is set up."),
}


class SmalltalkState(Task, Report):
    pass


def build_smalltalk(
    library: Library, name_on_record: Callable[[Caller], str] = lambda caller: ""
) -> CompiledStateGraph[Any, Any, Any, Any]:
    def answer(state: SmalltalkState) -> dict[str, Any]:
        remark = state.intent if isinstance(state.intent, Remark) else Remark(act="assent")
        name = remark.name or state.preferences.get("name") or name_on_record(state.caller)
        text = _words(state, remark, escape(name), course_of(library, state.course))
        finding = Finding(route="smalltalk", text=text, detail=remark.model_dump())
        return {"finding": finding, "prefer": {"name": remark.name} if remark.name else {}}

    def keep_preference(state: SmalltalkState) -> dict[str, Any]:
        assert isinstance(state.intent, Prefer)
        prefer, text = PREFERENCES[state.intent.choice]
        return {"finding": Finding(route="smalltalk", text=text), "prefer": prefer}

    def choose(state: SmalltalkState) -> str:
        return "keep_preference" if isinstance(state.intent, Prefer) else "answer"

    graph = StateGraph(SmalltalkState, input_schema=Task, output_schema=Report)
    for node in (answer, keep_preference):
        graph.add_node(node).add_edge(node.__name__, END)
    graph.add_conditional_edges(START, choose, ["answer", "keep_preference"])
    return graph.compile(checkpointer=False, name="smalltalk")


def _words(task: Task, remark: Remark, name: str, course: Course | None) -> str:
    to_name, title, topic = (
        f", {name}" if name else "",
        escape(course.title if course else "your courses"),
        escape(task.topic),
    )
    match remark.act:
        case "greeting" if remark.name:
            return f"Nice to meet you, {name}. I am the tutor for {title}."
        case "greeting" if topic:
            return f"Hello{to_name}! We were on {topic}. Carry on with that, or ask me something new."
        case "greeting":
            example = f" For a start, try “explain {topic}”." if (topic := first_topic(course)) else ""
            return f"Hello{to_name}! I can explain {title}, quiz you on it and plan your revision.{example}"
        case "farewell":
            return f"Goodbye{to_name}, and good luck with {topic or 'your studies'}."
        case "thanks":
            return f"You are welcome{to_name}." + f" Say “quiz me” to see whether {topic} has stuck." * bool(
                topic
            )
        case "recall":
            known = (
                f"I call you {name}." if name else "I do not know your name yet. Say “call me” and your name."
            )
            return known + " You asked for short answers." * bool(task.preferences.get("brief"))
        case "aside":
            return "Take your time. I have changed nothing."
        case "assent":
            return "All right. I have changed nothing."
    return f"I am an automated tutor for {title}. {abilities(course)}"
